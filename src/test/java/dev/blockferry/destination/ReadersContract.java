package dev.blockferry.destination;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.rows.BlockRange;
import dev.blockferry.simulation.ForksHistory;
import dev.blockferry.simulation.Row;
import dev.blockferry.source.Landmark;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a destination tells those who read it: the log of changes, and the complete blocks. */
public abstract class ReadersContract extends AgreementContract {
    private static final Layout BOTH = of(Membership.UNNAMED, "events", "other");

    @Test
    void reorgsAndRepairsAreLoggedAndNewBlocksAndDigestsAreNot() {
        export(table, REPLACE, 1, 5);
        try (Writer writer = table.claim(REPLACE)) {
            assertCommitted(load(writer, new Correction.Reorg(4, 2), 4, 6, "b"));
            assertCommitted(load(writer, 7, 8));
            assertCommitted(load(writer, new Correction.Redigest(EVERYTHING), 9, 8, ""));
            assertCommitted(load(writer, new Correction.Erase(new BlockRange(2, 3)), 9, 8, ""));
            assertCommitted(load(writer, new Correction.Redigest(new BlockRange(8, 8)), 8, 8, "added"));
            assertCommitted(load(
                    writer, new Correction.Trim(new BlockRange(1, 1), table.rows(REPLACE), Map.of(1L, 0)), 9, 8, ""));
        }
        assertThat(changes())
                .containsExactly("events|reorg|4|null", "events|repair|2|3", "events|repair|8|8", "events|repair|1|1");
    }

    @Test
    void aReorgThatRetiresNoRowIsLoggedAndARejectedOneIsNot() {
        Layout append = layout(NOTES, ReorgPolicy.APPEND);
        export(table, append, 1, 5);
        try (Writer stale = table.claim(append);
                Writer writer = warehouse.open().table(EVENTS).claim(append)) {
            assertRejected(load(stale, new Correction.Reorg(2, 4), 2, 5, "c"), DestinationError.DESTINATION_FENCED);
            assertCommitted(load(writer, new Correction.Reorg(5, 1), 5, 5, "b"));
        }
        assertThat(changes()).containsExactly("events|reorg|5|null");
    }

    @Test
    void theLogOutlivesResetsAndSwitchesAndHasEachOnce() {
        table.reset("nothing yet", () -> {});
        export(table, REPLACE, 1, 5);
        table.reset("first", () -> {});
        table.reset("first", () -> {});
        table.reset("already empty", () -> {});
        export(table, REPLACE, 1, 3);

        Target beside = EVENTS.rebuild("two");
        Layout shadow = of(Membership.SHADOW, beside.table());
        export(destination.table(beside), shadow, 1, 3);
        try (Writer writer = destination.table(beside).claim(shadow)) {
            assertCommitted(load(writer, new Correction.Reorg(3, 1), 3, 4, "b"));
        }
        table.prepareSwitch(beside, REPLACE);
        assertThat(changes()).containsExactly("events|reset|0|null");
        table.replaceWith(beside, REPLACE, () -> {});
        table.replaceWith(beside, REPLACE, () -> {});
        assertThat(exports()).containsExactly("acme/chain:events|4");

        warehouse.execute("DELETE FROM " + warehouse.state("amp_export_state"));
        table.claim(REPLACE, Purpose.ADOPTION).close();
        table.claim(REPLACE, Purpose.ADOPTION).close();
        assertThat(changes()).containsExactly("events|reset|0|null", "events|rebuild|0|null", "events|reset|0|null");
    }

    @Test
    void theCompleteBlockIsTheHighestThatAllTablesShowOfOneFork() {
        commit("events", 50, 11, mark(40, "a", 40), mark(50, "a", 50));
        commit("other", 45, 1, mark(40, "a", 40), mark(50, "a", 45));
        assertThat(blocks()).containsExactly("45|45");

        // As after loading the new fork directly, with no reorg to log.
        commit("other", 55, 1, mark(40, "a", 40), mark(55, "b", 55));
        assertThat(blocks()).containsExactly("40|50");

        commit("other", 60, 21, mark(60, "c", 60));
        assertThat(blocks()).as("no mark in common").containsExactly("10|50");

        commit("other", 48, 1);
        assertThat(blocks()).as("a table without hashes").containsExactly("48|48");
    }

