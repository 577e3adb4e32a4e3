package dev.blockferry.source.derived;

import static dev.blockferry.source.derived.ChildrenStore.Use.EXPORT;
import static dev.blockferry.source.derived.ChildrenStore.Use.REPAIR;
import static dev.blockferry.source.derived.ChildrenStore.Use.VERIFY;
import static dev.blockferry.source.derived.ForkingLogs.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.engine.Retention;
import dev.blockferry.simulation.Rig;
import dev.blockferry.simulation.Row;
import dev.blockferry.source.SourceTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/** What is saved of a factory's children. Tables that are never closed stand for a process that was killed. */
class FactoryChildrenTest {
    private static final long CHILD_7 = -7;
    private static final long LOG_OF_7 = 21;

    private final ForkingLogs logs = new ForkingLogs();

    @Test
    void childrenOfAForkThatWasLeftAreNotKeptUntilPruningMakesThemFinal() {
        logs.source.extend(4, _ -> List.of(LOG_OF_7)).extend(9, _ -> List.of(CHILD_7));
        SourceTable killed = logs.ofChildren(EXPORT).open(0);
        rows(killed);
        logs.source.reorg(5, 9, _ -> List.of(LOG_OF_7));
        rows(killed);

        logs.source.extend(19, _ -> List.of(LOG_OF_7)).prune(10);

        assertThat(rows(logs.ofChildren(EXPORT).open(0))).isZero();
    }

    @Test
    void aChildThatWasAnnouncedBelowTheWindowOfRetentionHasItsRows() {
        logs.source.extend(19, block -> List.of(block == 0 ? CHILD_7 : LOG_OF_7));
        Rig rig = new Rig();
        rig.retention = new Retention(OptionalLong.of(5), Optional.empty());
        try (EventTables tables = logs.ofChildren(EXPORT)) {
            rig.sourceTable = tables.open(0);
            rig.run();
        }

        assertThat(rig.warehouse.liveRows()).extracting(Row::block).containsExactly(15L, 16L, 17L, 18L, 19L);
    }

    @Test
    void anAnnouncementThatANodeLeavesOutCostsARepairNoChild() {
        logs.source.extend(9, block -> List.of(block == 0 ? CHILD_7 : LOG_OF_7));
        rows(logs.ofChildren(EXPORT).open(0));
        logs.source.answerShort(row -> row.value() == CHILD_7);

        try (EventTables repair = logs.ofChildren(REPAIR)) {
            assertThat(rows(repair.open(0))).isEqualTo(9);
        }

        assertThat(logs.source.doubted()).containsExactly(0L);
    }

    @Test
    void aLaterAnnouncementDoesNotStandInForOneThatIsLeftOut() {
        logs.source.extend(9, block -> List.of(block == 0 || block == 5 ? CHILD_7 : LOG_OF_7));
        rows(logs.ofChildren(EXPORT).open(0));
        logs.source.answerShort(row -> row.block() == 0);

        try (EventTables repair = logs.ofChildren(REPAIR)) {
            assertThat(rows(repair.open(0))).isEqualTo(8);
        }
    }

    @Test
    void aSaveThatFailedIsMadeWhenTheTablesClose() {
        logs.source.extend(9, _ -> List.of(CHILD_7));
        try (EventTables tables = logs.tables(ForkingLogs.children(), 1, 0)) {
            logs.children.failing = true;
            rows(tables.open(0));
            logs.children.failing = false;
        }

        logs.source.extend(19, _ -> List.of(LOG_OF_7)).prune(10);

        assertThat(rows(logs.ofChildren(EXPORT).open(0))).isEqualTo(10);
    }

    @Test
    void aJobThatIsBehindLeavesWhatAnotherHasSaved() {
        logs.source.extend(4, _ -> List.of(CHILD_7));
        try (EventTables behind = logs.ofChildren(EXPORT)) {
            SourceTable table = behind.open(0);
            rows(table);
            logs.source.extend(9, _ -> List.of(LOG_OF_7));
            rows(table);

            logs.source.extend(19, _ -> List.of(LOG_OF_7));
            rows(logs.ofChildren(EXPORT).open(0));
        }

        logs.source.extend(29, _ -> List.of(LOG_OF_7)).prune(20);

        assertThat(rows(logs.ofChildren(EXPORT).open(0))).isEqualTo(10);
    }

    @Test
    void aRepairCorrectsTheChildrenOfARunningExportAndOfLaterOnesAndAVerifyDoesNot() {
        logs.source.extend(9, block -> List.of(block == 0 ? CHILD_7 : LOG_OF_7));
        rows(logs.ofChildren(EXPORT).open(0));
        logs.children.saved.replaceAll((_, known) -> new ChildrenStore.Known(known.checkpoints(), Map.of()));
        try (EventTables running = logs.ofChildren(EXPORT)) {
            SourceTable table = running.open(0);
            logs.source.extend(10, _ -> List.of(LOG_OF_7));
            try (EventTables verify = logs.ofChildren(VERIFY)) {
                assertThat(rows(verify.open(0))).isEqualTo(10);
            }
            assertThat(rows(table)).isZero();

            try (EventTables repair = logs.ofChildren(REPAIR)) {
                rows(repair.open(0));
            }

            assertThat(rows(table)).isEqualTo(10);
        }
        assertThat(rows(logs.ofChildren(EXPORT).open(0))).isEqualTo(10);
    }
}
