package dev.blockferry.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.destination.Batches;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.impl.UnionListWriter;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowHasherTest {
    private final BufferAllocator allocator = new RootAllocator();

    @AfterEach
    void nothingLeaks() {
        allocator.close();
    }

    @Test
    void everyByteAndEveryLengthCounts() {
        List<String> values = new ArrayList<>();
        values.add(null);
        for (int length = 0; length < 70; length++) {
            values.add("\0".repeat(length));
            for (int changed = 0; changed < length; changed++) {
                values.add("\0".repeat(changed) + "x" + "\0".repeat(length - changed - 1));
            }
        }
        assertThat(hash(1, text(values.toArray(String[]::new)))).doesNotHaveDuplicates();
    }

    @Test
    void valuesCannotMoveBetweenColumns() {
        assertThat(hash(1, text("ab", "a", "", "ab", null, "", null), text("", "b", "ab", null, "ab", null, "")))
                .doesNotHaveDuplicates();
    }

    @Test
    void listsDifferByLengthOrderAndNulls() {
        assertThat(hash(
                        1,
                        lists(
                                null,
                                List.of(),
                                List.of(0),
                                List.of(0, 0),
                                List.of(1, 0),
                                List.of(0, 1),
                                Arrays.asList((Integer) null))))
                .doesNotHaveDuplicates();
    }

    @Test
    void aRowHashesAlikeWhereverItStandsButNotUnderAnotherKey() {
        long alone = hash(1, text("row"), lists(List.of(4, 5)))[0];
        assertThat(hash(1, text("other", "row"), lists(List.of(9), List.of(4, 5)))[1])
                .isEqualTo(alone);
        assertThat(hash(2, text("row"), lists(List.of(4, 5)))[0]).isNotEqualTo(alone);
    }

    /** Destinations hold digests made by this function, and a change would read as a reorg of every block. */
    @Test
    void theFunctionIsThatOfFormatVersionOne() {
        assertThat(hash(
                        42,
                        text("short", "a value of more than sixteen bytes", null),
                        lists(List.of(1, 2), null, List.of())))
                .containsExactly(-4263280633783414499L, 7341601302820224560L, 6544009502854647243L);
    }

    /** A struct mixes in what a false does, and hashes its members one by one. */
    @ParameterizedTest
    @ValueSource(ints = {3, 4, 8, 16, 17, 20, 32, 33})
    void theUsualWidthsHashAsAnyValueDoes(int width) {
        Random random = new Random(width);
        Field flag = Batches.field("flag", ArrowType.Bool.INSTANCE);
        Field value = Batches.field("value", new ArrowType.FixedSizeBinary(width));
        for (int nullsInTen : List.of(0, 3)) {
            List<List<Object>> flat = new ArrayList<>();
            List<List<Object>> nested = new ArrayList<>();
            for (long row = 0; row < 100; row++) {
                byte[] bytes = new byte[width];
                random.nextBytes(bytes);
                Object held = random.nextInt(10) < nullsInTen ? null : bytes;
                flat.add(Arrays.asList(row, false, held));
                nested.add(List.of(row, Arrays.asList(held)));
            }
            try (Batches batches = new Batches()) {
                long[] fast = new long[100];
                long[] plain = new long[100];
                new RowHasher(7).hash(batches.of(Batches.schema(flag, value), flat), 5, 100, fast);
                new RowHasher(7).hash(batches.of(Batches.schema(Batches.struct("s", value)), nested), 5, 100, plain);
                assertThat(fast).isEqualTo(plain);
            }
        }
    }

    private static long[] hash(long key, FieldVector... columns) {
        try (VectorSchemaRoot batch = VectorSchemaRoot.of(columns)) {
            long[] hashes = new long[batch.getRowCount()];
            new RowHasher(key).hash(batch, 0, hashes.length, hashes);
            return hashes;
        }
    }

    private FieldVector text(String... values) {
        VarCharVector vector = new VarCharVector("text", allocator);
        IntStream.range(0, values.length)
                .filter(row -> values[row] != null)
                .forEach(row -> vector.setSafe(row, values[row].getBytes(UTF_8)));
        vector.setValueCount(values.length);
        return vector;
    }

    @SafeVarargs
    private FieldVector lists(List<Integer>... values) {
        ListVector vector = ListVector.empty("list", allocator);
        UnionListWriter writer = vector.getWriter();
        for (int row = 0; row < values.length; row++) {
            if (values[row] != null) {
                writer.setPosition(row);
                writer.startList();
                for (Integer element : values[row]) {
                    if (element == null) {
                        writer.writeNull();
                    } else {
                        writer.writeInt(element);
                    }
                }
                writer.endList();
            }
        }
        vector.setValueCount(values.length);
        return vector;
    }
}
