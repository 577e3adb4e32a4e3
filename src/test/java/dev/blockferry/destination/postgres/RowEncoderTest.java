package dev.blockferry.destination.postgres;

import static dev.blockferry.destination.Batches.field;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.destination.Batches;
import java.io.ByteArrayOutputStream;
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

class RowEncoderTest {
    private static final int ROWS = 700;
    private static final List<Integer> WIDTHS = List.of(8, 15, 16, 20, 32, 33);
    private static final List<Long> NUMBERS = List.of(0L, 1_000L, 1_001L, 20_000_000L, Long.MAX_VALUE, -1L);

    private final Random random = new Random(1);

    /** Streaming, which is for large rows, takes none of them. */
    @Test
    void shortcutsGiveTheSameBytesAndLosses() {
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
            var encoder = new RowEncoder(
                    schema.getFields().stream()
                            .map(field -> new PostgresColumn(field, PgType.of(field)))
                            .toList(),
                    batches.of(schema, rows));
            var written = new CopyBuffer();
            var streamed = new ByteArrayOutputStream();
            var losses = new CopyBuffer();
            for (int row = 0; row < ROWS; row++) {
                assertThat(encoder.tryWrite(row, written)).isTrue();
                encoder.stream(row, piece -> streamed.write(piece.array(), 0, piece.size()), losses);
            }

            assertThat(Arrays.copyOf(written.array(), written.size())).isEqualTo(streamed.toByteArray());
            assertThat(written.losses()).isEqualTo(losses.losses());
            assertThat(written.lossCount()).isPositive();
        }
    }

    private byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
