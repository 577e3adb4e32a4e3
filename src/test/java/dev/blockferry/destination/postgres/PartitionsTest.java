package dev.blockferry.destination.postgres;

import static dev.blockferry.destination.DestinationError.DESTINATION_BLOCKED;
import static dev.blockferry.destination.DestinationError.DESTINATION_FENCED;
import static dev.blockferry.destination.DestinationError.DESTINATION_STATE_MISMATCH;
import static dev.blockferry.destination.DestinationError.SCHEMA_MISMATCH;
import static dev.blockferry.destination.DestinationError.SWITCH_REFUSED;
import static dev.blockferry.destination.DestinationError.VALUE_DOES_NOT_FIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.destination.Correction;
import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Load;
import dev.blockferry.destination.TableDesign;
import dev.blockferry.destination.Target;
import dev.blockferry.destination.TargetTable;
import dev.blockferry.destination.Upkeep;
import dev.blockferry.destination.Writer;
import dev.blockferry.rows.BlockRange;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Partitions that Blockferry makes. */
class PartitionsTest extends PartitionScenario {
    private Load loading(Load load, long first, long last, long lastExpected) {
        load.expect(new BlockRange(first, lastExpected));
        load.write(notes(first, last, "a"));
        return load;
    }

    @Test
    void onlyRowsGetPartitionsInWhateverOrderTheyCome() {
        try (Writer writer = table.claim(TENS);
                Load load = writer.begin(Correction.NONE)) {
            for (long block : List.of(75L, 3L, 79L, 41L, 4L)) {
                load.write(notes(block, block, "a"));
            }
            load.finish();
            assertCommitted(load.commit(ledger(99), digests(79, 79)));
        }
        assertThat(partitions()).isEqualTo("0-9 40-49 70-79");
        assertThat(contents()).isEqualTo("3a 4a 41a 75a 79a");
    }

    @Test
    void streamsFillPartitionsOfTheirOwnAndIndexThemWithTheirCommit() {
        try (Writer writer = table.claim(partitioned(1_000))) {
            Load first = loading(writer.begin(Correction.NONE), 0, 999, 1_999);
            Load second = loading(writer.tryBeginNext().orElseThrow(), 2_000, 3_499, 3_499);
            assertThat(writer.tryBeginNext()).as("a third would share the last").isEmpty();
            second.finish();
            first.write(notes(1_000, 1_999, "a"));
            first.finish();
            assertThat(partitions()).isEqualTo("0-999! 1000-1999! 2000-2999! 3000-3999!");
            assertThat(contents()).isEmpty();

            assertCommitted(first.commit(ledger(1_999), digests(1_999, 1_999)));
            assertThat(partitions()).isEqualTo("0-999 1000-1999 2000-2999! 3000-3999!");
            assertCommitted(second.commit(ledger(3_499), digests(3_499, 3_499)));

            Load third = loading(writer.begin(Correction.NONE), 3_500, 3_599, 3_599);
            Load fourth = loading(writer.tryBeginNext().orElseThrow(), 3_600, 3_699, 3_699);
            fourth.finish();
            assertCommitted(third.commit(ledger(3_599), digests(3_599, 3_599)));
            assertCommitted(fourth.commit(ledger(3_699), digests(3_699, 3_699)));
        }
        assertThat(partitions()).isEqualTo("0-999 1000-1999 2000-2999 3000-3999");
        assertVerifies(table.rows(REPLACE), notes(0, 3_699, "a"));
    }

    @Test
    void aSuccessorIndexesWhatAFrozenLoadHadBegunAndThatOneMakesNoMore() {
        try (Writer frozen = table.claim(partitioned(1_000));
                Load late = loading(frozen.begin(Correction.NONE), 0, 999, 999)) {
            export(warehouse.open().table(EVENTS), REPLACE, 5, 6);
            assertThat(partitions()).isEqualTo("0-999");
            assertRefused(DESTINATION_FENCED, () -> late.write(notes(1_000, 1_000, "late")));
        }
        assertThat(partitions()).isEqualTo("0-999");
        assertThat(contents()).isEqualTo("5a 6a");
    }

