package dev.blockferry.destination.snowflake;

import static dev.blockferry.destination.DestinationError.DESTINATION_STATE_FOREIGN;
import static dev.blockferry.destination.DestinationError.NAME_NOT_SUPPORTED;
import static dev.blockferry.destination.DestinationError.SCHEMA_MISMATCH;
import static dev.blockferry.destination.DestinationError.VALUE_DOES_NOT_FIT;
import static dev.blockferry.destination.snowflake.Events.FORK;
import static dev.blockferry.destination.snowflake.Events.LAYOUT;
import static dev.blockferry.destination.snowflake.Events.TABLE;
import static dev.blockferry.destination.snowflake.Events.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.destination.Correction;
import dev.blockferry.destination.Ddl;
import dev.blockferry.destination.DestinationError;
import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Load;
import dev.blockferry.destination.Outcome;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.destination.TargetTable;
import dev.blockferry.destination.Writer;
import dev.blockferry.destination.snowflake.fake.SnowflakeDouble.Fate;
import dev.blockferry.rows.BlockRange;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;

/** What is particular to Snowflake. The contract suite covers what every destination does. */
class SnowflakeTableTest extends OnTheDouble {

    @Test
    void awkwardNamesStayNames() {
        String name = "o'; drop \"table\\ %";
        Layout layout = texts(ReorgPolicy.SOFT_DELETE, "from", "to", "a\"b", "c'); --", "$1", "größe");
        TargetTable table = site.table(name);

        try (Writer writer = table.claim(layout)) {
            Events.load(writer, layout, Correction.NONE, 1, 3, "a").rowsRetiredOrThrow();
            Events.load(writer, layout, new Correction.Reorg(3, 1), 3, 3, "b'\\")
                    .rowsRetiredOrThrow();
        }

        assertThat(table.ledger()).contains(Events.ledger(3, "b'\\").afterRetiring(new Correction.Reorg(3, 1), 1));
        assertThat(table.rows(layout).summarize(new BlockRange(0, 9))).hasSize(3);
        assertThat(site.query("SELECT \"FROM\", \"A\"\"B\" FROM $data.\"O'; DROP \"\"TABLE\\ %_LIVE\" ORDER BY 1"))
                .containsExactly("a|null", "a|null", "b'\\|null");
    }

    @Test
    void namesThatSnowflakeWouldMergeOrMisreadAreRefusedBeforeAnyStatement() {
        TargetTable table = site.table(TABLE);

        assertRefused(() -> table.claim(texts(ReorgPolicy.REPLACE, "Value", "value")), NAME_NOT_SUPPORTED, "\"Value\"");
        assertRefused(() -> table.claim(texts(ReorgPolicy.REPLACE, "localtime")), NAME_NOT_SUPPORTED, "localtime");
        assertRefused(() -> table.claim(texts(ReorgPolicy.REPLACE, "x".repeat(256))), NAME_NOT_SUPPORTED, "255");
        assertRefused(() -> table.claim(texts(ReorgPolicy.SOFT_DELETE, "_Deleted_At")), NAME_NOT_SUPPORTED, "_Deleted");
        assertRefused(
                () -> table.claim(new Layout(LAYOUT.schema(), LAYOUT.policy(), List.of("n"), List.of(TABLE, "Events"))),
                NAME_NOT_SUPPORTED,
                "\"Events\"");
        assertRefused(() -> site.table("_blockferry_fence_events").claim(LAYOUT), NAME_NOT_SUPPORTED, "own state");
        assertThat(snowflake.statements()).isEmpty();
    }

