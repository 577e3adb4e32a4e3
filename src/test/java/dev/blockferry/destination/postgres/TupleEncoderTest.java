package dev.blockferry.destination.postgres;

import static dev.blockferry.destination.Batches.field;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.destination.Batches;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TupleEncoderTest {
    private static final List<Long> NUMBERS = List.of(0L, 1_000L, 1_001L, 20_000_000L, Long.MAX_VALUE, -1L);
    private static final ArrowType TIME = new ArrowType.Timestamp(TimeUnit.NANOSECOND, "UTC");

    private final Random random = new Random(1);
    private final List<Kind> kinds = Stream.concat(
                    Stream.of(
                            new Kind(name -> field(name, Batches.BYTES), () -> bytes(random.nextInt(50))),
                            new Kind(name -> field(name, Batches.BYTES), () -> bytes(random.nextInt(600))),
                            new Kind(name -> field(name, Batches.TEXT), this::text),
                            new Kind(name -> field(name, ArrowType.Null.INSTANCE), () -> null),
                            new Kind(name -> field(name, ArrowType.Bool.INSTANCE), random::nextBoolean),
                            new Kind(name -> field(name, new ArrowType.Int(32, false)), random::nextInt),
                            new Kind(name -> field(name, Batches.UINT64), this::number),
                            new Kind(name -> field(name, TIME), this::number),
                            new Kind(name -> Batches.list(name, field("item", TIME)), () -> List.of(number())),
                            new Kind(name -> Batches.struct(name, field("a", Batches.TEXT)), () -> List.of(text()))),
                    Stream.of(7, 8, 15, 16, 17, 20, 32, 33)
                            .map(width -> new Kind(
                                    name -> field(name, new ArrowType.FixedSizeBinary(width)), () -> bytes(width))))
            .toList();

    private record Kind(Function<String, Field> field, Supplier<Object> value) {}

    @ParameterizedTest
    @CsvSource({"18, 0, 0", "18, 1, 0", "18, 700, 0", "18, 700, 3", "18, 700, 10", "2, 700, 3", "1599, 20, 3"})
    void columnByColumnGivesTheSameBytesAndLossesAsRowByRow(int width, int count, int nullsInTen) {
        Schema schema = Batches.schema(IntStream.range(0, width)
                .mapToObj(column -> kind(column).field().apply("c" + column))
                .toArray(Field[]::new));
        List<List<Object>> rows = new ArrayList<>();
        for (long row = 0; row < count; row++) {
            List<Object> values = new ArrayList<>(List.of(row / 9));
            for (int column = 0; column < width; column++) {
                boolean repeats = row > 0 && random.nextBoolean();
                Object value = repeats
                        ? rows.getLast().get(column + 1)
                        : kind(column).value().get();
                values.add(random.nextInt(10) < nullsInTen ? null : value);
            }
            rows.add(values);
        }

        try (Batches batches = new Batches()) {
            var whole = batches.of(schema, rows);
            assertSameAsRowByRow(whole);
            if (count > 3) {
                try (var slice = whole.slice(3, count - 4)) {
                    assertSameAsRowByRow(slice);
                }
            }
        }
    }

    private static void assertSameAsRowByRow(VectorSchemaRoot batch) {
        List<PostgresColumn> columns = columns(batch.getSchema());
        var encoder = new RowEncoder(columns, batch);
        var expected = new CopyBuffer();
        for (int row = 0; row < batch.getRowCount(); row++) {
            expected.putShort(columns.size());
            assertThat(encoder.tryWrite(row, expected)).isTrue();
        }
        var scratch = new CopyBuffer(1);
        var tuples = new TupleEncoder(columns, batch, scratch);
        var written = new CopyBuffer(1);
        for (int from = 0; from < batch.getRowCount(); from = tuples.endOfRun(from)) {
            assertThat(tuples.tryWrite(from, tuples.endOfRun(from), written)).isTrue();
        }

        assertThat(Arrays.copyOf(written.array(), written.size()))
                .isEqualTo(Arrays.copyOf(expected.array(), expected.size()));
        assertThat(scratch.losses()).isEqualTo(expected.losses());
    }

    @Test
    void aRunThatIsTooLargeLeavesNoBytesAndNoLosses() {
        Schema schema = Batches.schema(field("text", Batches.TEXT), field("data", Batches.BYTES));
        try (Batches batches = new Batches()) {
            var batch = batches.of(schema, List.of(List.of(1L, "\0", bytes(1)), List.of(1L, "", bytes(3 << 20))));
            var scratch = new CopyBuffer();
            var written = new CopyBuffer();

            assertThat(new TupleEncoder(columns(schema), batch, scratch).tryWrite(0, 2, written))
                    .isFalse();
            assertThat(written.size()).isZero();
            assertThat(scratch.lossCount()).isZero();
        }
    }

    private static List<PostgresColumn> columns(Schema schema) {
        return schema.getFields().stream()
                .map(field -> new PostgresColumn(field, PgType.of(field)))
                .toList();
    }

    private Kind kind(int column) {
        return kinds.get(column % kinds.size());
    }

    private long number() {
        return NUMBERS.get(random.nextInt(NUMBERS.size()));
    }

    private String text() {
        return "a\0é".repeat(random.nextInt(4));
    }

    private byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