    @Test
    void aRunningLoadFindsAPartitionThatItsWriterLearnedOfThroughAnother() {
        export(table, TENS, 1, 5);
        keepUp(table, TENS, Upkeep.Stage.ENDED);
        try (Writer writer = table.claim(TENS)) {
            Load first = loading(writer.begin(Correction.NONE), 6, 6, 19);
            keepUp(table, TENS, Upkeep.Stage.FOLLOWING);
            Load second = loading(writer.tryBeginNext().orElseThrow(), 20, 20, 29);
            first.write(notes(19, 19, "a"));
            assertCommitted(first.commit(ledger(19), digests(19, 19)));
            assertCommitted(second.commit(ledger(29), digests(20, 20)));
        }
        assertThat(contents()).endsWith("6a 19a 20a");
    }

    @Test
    void aPartitionThatWasReadBeforeIsSeenToMoveAndToGo() {
        export(table, TENS, 1, 25);
        assertThat(table.partitionAt(25)).hasValue(new BlockRange(20, 29));
        String newest = warehouse
                .query("SELECT tableoid::regclass FROM eth.events WHERE _block_num = 25")
                .getFirst();

        warehouse.execute("ALTER TABLE eth.events DETACH PARTITION " + newest);
        warehouse.execute("ALTER TABLE eth.events ATTACH PARTITION %s FOR VALUES FROM (20) TO (47)".formatted(newest));
        assertThat(table.partitionAt(25)).hasValue(new BlockRange(20, 46));
        assertThat(table.partitionAt(48)).hasValue(new BlockRange(47, 49));

        warehouse.execute("DROP TABLE " + newest);
        assertThat(table.partitionAt(48)).hasValue(new BlockRange(40, 49));
    }

    @Test
    void aTableWithAForeignKeyGetsItsPartitionsWhileNoLoadOfItIsOpen() {
        TargetTable impatient = warehouse.open(4, Duration.ofSeconds(1)).table(EVENTS);
        export(impatient, TENS, 1, 5);
        // A key to itself makes certain the wait that two tables would meet only now and then.
        warehouse.execute("""
                ALTER TABLE eth.events ADD UNIQUE (_block_num), ADD parent bigint REFERENCES eth.events (_block_num)""");
        try (Writer writer = impatient.claim(TENS);
                Load load = loading(writer.begin(Correction.NONE), 6, 9, 29)) {
            assertThat(writer.tryBeginNext()).isEmpty();
            load.write(notes(10, 29, "a"));
            assertCommitted(load.commit(ledger(29), digests(29, 29)));
        }
        assertThat(partitions()).isEqualTo("0-9 10-19 20-29");
    }

    @Test
    void aCommentThatWasReplacedIsNoProblemAndTheNextClaimMendsIt() {
        export(table, TENS, 1, 5);
        try (Upkeep upkeep = upkeepOf(table, TENS);
                Writer writer = table.claim(TENS)) {
            warehouse.execute("COMMENT ON TABLE eth.events IS 'Mine.'");
            finish(upkeep, ledger(5), Upkeep.Stage.FOLLOWING);
            assertRejected(load(writer, 6, 15), DESTINATION_FENCED);
        }
        export(table, TENS, 6, 15);
        assertThat(partitions()).isEqualTo("0-9 10-19");

        warehouse.execute("DROP INDEX IF EXISTS eth.events__block_num_idx; COMMENT ON TABLE eth.events IS 'Again.'");
        table.claim(TENS).close();
        assertThat(warehouse.query("SELECT FROM pg_indexes WHERE tablename = 'events'"))
                .as("a claim that built it would deadlock with the upkeep")
                .isEmpty();
    }