    @Test
    void anExportKeepsItsKeyWhateverItsTablesAndIsNotMixedWithAnother() {
        Membership named = new Membership.Member("it's \\ ours");
        export(table, REPLACE, 1, 9);
        export(destination.table(target("far")), of(Membership.UNNAMED, "far"), 1, 7);
        export(destination.table(target("named")), of(named, "named"), 1, 8);
        export(destination.table(target("added")), of(Membership.UNNAMED, "added", "events"), 1, 3);
        assertThat(exports()).containsExactly("acme/chain:events|3", "acme/chain:far|7", "it's \\ ours|8");

        // The first table leaves. Neither a repair of its old job nor a new job of its own takes the key back.
        destination
                .table(target("added"))
                .claim(of(Membership.UNNAMED, "added"))
                .close();
        table.claim(REPLACE.as(Membership.VISITOR)).close();
        assertThat(exports()).containsExactly("acme/chain:events|3", "acme/chain:far|7", "it's \\ ours|8");
        table.claim(REPLACE).close();
        destination.table(target("far")).claim(of(named, "far", "named")).close();
        destination.table(target("added")).reset("reset", () -> {});
        export(destination.table(target("added")), of(Membership.UNNAMED, "added"), 1, 2);
        assertThat(exports())
                .containsExactlyInAnyOrder(
                        "acme/chain:events|2", "acme/chain:events:2|9", "acme/chain:far|7", "it's \\ ours|7");
    }

    @Test
    void aTableWithNothingToLoadTellsOfItsExportWithoutFencingAnyone() {
        try (Writer writer = table.claim(BOTH)) {
            assertCommitted(load(writer, 1, 5));
            assertThat(exports()).containsExactly("acme/chain:events|null");
            warehouse.open().table(EVENTS).enrol(REPLACE);
            assertThat(exports()).containsExactly("acme/chain:events|5");
            assertThat(writer.isCurrent()).isTrue();
        }
    }

    @Test
    void rowsUpToTheCompleteBlockAreAlwaysOfOneFork() {
        ForksHistory.Reader reader = new ForksHistory.Reader() {
            @Override
            public long completeBlock() {
                return warehouse.query("SELECT COALESCE(complete_block, -1) FROM " + view()).stream()
                        .mapToLong(Long::parseLong)
                        .reduce((_, _) -> {
                            throw new AssertionError("several rows");
                        })
                        .orElse(-1);
            }

            @Override
            public List<Row> rows(String name) {
                return warehouse
                        .query("SELECT _block_num, value FROM " + warehouse.table(name) + " ORDER BY 1, 2")
                        .stream()
                        .map(row -> row.split("\\|"))
                        .map(row -> new Row(Long.parseLong(row[0]), Long.parseLong(row[1])))
                        .toList();
            }
        };
        new ForksHistory(Long.getLong("simulation.seed", 3), destination, reader)
                .run(Integer.getInteger("simulation.events", 40));
    }

    private static Layout of(Membership membership, String... tables) {
        return new Layout(NOTES, ReorgPolicy.REPLACE, List.of("mainnet"), List.of(tables)).as(membership);
    }

    private static ForkMark mark(long block, String fork, long through) {
        return ForkMark.of(new Landmark(block, fork), through);
    }

    private void commit(String name, long position, long horizon, ForkMark... marks) {
        try (Writer writer = destination.table(target(name)).claim(BOTH);
                Load load = writer.begin(Correction.NONE)) {
            load.finish();
            assertCommitted(load.commit(ledger(BOTH, position, horizon).withMarks(List.of(marks)), List.of()));
        }
    }

    protected List<String> changes() {
        String log = warehouse.state("blockferry_changes");
        assertThat(warehouse.query("SELECT id FROM " + log)).doesNotHaveDuplicates();
        return warehouse
                .query("SELECT target_table, kind, first_block, last_block FROM " + log + " ORDER BY id")
                .stream()
                .map(row -> row.toLowerCase(Locale.ROOT))
                .toList();
    }

    private List<String> blocks() {
        return warehouse.query("SELECT complete_block, loaded_block FROM " + view());
    }

    private List<String> exports() {
        return warehouse.query("SELECT export, complete_block FROM " + view() + " WHERE export IS NOT NULL").stream()
                .map(row -> row.toLowerCase(Locale.ROOT))
                .sorted()
                .toList();
    }

    private String view() {
        return warehouse.state("blockferry_complete_blocks");
    }
}