    @Test
    void aValueThatDoesNotFitNamesItsBlockAndColumnAndMovesNothing() {
        assertMiddleRowRefused(
                ArrowType.Binary.INSTANCE,
                vector -> ((VarBinaryVector) vector).setSafe(1, new byte[SqlType.MAX_BINARY + 1]),
                "67108865 bytes");
        assertMiddleRowRefused(
                new ArrowType.Decimal(38, 0, 128),
                vector -> ((DecimalVector) vector)
                        .setBigEndianSafe(
                                1, BigDecimal.TEN.pow(38).toBigInteger().toByteArray()),
                "39 digits");
        assertMiddleRowRefused(
                ArrowType.Utf8.INSTANCE, vector -> ((VarCharVector) vector).setSafe(1, new byte[] {-1}), "UTF-8");
        assertMiddleRowRefused(
                new ArrowType.Timestamp(TimeUnit.SECOND, null),
                vector -> ((TimeStampVector) vector).setSafe(1, Long.MAX_VALUE),
                "9999");
    }

    @Test
    void aUsersNarrowColumnRefusesLongTextInsteadOfCuttingIt() {
        site.execute("CREATE SCHEMA $data");
        site.execute("CREATE TABLE $data.EVENTS (FORK VARCHAR(2), NOTE VARCHAR DEFAULT 'mine', _BLOCK_NUM NUMBER)");

        try (Writer writer = site.table(TABLE).claim(LAYOUT)) {
            Events.load(writer, LAYOUT, Correction.NONE, 1, 1, "éé").rowsRetiredOrThrow();
            assertRefused(
                    () -> Events.load(writer, LAYOUT, Correction.NONE, 2, 2, "abc"), VALUE_DOES_NOT_FIT, "block 2");
        }

        assertThat(site.query("SELECT * FROM $data.EVENTS")).containsExactly("éé|mine|1");
    }

    @Test
    void theBlocksOfATableWithoutThemAreRefusedForGood() {
        site.execute("CREATE SCHEMA $data");
        site.execute("CREATE TABLE $data.EVENTS (FORK VARCHAR, \"_block_num\" NUMBER)");
        assertRefused(() -> site.table(TABLE).blocks(LAYOUT.policy()), SCHEMA_MISMATCH, "no column _block_num");
    }

    @Test
    void theNextLoadStagesItsFilesWhileOneCommitsAndTheStageEndsEmpty() {
        TargetTable table = site.destination(site.settings(), 1).table(Site.target(TABLE));
        CompletableFuture<Void> copying = new CompletableFuture<>();
        CompletableFuture<Void> staged = new CompletableFuture<>();
        snowflake.decideFates(request -> {
            if (request.sql().startsWith("COPY") && copying.complete(null)) {
                staged.join();
            }
            return Fate.RUNS;
        });

        try (Writer writer = table.claim(LAYOUT);
                Load first = writer.begin(Correction.NONE);
                Load second = writer.tryBeginNext().orElseThrow()) {
            Events.write(first, LAYOUT, 1, 2, "a");
            first.finish();
            var commit = CompletableFuture.supplyAsync(() -> first.commit(Events.ledger(2, "a"), List.of()));
            copying.join();
            for (long block = 3; block <= 5; block++) {
                Events.write(second, LAYOUT, block, block, "a");
            }
            second.finish();
            assertThat(snowflake.stagedFiles()).hasSize(4);
            staged.complete(null);
            commit.join().rowsRetiredOrThrow();
            second.commit(Events.ledger(5, "a"), List.of()).rowsRetiredOrThrow();
        }

        assertThat(Events.stored(site, TABLE)).isEqualTo(rows(1, 5, "a"));
        assertThat(snowflake.stagedFiles()).isEmpty();
    }

    @Test
    void aStagedFileThatVanishedFailsTheLoad() throws IOException {
        try (Writer writer = site.destination(site.settings(), 1)
                        .table(Site.target(TABLE))
                        .claim(LAYOUT);
                Load load = writer.begin(Correction.NONE)) {
            Events.write(load, LAYOUT, 1, 1, "a");
            Events.write(load, LAYOUT, 2, 2, "a");
            load.finish();
            Files.delete(snowflake.stagedFiles().getFirst());

            assertThat(load.commit(Events.ledger(2, "a"), List.of()))
                    .isInstanceOfSatisfying(
                            Outcome.Rejected.class,
                            rejected -> assertThat(rejected.cause().code().isRetryable())
                                    .isTrue());
        }
        assertThat(Events.stored(site, TABLE)).isEmpty();
    }