    @Test
    void aDefaultPartitionThatWasAddedLaterIsNamed() {
        export(table, TENS, 1, 5);
        warehouse.execute("CREATE TABLE eth.rest PARTITION OF eth.events DEFAULT");
        try (Writer writer = table.claim(REPLACE)) {
            assertRejected(load(writer, 6, 15), DESTINATION_BLOCKED).contains("default partition");
        }
    }

    @Test
    void neitherALongReaderNorASingleLoadSlotHoldsUpANewPartition() throws SQLException {
        TargetTable narrow = warehouse.open(2, Duration.ofSeconds(15)).table(EVENTS);
        export(narrow, TENS, 1, 9);
        try (Connection _ = longReader()) {
            export(narrow, TENS, 10, 25);
            keepUp(narrow, TENS, Upkeep.Stage.FOLLOWING);
            assertThat(countWithoutWaiting()).isEqualTo(25);
        }
        assertThat(partitions()).isEqualTo("0-9 10-19 20-29 30-39");
    }

    @Test
    void aReorgAtTheHeadLocksNoOlderPartition() {
        export(table, TENS, 0, 299);
        try (Writer writer = table.claim(TENS);
                Load load = writer.begin(new Correction.Reorg(288, 12))) {
            load.write(notes(288, 300, "b"));
            load.finish();
            assertThat(warehouse.query("""
                            SELECT DISTINCT substring(relname FROM '_p(\\d+)_')::int FROM pg_locks JOIN pg_class c ON c.oid = relation
                            WHERE relispartition AND relkind = 'r' AND relnamespace = 'eth'::regnamespace
                              AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
                              AND pid IN (SELECT pid FROM pg_stat_activity WHERE backend_type = 'client backend') ORDER BY 1
                            """)).containsExactly("280", "290", "300");
            assertThat(load.commit(ledger(300), digests(288, 300)).rowsRetiredOrThrow())
                    .isEqualTo(12);
        }
    }

    @Test
    void norDoesListingTheBlocksThatItCompares() throws SQLException {
        export(table, TENS, 0, 299);
        String oldest = warehouse
                .query("SELECT tableoid::regclass FROM eth.events WHERE _block_num = 0")
                .getFirst();
        try (Connection other = warehouse.database.connect()) {
            other.createStatement().execute("BEGIN; LOCK TABLE " + oldest);
            assertThat(table.blocks(REPLACE.policy()).list(new BlockRange(288, 299), 3))
                    .containsExactly(288L, 289L, 290L);
        }
    }

    @Test
    void newestRowsThatWereDroppedByHandAreMissed() {
        export(table, TENS, 1, 15);
        try (Writer writer = table.claim(TENS)) {
            warehouse.execute("DROP TABLE "
                    + warehouse
                            .query("SELECT tableoid::regclass FROM eth.events WHERE _block_num = 15")
                            .getFirst());
            assertThat(writer.isCurrent()).isFalse();
            assertRejected(load(writer, 16, 16), DESTINATION_FENCED);
        }
        assertRefused(DESTINATION_STATE_MISMATCH, () -> table.claim(TENS));
    }

    @Test
    void laterJobsGoOnMakingThemAndAnotherSizeFitsInBetween() {
        export(table, TENS, 1, 5);
        export(table, REPLACE, 6, 12);
        export(table, partitioned(25), 13, 60);
        table.reset("once", () -> {});
        export(table, REPLACE, 80, 80);
        assertThat(partitions()).isEqualTo("0-9 10-19 20-24 25-49 50-74 75-99");
    }

