package dev.blockferry.destination.postgres;

import static dev.blockferry.destination.Batches.field;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.destination.Batches;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;

class TupleEncoderTest {
    private static final int ROWS = 700;
    private static final List<Integer> WIDTHS = List.of(8, 15, 16, 20, 32, 33);
    private static final List<Long> NUMBERS = List.of(0L, 1_000L, 1_001L, 20_000_000L, Long.MAX_VALUE, -1L);

    private final Random random = new Random(1);

    @Test
    void columnByColumnGivesTheSameBytesAndLossesAsRowByRow() {
        Schema schema = Batches.schema(Stream.concat(
                        Stream.of(
                                field("data", Batches.BYTES),
                                field("index", new ArrowType.Int(32, false)),
                                field("number", Batches.UINT64),
                                field("time", new ArrowType.Timestamp(TimeUnit.NANOSECOND, "UTC"))),
                        WIDTHS.stream().map(width -> field("bytes" + width, new ArrowType.FixedSizeBinary(width))))
                .toArray(Field[]::new));
        List<List<Object>> rows = new ArrayList<>();
        for (int row = 0; row < ROWS; row++) {
            long number = NUMBERS.get(row / 5 % NUMBERS.size());
            List<Object> values = new ArrayList<>(List.of(row / 9L, bytes(row), random.nextInt(), number, number));
            WIDTHS.forEach(width -> values.add(bytes(width)));
            if (row % 3 == 0) {
                values.set(random.nextInt(1, values.size()), null);
            }
            rows.add(values);
        }

        try (Batches batches = new Batches()) {
            var batch = batches.of(schema, rows);
            var encoder = new RowEncoder(columns(schema), batch);
            var expected = new CopyBuffer();
            for (int row = 0; row < ROWS; row++) {
                expected.putShort(schema.getFields().size());
                assertThat(encoder.tryWrite(row, expected)).isTrue();
            }
            var scratch = new CopyBuffer(1);
            var tuples = new TupleEncoder(columns(schema), batch, scratch);
            var written = new CopyBuffer();
            for (int from = 0; from < ROWS; from = tuples.endOfRun(from)) {
                assertThat(tuples.tryWrite(from, tuples.endOfRun(from), written))
                        .isTrue();
            }

            assertThat(Arrays.copyOf(written.array(), written.size()))
                    .isEqualTo(Arrays.copyOf(expected.array(), expected.size()));
            assertThat(scratch.losses()).isEqualTo(expected.losses());
            assertThat(scratch.lossCount()).isPositive();
        }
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

    private byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
