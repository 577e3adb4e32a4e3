package dev.blockferry.columnar;

import dev.blockferry.rows.BlockRange;
import java.io.IOException;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** Reads some rows of a block column, a slice at a time, as 64-bit numbers that are checked to be block numbers. */
final class BlockNumbers {
    private static final int SLICE_ROWS = 8192;

    private final FileBytes file;
    private final FileSchema schema;
    private final Cursor cursor;
    private final BlockRange stated;
    private final long endRow;
    private final byte[] numbers;
    private long firstRow;
    private int count;

    /** @param stated what the statistics promise, on which row groups are left out unread */
    BlockNumbers(FileBytes file, FileSchema schema, Cursor cursor, Span rows, BlockRange stated) {
        this.file = file;
        this.schema = schema;
        this.cursor = cursor;
        this.stated = stated;
        firstRow = rows.start();
        endRow = rows.end();
        numbers = new byte[(int) Math.min(SLICE_ROWS, rows.length()) * Long.BYTES];
    }

    /** The bounds in a footer or a page index, unless they are absent or cannot be block numbers. */
    static Optional<BlockRange> bounds(Leaf leaf, byte @Nullable [] min, byte @Nullable [] max) {
        if (min == null || max == null || min.length != leaf.storedWidth() || max.length != leaf.storedWidth()) {
            return Optional.empty();
        }
        long first = decode(min, 0, leaf.storedWidth(), mask(leaf));
        long last = decode(max, 0, leaf.storedWidth(), mask(leaf));
        return first < 0 || first > last ? Optional.empty() : Optional.of(new BlockRange(first, last));
    }

    private static long mask(Leaf leaf) {
        return ((ArrowType.Int) leaf.type()).getIsSigned() ? -1 : 0xffff_ffffL;
    }

    private static long decode(byte[] bytes, int at, int width, long mask) {
        return width == Long.BYTES ? Bytes.getLong(bytes, at) : Bytes.getInt(bytes, at) & mask;
    }

    /** False after the last row. */
    boolean advance() throws IOException {
        firstRow += count;
        count = 0;
        cursor.skipTo(firstRow);
        cursor.read(Math.min(SLICE_ROWS, endRow - firstRow), this::add);
        return count > 0;
    }

    private void add(Entries entries, int from, int to, int firstValue) {
        if (!entries.dense) {
            throw invalid("a null");
        }
        int width = schema.blockLeaf().storedWidth();
        long mask = mask(schema.blockLeaf());
        Values values = entries.values;
        for (int i = 0; i < to - from; i++) {
            long block = decode(values.source, values.starts[firstValue + i], width, mask);
            if (!stated.contains(block)) {
                throw block < 0
                        ? invalid("a number below 0 or above 2^63-1")
                        : file.failure(new IOException("block " + block + " lies outside its statistics"));
            }
            Bytes.putLong(numbers, (count + i) * Long.BYTES, block);
        }
        count += to - from;
    }

    private RuntimeException invalid(String value) {
        return file.invalid("has " + value + " in its block column \""
                + schema.block().field().getName() + "\". Every row needs a block number.");
    }

    /** The row, within the row group, of the slice's first number. */
    long firstRow() {
        return firstRow;
    }

    int count() {
        return count;
    }

    long get(int index) {
        return Bytes.getLong(numbers, index * Long.BYTES);
    }

    void copyTo(VectorBuilder builder, int from, int rows) {
        builder.addLongs(numbers, from, rows);
    }

    void expectEnd() throws IOException {
        cursor.expectEnd();
    }
}
