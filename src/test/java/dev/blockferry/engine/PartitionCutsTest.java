package dev.blockferry.engine;

import static dev.blockferry.simulation.MemorySource.each;
import static dev.blockferry.simulation.MemorySource.only;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.destination.TableDesign;
import dev.blockferry.simulation.PostgresWarehouse;
import dev.blockferry.simulation.Rig;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class PartitionCutsTest {
    private final Rig rig = new Rig();

    private Step backfill(long partitionBlocks, long microbatchRows) {
        rig.design = new TableDesign(OptionalLong.of(partitionBlocks), List.of());
        rig.microbatchRows = microbatchRows;
        rig.maxInterval = 1_000;
        rig.streams = ExportSpec.Pace.AUTOMATIC;
        return rig.run();
    }

    @Test
    void smallPartitionsAreLoadedSeveralAtATimeAndNoneIsSplit() {
        rig.source.extend(94, each(1, 3, 0));
        backfill(10, 35);
        assertThat(rig.commits).containsExactly(29L, 59L, 94L);
    }

    @Test
    void aLargerPartitionIsLoadedWhole() {
        rig.source.extend(249, each(1, 0, 0));
        backfill(100, 10);
        assertThat(rig.commits).containsExactly(99L, 199L, 249L);
    }

    @Test
    void oneThatWouldTakeTooLongIsLoadedInUsualStepsUntilTheRestWillDo() {
        rig.source.extend(199, each(1, 0, 0));
        backfill(132, 2);
        assertThat(rig.commits).containsExactly(1L, 3L, 131L, 199L);
    }

    @Test
    void aSparseRangeSpansOnlySoManyPartitions() {
        rig.source.extend(599, only(0L, 599L));
        backfill(2, 1_000);
        assertThat(rig.commits).containsExactly(255L, 511L, 599L);
    }

    @Test
    void aJobThatAsksForNoPartitionsKeepsToThoseThatItsTableHas() {
        try (PostgresWarehouse warehouse = new PostgresWarehouse()) {
            Rig real = new Rig(warehouse);
            real.design = new TableDesign(OptionalLong.of(10), List.of());
            real.streams = 2;
            real.microbatchRows = 15;
            real.source.extend(4, each(1, 0, 0));
            real.run();
            real.design = TableDesign.PLAIN;
            real.source.extend(44, each(1, 0, 0));
            real.run();
            assertThat(real.commits).containsExactly(4L, 19L, 29L, 44L);
        }
    }

    @Test
    void tooManyAreAlsoRefusedForATableThatHasBegun() {
        rig.source.extend(9, only(0L));
        backfill(10, 1_000);
        rig.source.extend(10_010, only(10L));
        assertThat(backfill(1, 1_000))
                .isInstanceOfSatisfying(
                        Step.Failed.class,
                        failed -> assertThat(failed.cause().message()).contains("10001 partitions"));
        assertThat(rig.commits).containsExactly(9L);
    }

    @Test
    void tooManyAreRefusedBeforeAnyIsMade() {
        rig.source.extend(10_000, only(0L));
        assertThat(backfill(1, 1_000)).isInstanceOfSatisfying(Step.Failed.class, failed -> {
            assertThat(failed.cause().code()).isEqualTo(ExportError.TOO_MANY_PARTITIONS);
            assertThat(failed.cause().message()).contains("10001 partitions", "2 or more");
        });
        assertThat(rig.commits).isEmpty();
    }
}
