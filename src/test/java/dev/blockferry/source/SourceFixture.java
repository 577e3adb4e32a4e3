package dev.blockferry.source;

/**
 * One table of a source under test, which the test changes as the source's writer would. Its rows have the columns and
 * values of {@code SyntheticRows.minimal(32)}: {@code _block_num}, {@code index}, {@code fork} and {@code data}.
 */
public interface SourceFixture extends AutoCloseable {
    String TABLE = "events";

    /** A new instance each time, which shares no state with earlier ones. The caller closes it. */
    Source newSource();

    /** Adds the blocks after the head up to {@code last} as one file, or whatever the source's unit is. */
    void extend(long last);

    /** Replaces the blocks from {@code block} on with those of the fork, which then reaches {@code last}. */
    void reorg(long block, long last, String fork);

    /** Rewrites the same rows into one file and deletes the others. Does nothing for a source without files. */
    void compact();

    /** From now on the source cannot be reached. */
    void disconnect();

    @Override
    default void close() {}
}