    @Test
    void aTableThatWasPartitionedByHandIsTakenOverWithItsTriggersAndDefaults() {
        warehouse.execute("""
                CREATE TABLE eth.events (_block_num bigint, id bigint GENERATED ALWAYS AS IDENTITY,
                  note text CHECK (note <> 'bad'), loud text GENERATED ALWAYS AS (upper(note)) STORED) PARTITION BY RANGE (_block_num);
                CREATE TABLE eth.old PARTITION OF eth.events FOR VALUES FROM (0) TO (13);
                CREATE TABLE seen (block bigint);
                CREATE FUNCTION see() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO public.seen VALUES (NEW._block_num); RETURN NEW; END';
                CREATE TRIGGER see AFTER INSERT ON eth.events FOR EACH ROW EXECUTE FUNCTION see()""");
        export(table, TENS, 11, 21);
        assertThat(partitions()).isEqualTo("0-12 13-19 20-29");
        assertThat(warehouse.query("SELECT count(DISTINCT id), min(loud), (SELECT count(*) FROM seen) FROM eth.events"))
                .containsExactly("11|A|11");
        try (Writer writer = table.claim(TENS);
                Load load = writer.begin(Correction.NONE)) {
            load.write(notes(22, 29, "a"));
            load.write(notes(30, 30, "a"));
            load.write(notes(31, 31, "bad"));
            assertRefused(VALUE_DOES_NOT_FIT, load::finish).contains("block 31");
        }
    }

    @Test
    void partitionsShowNobodyWhatTheirTableDoesNot() {
        String analyst = warehouse.newRole("analyst");
        String intern = warehouse.newRole("intern");
        warehouse.execute(
                "ALTER DEFAULT PRIVILEGES IN SCHEMA eth GRANT SELECT ON TABLES TO " + analyst + ", " + intern);
        table.claim(TENS).close();
        warehouse.execute("ALTER TABLE eth.events ENABLE ROW LEVEL SECURITY");
        export(table, TENS, 1, 15);
        warehouse.execute("REVOKE ALL ON eth.events FROM " + intern);
        String rights =
                "SELECT DISTINCT relispartition, has_table_privilege('%s', c.oid, 'SELECT'), has_table_privilege('%s', c.oid, 'SELECT'), relrowsecurity FROM pg_class c WHERE relnamespace = 'eth'::regnamespace AND relkind IN ('r', 'p') ORDER BY 1"
                        .formatted(analyst, intern);
        assertThat(warehouse.query(rights)).containsExactly("f|t|f|t", "t|f|f|t");

        warehouse.execute("ALTER TABLE eth.events DISABLE ROW LEVEL SECURITY");
        rebuild(TENS, 1, 25);
        assertThat(warehouse.query(rights)).containsExactly("f|t|f|f", "t|f|f|f");
    }

    @Test
    void theNameOfAnIndexNeverStandsInTheWayOfAnother() {
        Layout plain = withIndexOnNote(REPLACE);
        export(table, REPLACE, 1, 5);
        rebuild(plain, 1, 5);
        rebuild(withIndexOnNote(TENS), 1, 5);
        assertThat(table.rehearse(withIndexOnNote(TENS)).statements()).isEmpty();

        TargetTable other = destination.table(target("other"));
        for (String archive : List.of("first", "second")) {
            export(other, plain, 1, 5);
            keepUp(other, plain, Upkeep.Stage.ENDED);
            other.reset(archive, () -> {});
            warehouse.execute("ALTER TABLE eth.other RENAME TO " + archive);
        }
        assertThat(warehouse.query("SELECT tablename FROM pg_indexes WHERE indexname LIKE 'other_note%' ORDER BY 1"))
                .containsExactly("first", "second");
    }

    @Test
    void aTableWithRowsBecomesPartitionedOnlyByARebuildAndStaysSo() {
        export(table, REPLACE, 1, 15);
        warehouse.execute("""
                CREATE VIEW eth.latest AS SELECT max(_block_num) FROM eth.events; CREATE INDEX mine ON eth.events (note);
                CREATE UNIQUE INDEX one ON eth.events (md5(note || _block_num::text)); COMMENT ON TABLE eth.events IS 'Mine.'""");
        assertThat(table.canTake(TENS.design())).isFalse();
        assertRefused(SCHEMA_MISMATCH, () -> table.rehearse(TENS)).contains("rebuild");
        assertRefused(SWITCH_REFUSED, () -> table.rehearseSwitch(EVENTS.rebuild("new"), TENS))
                .contains("eth.one");
        warehouse.execute("DROP INDEX eth.one");

        rebuild(withIndexOnNote(TENS), 1, 25);
        assertThat(table.canTake(TENS.design())).isTrue();
        assertThat(table.keptDesign(TableDesign.PLAIN)).isEqualTo(TENS.design());
        rebuild(TENS, 1, 35);
        export(table, REPLACE, 36, 45);
        assertThat(partitions()).isEqualTo("0-9 10-19 20-29 30-39 40-49");
        assertThat(tables()).isEqualTo(6);
        assertThat(warehouse.query("TABLE eth.latest")).containsExactly("45");
        assertThat(warehouse.query("SELECT indexname FROM pg_indexes WHERE tablename = 'events' ORDER BY 1"))
                .containsExactly("events__block_num_idx", "mine");
        assertThat(warehouse
                        .query("SELECT obj_description('eth.events'::regclass)")
                        .getFirst())
                .startsWith("Mine.");
    }

