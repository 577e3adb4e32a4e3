package dev.blockferry.engine;

import static dev.blockferry.simulation.MemorySource.each;
import static dev.blockferry.simulation.MemorySource.only;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.blockferry.destination.TableDesign;
import dev.blockferry.destination.protocol.Change;
import dev.blockferry.engine.transition.ManagedExport;
import dev.blockferry.engine.transition.Transition;
import dev.blockferry.engine.verify.OperationError;
import dev.blockferry.simulation.FaultyTable;
import dev.blockferry.simulation.MemorySource;
import dev.blockferry.simulation.MemoryWarehouse;
import dev.blockferry.simulation.Rig;
import dev.blockferry.simulation.Row;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class RetentionTest {
    private final MemoryWarehouse warehouse = new MemoryWarehouse();
    private final Rig rig = new Rig(warehouse);
    private final MemorySource source = rig.source.withTimes();

    @Test
    void aFreshExportLoadsOnlyItsWindowCountedFromTheLastBlockItMayReach() {
        source.extend(999, each(1, 0, 0));
        rig.confirmations = 10;
        rig.retention = blocks(100);
        assertThat(dryRun().notes())
                .containsExactly("Retention leaves out blocks 0 to 889, which are older than its window.");
        assertThat(dryRun().firstBlock()).hasValue(890);

        rig.run();
        assertThat(warehouse.liveRows()).isEqualTo(source.rows(890, 989));
        assertThat(rig.ledger().totals().rows()).isEqualTo(100);
        assertThat(warehouse.changes()).isEmpty();
    }

    @Test
    void aFreshExportFindsItsFirstDayInFewReadsThoughTimesAreOutOfOrder() {
        // Block 973 has the time of block 975.
        source.extend(999, block -> List.of(block == 973 ? 2L : 0L));
        rig.now = Row.timeOf(1000);
        rig.retention = days(1);
        rig.run();
        assertThat(warehouse.liveRows()).isEqualTo(source.rows(973, 999));
        assertThat(rig.ledger().totals().rows()).isEqualTo(27);
        assertThat(source.reads()).isLessThan(30);
    }

    @Test
    void aLargeTableIsCutDownInBoundedCommitsWhileItsHeadMovesOn() {
        source.extend(999, each(1, 0, 0));
        rig.run();
        rig.microbatchRows = 256;
        rig.retention = blocks(100);
        assertThat(dryRun().notes()).singleElement().asString().contains("will delete the rows of blocks 0 to 899");

        try (TableExport export = rig.start()) {
            export.step();
            source.extend(1000, each(1, 0, 0));
            export.step();
            assertThat(rig.position()).isEqualTo(1000);
            assertThat(floor()).isBetween(1L, 200L);
            rig.settle(export::step);
            assertThat(export.status().recorded()).contains(rig.ledger());
        }
        assertThat(warehouse.liveRows()).isEqualTo(source.rows(900, 1000));
        assertThat(warehouse.changes()).allMatch(change -> change.lastBlock() - change.firstBlock() <= 50);
        assertThat(dryRun().notes()).noneMatch(note -> note.contains("will not be exported"));
    }

    @Test
    void aFollowerRemovesRowsInRarePasses() {
        source.extend(999, each(1, 0, 0));
        rig.retention = blocks(500);
        try (TableExport export = rig.start()) {
            for (long block = 1000; block < 1200; block++) {
                source.extend(block, each(1, 0, 0));
                rig.pass(Duration.ofSeconds(12), export);
                assertThat(warehouse.liveRows().size()).isBetween(500, 555);
            }
            assertThat(warehouse.changes()).hasSizeBetween(3, 5);
            rig.pass(Duration.ofHours(1), export);
        }
        assertThat(warehouse.liveRows()).isEqualTo(source.rows(700, 1199));
    }

    @Test
    void aBilledWarehouseIsNotWokenForRetention() {
        source.extend(99, each(1, 0, 0));
        rig.now = Row.timeOf(100);
        rig.billedWhileAwake = true;
        rig.retention = days(1);
        try (TableExport export = rig.start()) {
            rig.settle(export::step);
            rig.faults = point -> {
                throw new AssertionError(point);
            };
            rig.now = Row.timeOf(110);
            rig.pass(Duration.ofMinutes(2), export);
            rig.faults = _ -> false;
            source.extend(100, each(1, 0, 0));
            rig.settle(export::step);
        }
        assertThat(floor()).isEqualTo(76);
    }

    @Test
    void aSourceThatStallsOrAClockThatRunsAheadCostsNoRow() {
        source.extend(99, each(1, 0, 0));
        rig.now = Row.timeOf(100_000);
        rig.retention = days(1);
        try (TableExport export = rig.start()) {
            rig.settle(export::step);
            assertThat(warehouse.liveRows()).isEqualTo(source.rows(75, 99));
            rig.now = Row.timeOf(200_000);
            rig.pass(Duration.ofMinutes(2), export);
        }
        assertThat(warehouse.liveRows()).isEqualTo(source.rows(75, 99));
    }

    @Test
    void aTimeInTheFutureCostsNoRow() {
        source.extend(99, each(1, 0, 0));
        rig.run();
        source.extend(998, only()).extend(999, each(1, 0, 0));
        rig.run();
        rig.now = Row.timeOf(99);
        rig.retention = days(1);
        rig.run();
        assertThat(floor()).isEqualTo(75);
    }

    @Test
    void aFreshExportOfATableThatFellSilentLoadsItsLastDay() {
        source.extend(499, each(1, 0, 0)).extend(999, only());
        rig.now = Row.timeOf(1000);
        rig.retention = days(1);
        rig.run();
        assertThat(warehouse.liveRows()).isEqualTo(source.rows(475, 499));
    }

    @Test
    void aCatchUpOverSeveralStreamsRemovesRowsOnItsWay() {
        source.extend(99, each(1, 0, 0));
        rig.streams = 3;
        rig.maxInterval = 10;
        rig.retention = blocks(100);
        rig.run();
        source.extend(999, each(1, 0, 0));
        try (TableExport export = rig.start()) {
            while (rig.position() < 999) {
                export.step();
                rig.now = rig.now.plusSeconds(10);
                assertThat(warehouse.liveRows()).hasSizeLessThan(200);
            }
        }
    }

    @Test
    void aRebuildWithoutTheWindowLoadsNothingThatAFreshExportLeftOut() {
        source.extend(99, each(1, 0, 0));
        rig.startBlock = OptionalLong.of(5);
        rig.retention = blocks(10);
        rig.run();
        rig.retention = Retention.FOREVER;
        rig.manifestHash = "two";
        assertThat(rebuild()).isInstanceOf(Step.Wait.class);
        assertThat(warehouse.liveRows()).isEqualTo(source.rows(90, 99));
    }

    @Test
    void aRemovalThatKeepsFailingDoesNotStopTheHead() {
        source.extend(99, each(1, 0, 0));
        rig.run();
        rig.retention = blocks(10);
        try (TableExport export = rig.start()) {
            rig.faults = point -> point == FaultyTable.Point.COMMIT_REJECTED;
            assertThat(rig.step(export::step)).isInstanceOf(Step.Retry.class);
            rig.faults = _ -> false;
            source.extend(105, each(1, 0, 0));
            rig.settle(export::step);
            assertThat(List.of(floor(), rig.position())).containsExactly(0L, 105L);
            rig.pass(Duration.ofSeconds(31), export);
        }
        assertThat(floor()).isEqualTo(90);
    }

    @Test
    void wholePartitionsExpireAtMost32InACommit() {
        warehouse.partitionBlocks = 10;
        source.extend(999, each(1, 0, 0));
        rig.run();
        rig.retention = blocks(295);
        rig.run();
        assertThat(warehouse.changes()).extracting(Change::lastBlock).containsExactly(319L, 639L, 699L);
        assertThat(warehouse.liveRows()).isEqualTo(source.rows(700, 999));
    }

    @Test
    void partitionsBelowTheWindowDoNotCountTowardsTheirLimit() {
        source.extend(10_500, only(0L, 10_500L));
        rig.design = new TableDesign(OptionalLong.of(1), List.of());
        rig.retention = blocks(10);
        assertThat(dryRun().firstBlock()).hasValue(10_491);
        assertThat(rig.run()).isInstanceOf(Step.Wait.class);
    }

    @Test
    void aJobThatIsAtItsEndStillAppliesItsWindowBeforeItCompletes() {
        source.extend(199, each(1, 0, 0));
        rig.endBlock = OptionalLong.of(99);
        rig.run();
        rig.microbatchRows = 100;
        rig.retention = blocks(10);
        assertThat(rig.run()).isInstanceOf(Step.Completed.class);
        assertThat(warehouse.liveRows()).isEqualTo(source.rows(90, 99));
    }

    @Test
    void aSparseTableKeepsItsLastDayAndAReorgStillFillsItsRecentBlocks() {
        source.extend(50, only(3L, 36L)).extend(99, only());
        rig.run();
        rig.now = Row.timeOf(100);
        rig.retention = days(1);
        rig.run();
        assertThat(warehouse.liveRows()).containsExactly(new Row(36, 36));

        source.reorg(90, 100, only(93L));
        rig.run();
        assertThat(warehouse.liveRows()).containsExactly(new Row(93, 93));
    }

    @Test
    void withBothLimitsARowStaysWhileEitherKeepsIt() {
        source.extend(99, each(1, 0, 0));
        rig.run();
        rig.now = Row.timeOf(100);
        rig.retention = new Retention(OptionalLong.of(50), Optional.of(Duration.ofDays(1)));
        rig.run();
        assertThat(floor()).isEqualTo(50);
        rig.retention = new Retention(OptionalLong.of(5), Optional.of(Duration.ofDays(1)));
        rig.run();
        assertThat(floor()).isEqualTo(75);
    }

    @Test
    void aReorgThatEndsBelowTheFloorIsFollowedFromTheFloor() {
        source.extend(80, each(1, 0, 0)).extend(99, each(1, 0, 0));
        rig.run();
        rig.retention = blocks(5);
        rig.run();
        source.reorg(90, 92, each(1, 0, 1));
        rig.run();
        source.extend(99, each(1, 0, 1));
        rig.run();
        assertThat(warehouse.liveRows()).isEqualTo(source.rows(95, 99));
    }

    @Test
    void aRebuildLoadsOnlyTheWindowAndIsRefusedOnlyForRowsInsideIt() {
        source.extend(899, each(1, 0, 0)).extend(949, each(1, 0, 0)).extend(999, each(1, 0, 0));
        rig.run();
        source.prune(950);
        rig.manifestHash = "two";
        rig.retention = blocks(100);
        assertThat(rebuild()).isInstanceOfSatisfying(Step.Failed.class, failed -> {
            assertThat(failed.cause().code()).isEqualTo(OperationError.REBUILD_WOULD_SHRINK);
            assertThat(failed.cause().message()).contains("blocks 900 to 949");
        });

        source.backfill(0);
        assertThat(rebuild()).isInstanceOf(Step.Wait.class);
        assertThat(warehouse.liveRows()).isEqualTo(source.rows(900, 999));
        assertThat(rig.ledger().totals().rows()).isEqualTo(100);
    }

    @Test
    void daysAreRefusedWithoutTheColumnThatTellsThem() {
        source.extend(9, each(1, 0, 0));
        rig.columns = List.of("value");
        rig.retention = days(1);
        assertThat(rig.run()).isInstanceOfSatisfying(Step.Failed.class, failed -> {
            assertThat(failed.cause().code()).isEqualTo(ExportError.RETENTION_NOT_SUPPORTED);
            assertThat(failed.cause().message()).contains("\"timestamp\"");
        });
    }

    @Test
    void aTableOfSeveralNetworksIsRefused() {
        assertThatThrownBy(() -> blocks(5).requireApplicable("Table t", List.of("a", "b"), Row.SCHEMA, List.of()))
                .hasMessageContaining("spans the networks [a, b]");
    }

    private Step rebuild() {
        try (ManagedExport export =
                rig.start(new Transition(Transition.OnVersionChange.REBUILD, OptionalLong.empty(), false))) {
            return rig.settle(export::step);
        }
    }

    private DryRun dryRun() {
        return rig.engine().dryRun(rig.context().spec(), source, rig.table);
    }

    private long floor() {
        return rig.ledger().origin().floor();
    }

    private static Retention blocks(long count) {
        return new Retention(OptionalLong.of(count), Optional.empty());
    }

    private static Retention days(long count) {
        return new Retention(OptionalLong.empty(), Optional.of(Duration.ofDays(count)));
    }
}
