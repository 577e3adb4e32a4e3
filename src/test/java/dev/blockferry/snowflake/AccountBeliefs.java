package dev.blockferry.snowflake;

import static dev.blockferry.snowflake.Batches.LAYOUT;
import static dev.blockferry.snowflake.Batches.TABLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.blockferry.destination.BlockDigest;
import dev.blockferry.destination.Correction;
import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Load;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.destination.StoredRows;
import dev.blockferry.destination.TargetTable;
import dev.blockferry.destination.Writer;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.BlockRange;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeNanoVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the protocol believes of Snowflake. The double is held to it, and a real account can confirm it. */
@Tag("snowflake")
abstract class AccountBeliefs {
    private static final Fence.Owner OWNER = new Fence.Owner(Site.DATASET, TABLE, "STATE");
    private static final ArrowType UINT64 = new ArrowType.Int(64, false);

    private Site site;
    private TableNames names;

    abstract TestAccount account();

    @BeforeEach
    void createTable() {
        site = new Site(account().waiting(Duration.ofMinutes(2)));
        names = TableNames.of(site.settings(), TABLE);
        site.table(TABLE).claim(LAYOUT).close();
    }

    @AfterEach
    void dropSchemas() {
        if (site != null) {
            site.close();
        }
    }

    @Test
    void copyRollsBackEvenAsTheFirstStatementOfATransaction() {
        withStagedFile(files -> {
            Session session = site.session();
            files.copyInto(session, names.table());
            assertThat(Survey.countRows(session, names.table())).isEqualTo(3);
            session.rollback();
        });

        assertThat(Batches.stored(site, TABLE)).isEmpty();
    }

    @Test
    void aCopyThatIsRepeatedInOneTransactionLoadsNothing() {
        withStagedFile(files -> {
            Session session = site.session();
            files.copyInto(session, names.table());

            assertThatThrownBy(() -> files.copyInto(session, names.table())).hasMessageContaining("0 of the 3 rows");
        });
    }

    @Test
    void updatesOfTheFenceWaitForEachOtherAndLoseNoCommit() {
        Fence first = new Fence(site.session(), names.fence());
        Session older = site.session();
        Fence.Row locked = first.seize();
        CompletableFuture<Fence.Row> second = CompletableFuture.supplyAsync(
                new Fence(older, names.fence())::seize, Executors.newVirtualThreadPerTaskExecutor());

        assertThat(catchThrowable(() -> second.get(1, java.util.concurrent.TimeUnit.SECONDS)))
                .isInstanceOf(java.util.concurrent.TimeoutException.class);
        Fence.Row next = locked.recording(Batches.ledger(9, "a"), false);
        first.write(locked, next);
        first.commit();

        assertThat(second.join()).isEqualTo(next);
        older.rollback();
    }

    @Test
    void racingCreationsOfAFenceLeaveOneRow() {
        ObjectName fence = names.sibling("RACED").fence();
        List<Session> rivals = Stream.generate(site::session).limit(4).toList();

        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            rivals.stream()
                    .map(rival -> CompletableFuture.runAsync(() -> rival.define(Fence.create(fence, OWNER)), threads))
                    .toList()
                    .forEach(CompletableFuture::join);
        }

