package dev.blockferry.engine.transition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.destination.Destination;
import dev.blockferry.destination.DestinationError;
import dev.blockferry.destination.DestinationFixture;
import dev.blockferry.destination.DestinationScenario;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.destination.TableDesign;
import dev.blockferry.engine.Confirmations;
import dev.blockferry.engine.Engine;
import dev.blockferry.engine.EngineSettings;
import dev.blockferry.engine.ExportContext;
import dev.blockferry.engine.ExportError;
import dev.blockferry.engine.ExportSpec;
import dev.blockferry.engine.Retention;
import dev.blockferry.engine.Retries;
import dev.blockferry.engine.Step;
import dev.blockferry.engine.transition.Transition.OnVersionChange;
import dev.blockferry.engine.verify.Operation;
import dev.blockferry.engine.verify.Report;
import dev.blockferry.engine.verify.Scope;
import dev.blockferry.error.Fault;
import dev.blockferry.simulation.FaultyTable;
import dev.blockferry.source.SourceTable;
import dev.blockferry.source.files.DuckFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plain Parquet files whose columns change under an export, on every destination. */
public abstract class ColumnChangeContract extends DestinationScenario<DestinationFixture> {
    protected ReorgPolicy policy = ReorgPolicy.REPLACE;
    protected TableDesign design = TableDesign.PLAIN;
    private List<String> chosen = List.of();
    private String version = "one";
    private DuckFolder folder;
    private Engine engine;

    /** Whether a column with values can take another scale, or another kind of type that holds them. */
    protected abstract boolean rewritesColumns();

    @BeforeEach
    final void openSource(@TempDir Path root) throws Exception {
        folder = new DuckFolder(root);
        engine = new Engine(new EngineSettings(100, 0, 1L << 30), Instant::now);
    }

    @AfterEach
    final void closeSource() throws Exception {
        engine.close();
        folder.close();
    }

