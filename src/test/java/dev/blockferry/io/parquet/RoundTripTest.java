package dev.blockferry.io.parquet;

import static dev.blockferry.destination.Batches.field;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.destination.Batches;
import dev.blockferry.rows.BlockRange;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The reader's shortcuts against parquet-java's writer, in chunks that outgrow their dictionary and a read's window. */
class RoundTripTest {
    private static final int ROWS = 45_000;
    private static final int PER_BLOCK = 100;

    private final Random random = new Random(1);

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"15, 0", "16, 3", "17, 3", "20, 0", "32, 0", "32, 1", "33, 1"})
    void valuesComeBackAsTheyWereWritten(int width, int nullsInTen) {
        var hash = new ArrowType.FixedSizeBinary(width);
        Schema schema = Batches.schema(
                field("hash", hash),
                field("data", Batches.BYTES),
                Batches.struct("struct", field("hash", hash)),
                Batches.list("list", field("element", hash)),
                field("int", new ArrowType.Int(32, true)),
                field("long", new ArrowType.Int(64, true)));
        List<List<Object>> rows = new ArrayList<>();
        for (long row = 0; row < ROWS; row++) {
            // At first few values, for a dictionary, and later stretches without nulls.
            boolean few = row < ROWS / 4;
            int nulls = row / 5_000 % 2 == 0 ? nullsInTen : 0;
            rows.add(Arrays.asList(
                    row / PER_BLOCK,
                    orNull(bytes(width, few), nulls),
                    orNull(bytes(few ? 40 * random.nextInt(3) : random.nextInt(300), few), nulls),
                    orNull(Arrays.asList(orNull(bytes(width, few), nulls)), nulls),
                    orNull(Arrays.asList(orNull(bytes(width, true), nulls), bytes(width, true)), nulls),
                    orNull(random.nextInt(-500, 500), nulls),
                    orNull(random.nextLong(-500, 500) << 40, nulls)));
        }
        Path path = folder.resolve("written.parquet");
        List<String> written;
        try (Batches batches = new Batches();
                ParquetOutput output = ParquetOutput.create(path, schema)) {
            var batch = batches.of(schema, rows);
            output.write(batch);
            output.finish(Map.of());
            written = TestFiles.rows(batch);
        }

        ParquetFile file = TestFiles.open(path);
        assertThat(TestFiles.rows(file)).isEqualTo(written);
        assertThat(TestFiles.rows(file, new BlockRange(83, 333), file.schema()))
                .isEqualTo(written.subList(83 * PER_BLOCK, 334 * PER_BLOCK));
    }

    private Object orNull(Object value, int nullsInTen) {
        return random.nextInt(10) < nullsInTen ? null : value;
    }

    private byte[] bytes(int length, boolean few) {
        byte[] bytes = new byte[length];
        (few ? new Random(random.nextInt(5)) : random).nextBytes(bytes);
        return bytes;
    }
}