        assertThat(site.query("SELECT COUNT(*) FROM " + fence.sql())).containsExactly("1");
    }

    @Test
    void anAbortedTransactionCannotCommitWhateverItsStatementsReturn() {
        Session victim = site.session();
        Fence fence = new Fence(victim, names.fence());
        Fence.Row locked = fence.seize();
        Site impatient = new Site(account());
        try (impatient) {
            Session successor = impatient.session();
            assertThat(new Fence(successor, names.fence()).seize()).isEqualTo(locked);
            successor.rollback();
        }

        withStagedFile(files -> assertThatThrownBy(() -> {
                    files.copyInto(victim, names.table());
                    fence.write(locked, locked.recording(Batches.ledger(3, "a"), true));
                    fence.commit();
                })
                .isInstanceOf(BlockferryException.class));
        victim.close();

        assertThat(Batches.stored(site, TABLE)).isEmpty();
        assertThat(new Fence(site.session(), names.fence()).read()).isEqualTo(locked);
    }

    @Test
    void theChecksumFunctionIsTheOneThatVerifyAssumes() {
        assertThat(site.query("SELECT MD5_NUMBER_LOWER64('Snowflake')")).containsExactly("9203306159527282910");
    }

    @Test
    void nullEmptyAndMarkerLikeValuesStayDistinct() {
        List<String> texts = List.of("", "\\N", "NULL", "a\nb", "'\"\\", " é😀 ", "a\0b");
        Layout layout = layout(
                Field.nullable("text", ArrowType.Utf8.INSTANCE),
                Field.nullable("bytes", ArrowType.Binary.INSTANCE),
                nested("list", ArrowType.List.INSTANCE, Field.nullable("item", new ArrowType.Int(64, true))));

        roundTrip(layout, texts.size() + 1, batch -> {
            for (int row = 0; row < texts.size(); row++) {
                ((VarCharVector) batch.getVector(1)).setSafe(row, texts.get(row).getBytes(UTF_8));
            }
            ((VarBinaryVector) batch.getVector(2)).setSafe(0, new byte[0]);
            ((VarBinaryVector) batch.getVector(2)).setSafe(1, new byte[] {(byte) 0xff, 0});
            ListVector list = (ListVector) batch.getVector(3);
            list.startNewValue(0);
            list.endValue(0, 0);
            list.startNewValue(1);
            ((BigIntVector) list.getDataVector()).setSafe(1, Long.MIN_VALUE);
            list.endValue(1, 2);
        });

        assertThat(column("TEXT")).startsWith(texts.toArray(String[]::new)).endsWith("null");
        assertThat(column("HEX_ENCODE(BYTES)")).startsWith("", "FF00", "null");
        assertThat(column("TO_JSON(LIST)")).startsWith("[]", "[null,-9223372036854775808]", "null");
    }

    @Test
    void everyDigitSurvives() {
        BigInteger word = BigInteger.TWO.pow(256).subtract(BigInteger.ONE);
        BigDecimal wide = new BigDecimal(BigInteger.TEN.pow(75));
        Field wideField = Field.nullable("wide", new ArrowType.Decimal(76, 0, 256));
        Layout layout = layout(
                Field.nullable("unsigned", UINT64),
                Field.nullable("word", ArrowType.Utf8.INSTANCE),
                wideField,
                Field.nullable("fraction", new ArrowType.Decimal(38, 18, 128)),
                nested("inner_values", ArrowType.Struct.INSTANCE, wideField, Field.nullable("u", UINT64)));

        roundTrip(layout, 1, batch -> {
            ((UInt8Vector) batch.getVector(1)).setSafe(0, -1L);
            ((VarCharVector) batch.getVector(2)).setSafe(0, word.toString().getBytes(UTF_8));
            ((Decimal256Vector) batch.getVector(3)).setSafe(0, wide.negate());
            ((DecimalVector) batch.getVector(4)).setSafe(0, new BigDecimal("-0.000000000000000010"));
            StructVector struct = (StructVector) batch.getVector(5);
            struct.setIndexDefined(0);
            ((Decimal256Vector) struct.getChild("wide")).setSafe(0, wide);
            ((UInt8Vector) struct.getChild("u")).setSafe(0, -1L);
        });

        assertThat(column("TO_VARCHAR(UNSIGNED)")).containsExactly("18446744073709551615");
        assertThat(column("WORD")).containsExactly(word.toString());
        assertThat(column("WIDE")).containsExactly("-" + wide);
        assertThat(column("TO_VARCHAR(FRACTION)")).containsExactly("-0.000000000000000010");
        assertThat(column("TO_JSON(INNER_VALUES)").getFirst()).contains("\"u\":18446744073709551615", '"' + wide.toString());
    }

    @Test
    void timesKeepTheirNanoseconds() {
        Layout layout = layout(
                Field.nullable("zoned", new ArrowType.Timestamp(TimeUnit.NANOSECOND, "+00:00")),
                Field.nullable("wall", new ArrowType.Timestamp(TimeUnit.SECOND, null)),
                Field.nullable("on_day", new ArrowType.Date(DateUnit.DAY)),
                Field.nullable("at_time", new ArrowType.Time(TimeUnit.NANOSECOND, 64)));

        roundTrip(layout, 2, batch -> {
            ((TimeStampVector) batch.getVector(1)).setSafe(0, 1_700_000_000_123_456_789L);
            ((TimeStampVector) batch.getVector(1)).setSafe(1, -1);
            ((TimeStampVector) batch.getVector(2)).setSafe(0, 253_402_300_799L);
            ((DateDayVector) batch.getVector(3)).setSafe(0, -1);
            ((TimeNanoVector) batch.getVector(4)).setSafe(0, 86_399_999_999_999L);
        });

        assertThat(column("DATE_PART(EPOCH_NANOSECOND, ZONED)")).containsExactly("1700000000123456789", "-1");
        assertThat(column("DATE_PART(EPOCH_NANOSECOND, WALL)")).containsExactly("253402300799000000000", "null");
        assertThat(column("TO_VARCHAR(ON_DAY, 'YYYY-MM-DD')")).containsExactly("1969-12-31", "null");
        assertThat(column("TO_VARCHAR(AT_TIME, 'HH24:MI:SS.FF9')")).containsExactly("23:59:59.999999999", "null");
    }

    @Test
    void floatsAreComparedToTheLastBit() {
        double[] values = {
            0.1, Math.nextUp(0.1), Math.nextDown(1024d), 1024, -1e-300, Double.MAX_VALUE, Double.MIN_VALUE, 0,
            Double.NaN, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY
        };
        Layout layout = layout(Field.nullable("real", new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE)));

        roundTrip(layout, values.length, batch -> {
            for (int row = 0; row < values.length; row++) {
                ((Float8Vector) batch.getVector(1)).setSafe(row, values[row]);
            }
        });

        assertThat(site.query("SELECT COUNT(DISTINCT \"REAL\") FROM $data.TYPED")).containsExactly("11");
    }

    /** Loads a batch, and requires the warehouse's fingerprints to be those of the batch. */
    private void roundTrip(Layout layout, int rows, Consumer<VectorSchemaRoot> fill) {
        TargetTable table = site.table("typed");
        Batches.batch(layout.schema(), 0, rows, batch -> {
            fill.accept(batch);
            batch.setRowCount(rows);
            try (Writer writer = table.claim(layout);
                    Load load = writer.begin(Correction.NONE)) {
                load.write(batch);
                load.finish();
                load.commit(Batches.ledger(rows, "a"), List.of()).rowsRetiredOrThrow();
            }
            StoredRows stored = table.rows(layout);
            long[] fingerprints = new long[rows];
            stored.fingerprints(batch, fingerprints);
            List<BlockDigest> expected = new ArrayList<>();
            for (int row = 0; row < rows; row++) {
                expected.add(new BlockDigest(row, 1, fingerprints[row]));
            }
            assertThat(stored.summarize(new BlockRange(0, rows))).isEqualTo(expected);
        });
    }

    private List<String> column(String expression) {
        return site.query("SELECT " + expression + " FROM $data.TYPED ORDER BY _BLOCK_NUM");
    }

    private void withStagedFile(Consumer<StagedFiles> use) {
        var stored = Catalog.columns(site.session(), names.table());
        List<StagedColumn> columns = new ArrayList<>();
        for (Column column : Shape.of(names, LAYOUT).columns()) {
            columns.add(new StagedColumn(column, columns.size(), stored.get(column.name())));
        }
        try (Sessions sessions = new Sessions(new Connector(site.settings(), site.account.port()), 1, false);
                StagedFiles files = new StagedFiles(new Stage(sessions, "user", names), 0, columns, 1)) {
            Batches.batch(LAYOUT.schema(), 1, 3, batch -> {
                batch.setRowCount(3);
                FieldVector any = batch.getVector(0);
                files.write(batch, any.getAllocator());
            });
            use.accept(files);
        }
    }

    private static Layout layout(Field... columns) {
        return Batches.layout(ReorgPolicy.REPLACE, columns);
    }

    private static Field nested(String name, ArrowType type, Field... children) {
        return new Field(name, FieldType.nullable(type), List.of(children));
    }
}