    @Test
    void aRunningExportWidensItsColumns() throws Exception {
        policy = ReorgPolicy.SOFT_DELETE;
        write(0, """
                -range::INT AS a, 4294967295::UINTEGER AS b, (range / 4)::DECIMAL(9,2) AS c,
                epoch_ms(range)::TIMESTAMP_MS AS d, [range::SMALLINT, NULL] AS e, {'p': 1::INT, 'q': 'x'} AS f,
                MAP {'k': range::INT} AS g, NULL::INT AS h, []::INT[] AS i, range::FLOAT AS j, NULL::INT AS k,
                []::INT[] AS l, [{'t': DATE '2024-01-01', 'n': range::INT}] AS m""");
        try (SourceTable source = folder.open("events");
                ManagedExport export = start(source, OnVersionChange.CONTINUE)) {
            follow(export, 9);
            write(10, """
                    range << 40 AS a, 18446744073709551615::UBIGINT AS b, 1e20::DECIMAL(30,2) AS c,
                    make_timestamp(range) AS d, [range << 40] AS e, {'q': 'y', 'p': range << 40} AS f,
                    MAP {'k': range << 40} AS g, 'text' AS h, ['text'] AS i, 0.1::DOUBLE AS j, {'p': 1} AS k,
                    [{'p': 1}] AS l, [{'t': DATE '2024-01-02', 'n': range << 40}] AS m, 'new' AS n""");
            follow(export, 19);
        }
        assertThat(warehouse.query("SELECT a, b, h FROM %s WHERE _block_num IN (9, 10) ORDER BY _block_num"
                        .formatted(warehouse.table("events_live"))))
                .containsExactly("-9|4294967295|null", "10995116277760|18446744073709551615|text");
        assertThat(table.reorgs(0)).isEmpty();
        assertEqual();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                    (range / 2)::DECIMAL(9,1) | 0.001::DECIMAL(9,3) | true
                    range::BIGINT             | 0.5::DOUBLE         | true
                    uuid()                    | 'longer than sixteen bytes'::BLOB | true
                    {'p': 1}                  | {'p': 1, 'q': 2}    | false
                    [{'p': 1.5::FLOAT}]       | [{'p': 0.1::DOUBLE}] | false
                    """)
    void whatCannotBeWidenedInPlaceIsRefusedUntouchedAndRebuilt(String before, String after, boolean byRewriting)
            throws Exception {
        write(0, before + " AS x");
        run(OnVersionChange.REFUSE, 9);
        write(10, after + " AS x");
        assertThat(refusal(OnVersionChange.REFUSE).message()).contains("on_version_change");
        if (byRewriting && rewritesColumns()) {
            run(OnVersionChange.CONTINUE, 19);
        } else {
            var ledger = table.ledger();
            Fault refusal = refusal(OnVersionChange.CONTINUE);
            assertThat(refusal.code()).isEqualTo(DestinationError.SCHEMA_MISMATCH);
            assertThat(refusal.message()).contains("\"x\"", "Set on_version_change to rebuild");
            assertThat(table.ledger()).isEqualTo(ledger);
            run(OnVersionChange.REBUILD, 19);
        }
        assertEqual();
    }

    @ParameterizedTest
    @CsvSource({"CONTINUE", "REBUILD"})
    void aSecondChangeMayComeBeforeTheExportHasGoneOn(OnVersionChange mode) throws Exception {
        write(0, "1::SMALLINT AS x");
        try (SourceTable source = folder.open("events");
                ManagedExport export = start(source, mode)) {
            follow(export, 9);
            write(10, "1::INT AS x");
            for (boolean prepared : List.of(false, true)) {
                while (export.isPrepared() != prepared) {
                    assertThat(export.step()).isNotInstanceOf(Step.Failed.class);
                }
            }
            write(20, "1::BIGINT AS x");
            follow(export, 29);
        }
        assertEqual();
    }

    @Test
    void aValueThatOnlyTheTableStillHasIsNeverRounded() throws Exception {
        Path oldest = write(0, "9007199254740993 AS x");
        write(10, "range AS x");
        run(OnVersionChange.REFUSE, 19);
        Files.delete(oldest);
        write(20, "0.5::DOUBLE AS x");
        assertThat(refusal(OnVersionChange.CONTINUE).message()).contains("\"x\"", "rebuild");
        assertThat(warehouse.query("SELECT max(x) FROM " + warehouse.table("events")))
                .containsExactly("9007199254740993");
    }

    @ParameterizedTest
    @CsvSource({"range + 1, differ", "range << 40, the old type did not hold"})
    void otherValuesInAWiderTypeAreNoWidening(String value, String finding) throws Exception {
        write(0, "range::INT AS x");
        run(OnVersionChange.REFUSE, 9);
        write(0, value + " AS x");
        assertThat(refusal(OnVersionChange.CONTINUE).message()).contains(finding, "rebuild");
    }

    @Test
    void aColumnThatIsNotChosenMayBecomeAnything() throws Exception {
        chosen = List.of("kept");
        write(0, "1 AS x, 1 AS kept");
        run(OnVersionChange.REFUSE, 9);
        write(10, "'text' AS x, 1 AS kept, 2 AS y");
        run(OnVersionChange.REFUSE, 19);
        assertEqual();
    }

    @Test
    void aVersionOfOtherFilesWithTheSameRowsContinues() throws Exception {
        List<Path> old = List.of(write(0, "1 AS x"), write(10, "1 AS x"));
        run(OnVersionChange.REFUSE, 19);
        for (Path file : old) {
            Files.delete(file);
        }
        folder.copy("SELECT range AS block_number, 1::BIGINT AS x FROM range(30)", "events/all.parquet", "");
        version = "two";
        run(OnVersionChange.CONTINUE, 29);
        assertEqual();
    }

    @ParameterizedTest
    @CsvSource({"one", "two"})
    void aLateFileDeepInTheTableIsNotForgottenOverAChangeOfColumns(String nextVersion) throws Exception {
        write(0, "1 AS x");
        write(20, "1 AS x");
        write(30, "1 AS x");
        run(OnVersionChange.REFUSE, 39);
        write(10, "1 AS x");
        write(40, "1 AS x, 2 AS y");
        version = nextVersion;
        assertThat(refusal(OnVersionChange.CONTINUE).code()).isEqualTo(ExportError.SOURCE_HISTORY_EXTENDED);

        try (SourceTable source = folder.open("events");
                ManagedExport export = start(source, OnVersionChange.REFUSE)) {
            assertThat(settle(Operation.repair(engine, export.context(), Scope.WHOLE, Optional.empty())::step))
                    .isInstanceOf(Step.Completed.class);
        }
        run(OnVersionChange.CONTINUE, 49);
        assertEqual();
    }

    @Test
    void continuingGoesOnWhenTheOldestFilesTakeColumnsAndWidthWithThem() throws Exception {
        Path oldest = write(0, "'legacy' AS z, range << 40 AS x, 1 AS y");
        write(10, "1 AS y, range::INT AS x");
        run(OnVersionChange.REFUSE, 19);
        Files.delete(oldest);
        write(20, "1 AS y, range::INT AS x");
        run(OnVersionChange.CONTINUE, 29);
        assertThat(warehouse.query("SELECT count(*), count(z), max(x) FROM " + warehouse.table("events")))
                .containsExactly("30|10|" + (9L << 40));
    }

    @Test
    void neitherPruningNorMergingChangesTheColumnsOfATable() throws Exception {
        Path oldest = write(0, """
                'legacy' AS z, range << 40 AS x, {'p': 1::BIGINT, 'q': 'a'} AS s, [1::BIGINT] AS l, MAP {'k': 1::BIGINT} AS m,
                make_timestamp(range) AS t, 1::DECIMAL(30,2) AS d, [{'n': 1}] AS gone, 1 AS y""");
        String narrow =
                "1 AS y, 1::DECIMAL(9,2) AS d, epoch_ms(range)::TIMESTAMP_MS AS t, MAP {'k': 1} AS m, [1] AS l, {'p': 1} AS s, range::INT AS x";
        Path next = write(10, narrow);
        run(OnVersionChange.REFUSE, 19);
        Files.delete(oldest);
        folder.copy(
                "SELECT %s, range AS block_number FROM range(10, 30)".formatted(narrow), "events/merged.parquet", "");
        Files.delete(next);
        run(OnVersionChange.REFUSE, 29);
        assertThat(warehouse.query("SELECT count(*), count(z), max(x) FROM " + warehouse.table("events")))
                .containsExactly("30|10|" + (9L << 40));
        assertThat(table.reorgs(0)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"REPLACE, one, COMMIT_LOST", "SOFT_DELETE, two, REPLY_LOST", "APPEND, two, WRITE"})
    void aRepairFillsANewColumnPieceByPieceAndOutlivesACrash(
            ReorgPolicy chosenPolicy, String nextVersion, FaultyTable.Point crash) throws Exception {
        policy = chosenPolicy;
        addColumn(100, nextVersion);

        assertThat(repairWithACrash(100, 1_500, crash)).hasSizeBetween(4, 20).allMatch(blocks -> blocks <= 25);
    }

    @Test
    void aBlockThatAPrunedFileSharedGetsItsNewColumnAndNoSecondCopies() throws Exception {
        String rows = "SELECT range // 4 AS block_number, range AS x%s FROM range(%d, %d)";
        Path pruned = folder.copy(rows.formatted("", 0, 22), "events/a.parquet", "");
        folder.copy(rows.formatted("", 22, 80), "events/b.parquet", "");
        run(OnVersionChange.REFUSE, 19);
        Files.delete(pruned);
        folder.copy(rows.formatted("", 80, 84), "events/c.parquet", "");
        run(OnVersionChange.REFUSE, 20);
        folder.copy(rows.formatted(", nullif(range, 23) AS y", 22, 80), "events/b.parquet", "");
        folder.copy(rows.formatted(", range AS y", 84, 88), "events/d.parquet", "");
        run(OnVersionChange.CONTINUE, 21);

        try (SourceTable source = folder.open("events");
                ManagedExport export = start(source, OnVersionChange.REFUSE)) {
            settle(Operation.repair(engine, export.context(), Scope.WHOLE, Optional.empty())::step);
        }

        assertThat(warehouse.query(
                        "SELECT x, y FROM %s WHERE _block_num = 5 ORDER BY x".formatted(warehouse.table("events"))))
                .containsExactly("20|null", "21|null", "22|22", "23|null");
    }

    /** Exports so many blocks of three rows, and continues with a source that has a column {@code y} in all of them. */
    protected void addColumn(long blocks, String nextVersion) throws Exception {
        String rows = "SELECT range // 3 AS block_number, range AS x%s FROM range(%d)";
        Path old = folder.copy(rows.formatted("", 3 * blocks), "events/old.parquet", "");
        run(OnVersionChange.REFUSE, blocks - 1);
        Files.delete(old);
        folder.copy(rows.formatted(", -range AS y", 3 * blocks + 3), "events/new.parquet", "");
        version = nextVersion;
        run(OnVersionChange.CONTINUE, blocks);
    }

    /**
     * The second load fails, and another repair goes on from the last report. Readers see each row once throughout.
     *
     * @return how many blocks each step filled in, if any
     */
    protected List<Long> repairWithACrash(long blocks, long pieceBytes, FaultyTable.Point crash) {
        List<Long> steps = new ArrayList<>();
        var crashed = new AtomicBoolean();
        try (SourceTable source = folder.open("events");
                ManagedExport export = start(source, OnVersionChange.REFUSE)) {
            var context = new ExportContext(
                    export.context().spec(),
                    source,
                    new FaultyTable(
                            table,
                            point -> point == crash && steps.size() == 1 && !crashed.getAndSet(true),
                            _ -> {},
                            Runnable::run),
                    new Destination.Traits(false, Duration.ZERO, pieceBytes),
                    () -> true);
            Operation repair = Operation.repair(engine, context, Scope.WHOLE, Optional.empty());
            long filled = 3;
            for (Step step = null; !(step instanceof Step.Completed); ) {
                step = engine.retries().attempt(repair::step);
                assertThat(step).isNotInstanceOf(Step.Failed.class);
                if (step instanceof Step.Retry) {
                    repair = Operation.repair(engine, context, Scope.WHOLE, repair.report());
                }
                String[] counts = warehouse
                        .query("SELECT count(*), count(y) FROM " + warehouse.table("events"))
                        .getFirst()
                        .split("\\|");
                assertThat(Long.parseLong(counts[0])).isEqualTo(3 * blocks + 3);
                if (Long.parseLong(counts[1]) > filled) {
                    steps.add((Long.parseLong(counts[1]) - filled) / 3);
                    filled = Long.parseLong(counts[1]);
                }
            }
        }
        assertThat(crashed).isTrue();
        assertThat(steps.stream().mapToLong(Long::longValue).sum()).isEqualTo(blocks);
        assertEqual();
        return steps;
    }

    /** Ten blocks. */
    protected Path write(long first, String columns) throws Exception {
        return folder.copy(
                "SELECT range AS block_number, %s FROM range(%d, %d)".formatted(columns, first, first + 10),
                "events/" + first + ".parquet",
                "");
    }

    protected void run(OnVersionChange mode, long position) {
        try (SourceTable source = folder.open("events");
                ManagedExport export = start(source, mode)) {
            follow(export, position);
        }
    }

    protected Fault refusal(OnVersionChange mode) {
        try (SourceTable source = folder.open("events");
                ManagedExport export = start(source, mode)) {
            Step step = settle(export::step);
            assertThat(step).isInstanceOf(Step.Failed.class);
            return ((Step.Failed) step).cause();
        }
    }

    protected void assertEqual() {
        try (SourceTable source = folder.open("events");
                ManagedExport export = start(source, OnVersionChange.REFUSE)) {
            Operation verify = Operation.verify(engine, export.context(), Scope.WHOLE, () -> false, Optional.empty());
            assertThat(settle(verify::step)).isInstanceOf(Step.Completed.class);
            Report report = verify.report().orElseThrow();
            assertThat(report.verdict()).as(report.toString()).isEqualTo(Report.Verdict.EQUAL);
        }
    }

    private ManagedExport start(SourceTable source, OnVersionChange mode) {
        ExportSpec spec = new ExportSpec(
                version,
                chosen,
                List.of("events"),
                policy,
                new ExportSpec.Bounds(OptionalLong.empty(), OptionalLong.empty(), Confirmations.NONE, 5),
                new ExportSpec.Pace(Duration.ZERO, Duration.ZERO, 1, 0));
        return new ManagedExport(
                engine,
                spec.with(design, Retention.FOREVER),
                source,
                destination,
                EVENTS,
                new Transition(mode, OptionalLong.empty(), false),
                () -> true);
    }

    /** Waits for the listing to show the newest file. */
    private void follow(ManagedExport export, long position) {
        Instant deadline = Instant.now().plusSeconds(60);
        while (export.status()
                .recorded()
                .filter(ledger -> ledger.position().block() == position)
                .isEmpty()) {
            assertThat(settle(export::step)).isNotInstanceOf(Step.Failed.class);
            assertThat(Instant.now()).as(export.status().toString()).isBefore(deadline);
        }
    }

    private Step settle(Supplier<Step> steps) {
        Retries retries = engine.retries();
        return Stream.generate(() -> retries.attempt(steps))
                .filter(step -> !(step instanceof Step.Continue))
                .findFirst()
                .orElseThrow();
    }
}
