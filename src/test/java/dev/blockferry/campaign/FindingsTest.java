package dev.blockferry.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.campaign.Findings.Comparison;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FindingsTest {
    @Test
    void aLossIsNotHiddenByACopyOrByARowOfAnotherFork() {
        Comparison found =
                Comparison.of(List.of("a", "b", "c"), Set.of("orphan"), List.of("a", "a", "orphan", "stranger"));

        assertThat(found).isEqualTo(new Comparison(3, 2, 1, 1));
        assertThat(found.isExact()).isFalse();
    }
}