    @Test
    void aReplacedTableWithManyPartitionsIsDroppedAfterItsSwitch() {
        export(table, partitioned(1), 1, 129);
        warehouse.execute("""
                CREATE VIEW eth.latest AS SELECT max(_block_num) FROM eth.events;
                ALTER TABLE eth.events ADD CONSTRAINT one PRIMARY KEY (_block_num)""");
        rebuild(partitioned(100), 1, 135);
        assertThat(warehouse.query("TABLE eth.latest")).containsExactly("135");
        assertThat(warehouse.query("SELECT tablename FROM pg_indexes WHERE indexname = 'one'"))
                .containsExactly("events");
        assertThat(tables()).isEqualTo(133);

        TargetTable other = destination.table(target("other"));
        export(other, TENS, 1, 1);
        keepUp(other, TENS, Upkeep.Stage.ENDED);
        assertThat(tables()).as("each table sees to its own").isEqualTo(135);
        keepUp(table, REPLACE, Upkeep.Stage.ENDED);
        assertThat(tables()).isEqualTo(5);
        assertVerifies(table.rows(REPLACE), notes(1, 135, "a"));
    }

    @Test
    void aResetDropsARebuildWithManyPartitionsWhole() {
        export(table, REPLACE, 1, 5);
        export(
                destination.table(EVENTS.rebuild("new")),
                SOFT_DELETE.withDesign(partitioned(1).design()),
                1,
                129);
        table.reset("once", () -> {});
        assertThat(tables()).isEqualTo(1);
    }

    @Test
    void aTableThatWasResetBecomesPartitionedAtOnce() {
        Layout flagged = SOFT_DELETE.withDesign(TENS.design());
        export(table, SOFT_DELETE, 1, 5);
        warehouse.execute("CREATE VIEW eth.latest AS SELECT max(_block_num) FROM eth.events_live");
        table.reset("once", () -> {});
        assertThat(table.rehearse(flagged).statements()).anyMatch(sql -> sql.contains("PARTITION BY RANGE"));
        export(table, flagged, 1, 15);
        assertThat(partitions()).isEqualTo("0-9 10-19");
        assertThat(warehouse.query("TABLE eth.latest")).containsExactly("15");
    }

    @Test
    void theLongestAndOddestNamesHavePartitionsAndIndexes() {
        String name = "é\"?'%s".repeat(9);
        TargetTable odd = destination.table(target(name));
        export(odd, withIndexOnNote(TENS), Long.MAX_VALUE - 12, Long.MAX_VALUE - 1);
        keepUp(odd, withIndexOnNote(TENS), Upkeep.Stage.ENDED);
        assertVerifies(odd.rows(TENS), notes(Long.MAX_VALUE - 12, Long.MAX_VALUE - 1, "a"));
        assertThat(odd.rehearse(withIndexOnNote(TENS)).statements()).isEmpty();
    }

    private void rebuild(Layout layout, long first, long last) {
        Target beside = EVENTS.rebuild("new");
        export(destination.table(beside), layout, first, last);
        table.prepareSwitch(beside, layout);
        table.replaceWith(beside, layout, () -> {});
    }
}
