package dev.blockferry.rows;

/** The blocks from {@code first} to {@code last}, both included. Never empty. */
public record BlockRange(long first, long last) {
    public BlockRange {
        if (first > last) {
            throw new IllegalArgumentException("empty block range " + first + " to " + last);
        }
    }

    public boolean contains(long block) {
        return first <= block && block <= last;
    }

    public boolean overlaps(BlockRange other) {
        return first <= other.last && other.first <= last;
    }

    @Override
    public String toString() {
        return first + " to " + last;
    }
}
