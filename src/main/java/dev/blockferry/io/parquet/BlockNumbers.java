package dev.blockferry.io.parquet;

import dev.blockferry.rows.BlockRange;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads some rows of a block column, a slice at a time, as 64-bit numbers that are checked to be block numbers. */
final class BlockNumbers {
    private static final int SLICE_ROWS = 8192;

    private final FileBytes file;
    private final @Nullable Input input;
    private final BlockRange stated;
    private final long endRow;
    private final byte[] numbers;
    private long firstRow;
    private int count;
    private long lowest;
    private long highest;

    record Input(BlockColumn column, Cursor cursor) {}

    /**
     * @param input null if all rows are of the one stated block
     * @param stated what the statistics promise, on which row groups are left out unread
     */
    BlockNumbers(FileBytes file, @Nullable Input input, Span rows, BlockRange stated) {
        this.file = file;
        this.input = input;
        this.stated = stated;
        firstRow = rows.start();
        endRow = rows.end();
        numbers = new byte[(int) Math.min(SLICE_ROWS, rows.length()) * Long.BYTES];
    }

    /** False after the last row. */
    boolean advance() throws IOException {
        firstRow += count;
        count = 0;
        lowest = input == null ? stated.first() : Long.MAX_VALUE;
        highest = input == null ? stated.first() : Long.MIN_VALUE;
        long rows = Math.min(SLICE_ROWS, endRow - firstRow);
        if (input == null) {
            for (; count < rows; count++) {
                Bytes.putLong(numbers, count * Long.BYTES, stated.first());
            }
        } else {
            BlockColumn column = input.column();
            input.cursor().skipTo(firstRow);
            input.cursor().read(rows, (entries, from, to, value) -> add(column, entries, to - from, value));
        }
        return count > 0;
    }

    private void add(BlockColumn column, Entries entries, int rows, int firstValue) {
        if (!entries.dense) {
            throw invalid(column, "a null");
        }
        Values values = entries.values;
        long block = 0;
        for (int i = 0, decodedAt = -1; i < rows; i++) {
            // The rows of a block mostly point at one entry of a dictionary.
            if (values.starts[firstValue + i] != decodedAt) {
                decodedAt = values.starts[firstValue + i];
                block = checked(column, column.decode(values.source, decodedAt, values.lengths[firstValue + i]));
            }
            Bytes.putLong(numbers, (count + i) * Long.BYTES, block);
        }
        count += rows;
    }

    private long checked(BlockColumn column, long block) {
        if (!stated.contains(block)) {
            throw block < 0
                    ? invalid(column, "a number below 0 or above 2^63-1, or no exact whole number,")
                    : file.failure(new IOException("block " + block + " lies outside its statistics"));
        }
        lowest = Math.min(lowest, block);
        highest = Math.max(highest, block);
        return block;
    }

    private RuntimeException invalid(BlockColumn column, String value) {
        return file.invalid(
                "has " + value + " in its block column \"" + column.name() + "\". Every row needs a block number.");
    }

    /** The row, within the row group, of the slice's first number. */
    long firstRow() {
        return firstRow;
    }

    int count() {
        return count;
    }

    /** Whether every number of the slice lies in the range. */
    boolean areAllWithin(BlockRange range) {
        return range.contains(lowest) && range.contains(highest);
    }

    long get(int index) {
        return Bytes.getLong(numbers, index * Long.BYTES);
    }

    void copyTo(VectorBuilder builder, int from, int rows) {
        builder.addLongs(numbers, from, rows);
    }

    void expectEnd() throws IOException {
        if (input != null) {
            input.cursor().expectEnd();
        }
    }
}
