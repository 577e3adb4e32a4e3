package dev.blockferry.io.parquet;

import java.io.EOFException;
import java.io.IOException;

/** Moves forward through the rows of one column chunk, and hands their entries to a sink. */
final class Cursor {
    private static final Sink DISCARD = (_, _, _, _) -> {};

    private final Entries entries;
    private final Leaf leaf;
    private final Levels levels;
    private long row;
    private int position;
    private int value;

    interface Sink {
        /** @param firstValue the index in {@code entries.values} of the first value among these entries */
        void accept(Entries entries, int from, int to, int firstValue);
    }

    /** @param firstRow the row, within the row group, that the first data page begins with */
    Cursor(Entries entries, Leaf leaf, Levels levels, long firstRow) {
        this.entries = entries;
        this.leaf = leaf;
        this.levels = levels;
        row = firstRow;
    }

    void skipTo(long target) throws IOException {
        int inWindow = entries.count - position;
        if (levels.repetition() == 0 && target - row > inWindow) {
            row += inWindow + entries.dropPages(target - row - inWindow);
            position = entries.count;
        }
        read(target - row, DISCARD);
    }

    /** How many of the next rows, at least one, take about so many bytes. */
    int rowsWithin(int rows, int bytes) throws IOException {
        if (levels.repetition() == 0 && leaf.width() != Leaf.VARIABLE) {
            return Math.clamp(bytes / Math.max(1, leaf.width()), 1, rows);
        }
        if (!fill()) {
            throw endedEarly();
        }
        int[] lengths = entries.values.lengths;
        if (levels.repetition() == 0 && entries.dense) {
            int count = Math.min(rows, entries.count - position);
            long total = 0;
            for (int i = value; i < value + count; i++) {
                total += lengths[i];
            }
            if (total <= bytes) {
                return count;
            }
        }
        int full = levels.definition();
        int begun = 0;
        long left = bytes;
        for (int i = position, next = value; i < entries.count; i++) {
            if (entries.repetitions[i] == 0) {
                if (begun == rows) {
                    break;
                }
                begun++;
            }
            left -= entries.definitions[i] == full ? Math.max(leaf.width(), lengths[next++]) : 0;
            if (left < 0) {
                return Math.max(1, begun - 1);
            }
        }
        return Math.max(1, begun);
    }

    void read(long rows, Sink sink) throws IOException {
        if (rows > 0) {
            long missing = levels.repetition() == 0 ? readFlat(rows, sink) : readRepeated(rows, sink);
            if (missing > 0) {
                throw endedEarly();
            }
            row += rows;
        }
    }

    private long readFlat(long rows, Sink sink) throws IOException {
        long left = rows;
        while (left > 0 && fill()) {
            int count = (int) Math.min(left, entries.count - position);
            deliver(position + count, sink);
            left -= count;
        }
        return left;
    }

    /** A row ends only where the next begins, which may be windows or pages later. */
    private long readRepeated(long rows, Sink sink) throws IOException {
        long left = rows;
        while (fill()) {
            int[] repetitions = entries.repetitions;
            int to = position;
            while (to < entries.count && (repetitions[to] != 0 || left > 0)) {
                left -= repetitions[to++] == 0 ? 1 : 0;
            }
            deliver(to, sink);
            if (to < entries.count) {
                break;
            }
        }
        return left;
    }

    private void deliver(int to, Sink sink) {
        sink.accept(entries, position, to, value);
        value += entries.dense ? to - position : entries.countDefined(position, to);
        position = to;
    }

    /** Fails if the chunk holds more rows than were read. */
    void expectEnd() throws IOException {
        if (fill()) {
            throw new IOException("a column has more rows than its row group");
        }
    }

    private boolean fill() throws IOException {
        if (position < entries.count) {
            return true;
        }
        position = 0;
        value = 0;
        return entries.advance();
    }

    private static EOFException endedEarly() {
        return new EOFException("a column has fewer rows than its row group");
    }
}
