package dev.blockferry.destination;

/** The rows of one block, independent of their order: their number, and the wrapping sum of their hashes. */
public record BlockDigest(long block, long rows, long hash) {
    /** With more rows of the same block. */
    public BlockDigest plus(BlockDigest more) {
        return new BlockDigest(block, rows + more.rows, hash + more.hash);
    }
}
