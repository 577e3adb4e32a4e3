package dev.blockferry.rows;

import java.util.Optional;

/** The blocks from {@code first} to {@code last}, both included. Never empty. */
public record BlockRange(long first, long last) {
    public BlockRange {
        if (first > last) {
            throw new IllegalArgumentException("empty block range " + first + " to " + last);
        }
    }

    /** For a range that is short of all numbers. */
    public long size() {
        return last - first + 1;
    }

    public boolean contains(long block) {
        return first <= block && block <= last;
    }

    public boolean overlaps(BlockRange other) {
        return first <= other.last && other.first <= last;
    }

    /** Empty if {@code first} is past {@code last}. */
    public static Optional<BlockRange> of(long first, long last) {
        return first > last ? Optional.empty() : Optional.of(new BlockRange(first, last));
    }

    /** The one that holds a block, if all are cut into ranges of this size from 0 on. */
    public static BlockRange aligned(long block, long size) {
        long first = block - Math.floorMod(block, size);
        return new BlockRange(first, first + Math.min(size - 1, Long.MAX_VALUE - Math.max(first, 0)));
    }

    /** Both, and what lies between them. */
    public BlockRange span(BlockRange other) {
        return new BlockRange(Math.min(first, other.first), Math.max(last, other.last));
    }

    public Optional<BlockRange> within(BlockRange other) {
        return of(Math.max(first, other.first), Math.min(last, other.last));
    }

    @Override
    public String toString() {
        return first + " to " + last;
    }
}
