package dev.blockferry.io.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.junit.jupiter.api.Test;

class RunsTest {
    private static final int COUNT = 3_000;

    private final Random random = new Random(1);

    @Test
    void readsWhatTheLibraryWritesInEveryWidthAndInStepsOfAnySize() throws IOException {
        for (int width = 1; width <= Integer.SIZE; width++) {
            int[] written = numbers(width);
            byte[] bytes = encoded(written, width);
            var runs = new Runs(bytes, 0, bytes.length, width);
            for (int done = 0; done < COUNT; ) {
                int[] step = new int[Math.min(COUNT - done, 1 + random.nextInt(100))];
                runs.read(step, step.length);
                assertThat(step)
                        .as("%d bits, from %d", width, done)
                        .isEqualTo(Arrays.copyOfRange(written, done, done + step.length));
                done += step.length;
            }
        }
    }

    /** With stretches of one number, which are not packed. */
    private int[] numbers(int width) {
        int[] numbers = new int[COUNT];
        for (int i = 0; i < COUNT; i++) {
            numbers[i] = i % 700 > 600 ? numbers[i - 1] : random.nextInt() >>> (Integer.SIZE - width);
        }
        return numbers;
    }

    private static byte[] encoded(int[] numbers, int width) throws IOException {
        try (var encoder = new RunLengthBitPackingHybridEncoder(width, 64, 1 << 20, new HeapByteBufferAllocator())) {
            for (int number : numbers) {
                encoder.writeInt(number);
            }
            var bytes = new ByteArrayOutputStream();
            encoder.toBytes().writeAllTo(bytes);
            return bytes.toByteArray();
        }
    }
}
