package dev.blockferry.control.job;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.blockferry.simulation.Rig;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PatienceTest {
    @Test
    void aWarehouseThatNeverAnswersIsGivenUpAfterALimitOfItsOwn() {
        var answer = new CompletableFuture<Boolean>();
        Rig rig = new Rig();
        rig.billedWhileAwake = true;
        rig.faults = _ -> answer.join();
        var patience = new Patience(Duration.ofDays(1), Duration.ofMillis(10));

        assertThatThrownBy(() -> patience.requireAnswer(rig.context(), "logs"))
                .hasMessageContaining("did not answer about table logs");
        answer.complete(false);
    }
}