    @Test
    void aLockOnTheSharedStateHoldsUpNoLoad() {
        SnowflakeSession user = site.session();
        try (Writer writer = site.table(TABLE).claim(LAYOUT)) {
            user.update(site.sql("DELETE FROM $state.AMP_EXPORT_STATE WHERE TARGET_TABLE = 'OTHER'"));
            for (long block = 1; block <= 3; block++) {
                Events.load(writer, block, block).rowsRetiredOrThrow();
            }
            assertThat(site.query("SELECT BLOCK_NUMBER FROM $state.AMP_EXPORT_STATE"))
                    .containsExactly("1");
            user.commit();
        }
        site.table(TABLE).claim(LAYOUT).close();

        assertThat(site.query("SELECT BLOCK_NUMBER FROM $state.AMP_EXPORT_STATE"))
                .containsExactly("3");
    }

    @Test
    void stateOfALaterReleaseIsLeftAlone() {
        export(Site.target(TABLE), LAYOUT, 1, "a");
        site.execute("UPDATE $data._BLOCKFERRY_FENCE_EVENTS SET FORMAT_VERSION = 99");

        assertRefused(() -> site.table(TABLE).claim(LAYOUT), DESTINATION_STATE_FOREIGN, "later release");
    }

    @Test
    void aRehearsalGivesTheDdlThatTheClaimThenRuns() {
        Layout layout = Events.layout(ReorgPolicy.SOFT_DELETE, FORK);
        TargetTable table = site.table(TABLE);

        List<String> ddl = table.rehearse(layout).statements();
        assertThat(sent()).allMatch(sql -> sql.startsWith("SHOW"));
        table.claim(layout).close();

        assertThat(sent().filter(sql -> sql.startsWith("CREATE"))).containsExactlyElementsOf(ddl);
        assertThat(table.rehearse(layout)).isEqualTo(Ddl.NONE);
    }

    private void assertMiddleRowRefused(ArrowType type, Consumer<FieldVector> damage, String reason) {
        Layout layout = Events.layout(ReorgPolicy.REPLACE, Field.nullable("payload", type));
        TargetTable table = site.table(type.getTypeID().name());
        try (Writer writer = table.claim(layout);
                Load load = writer.begin(Correction.NONE)) {
            Events.batch(layout.schema(), 7, 3, batch -> {
                damage.accept(batch.getVector(1));
                batch.setRowCount(3);
                assertRefused(() -> load.write(batch), VALUE_DOES_NOT_FIT, "block 8", "\"payload\"", reason);
            });
            assertThat(load.commit(Events.ledger(9, "a"), List.of())).isInstanceOf(Outcome.Rejected.class);
        }
        assertThat(table.ledger()).isEmpty();
    }

    @Test
    void aRowAccessPolicyThatHidesRowsStopsAReorgAndARepair() {
        Layout layout = Events.LAYOUT;
        export(Site.target(Events.TABLE), layout, 5, "a");
        TargetTable table = site.table(Events.TABLE);
        site.execute("ALTER TABLE $data.EVENTS ADD ROW ACCESS POLICY FEW ON (_BLOCK_NUM)");
        try (Writer writer = table.claim(layout)) {
            Events.load(writer, layout, new Correction.Reorg(5, 1), 5, 5, "b").rowsRetiredOrThrow();
            snowflake.misread(sql ->
                    sql.matches("SELECT COUNT\\(\\*\\) FROM \\S+\\.\"EVENTS\"") ? sql + " WHERE _BLOCK_NUM <> 4" : sql);
            assertRefused(
                    () -> Events.load(writer, layout, new Correction.Reorg(4, 2), 4, 5, "c")
                            .rowsRetiredOrThrow(),
                    DestinationError.DESTINATION_BLOCKED,
                    "row access policy");
        }
        assertRefused(() -> table.rows(layout), DestinationError.DESTINATION_BLOCKED, "row access policy");
        assertRefused(() -> table.reset("first", () -> {}), DestinationError.DESTINATION_BLOCKED, "row access policy");
    }
}
