package dev.blockferry.destination;

import dev.blockferry.rows.BlockRange;
import java.util.Map;

/** A change to what the table already holds. It is applied before the load's own rows and digests. */
public sealed interface Correction {
    Correction NONE = new None();

    record None() implements Correction {}

    /**
     * Retires the live rows from {@code forkBlock} up as the policy says, drops their digests and logs the reorg.
     *
     * @param depth how many recorded blocks were replaced
     */
    record Reorg(long forkBlock, long depth) implements Correction {}

    /** Deletes the live rows and the digests of a range, under any policy, so that a repair can write them again. */
    record Erase(BlockRange blocks) implements Correction {}

    /**
     * Deletes single rows of a range, where the others could not be written again, and drops its digests.
     *
     * @param rows whose fingerprints these are
     * @param keep how many copies stay of the row with each fingerprint; other rows are untouched
     */
    record Trim(BlockRange blocks, StoredRows rows, Map<Long, Integer> keep) implements Correction {}

    /** Drops the digests of a range and leaves its rows. */
    record Redigest(BlockRange blocks) implements Correction {}

    /**
     * Removes every row of a range, also those that a reorg has flagged, and drops its digests. The range lies below the
     * floor of the ledger that is committed with it, and no row lies below the range. Where the table has partitions, it
     * ends with one. Its load writes no rows.
     */
    record Expire(BlockRange blocks) implements Correction {}

    /** Records that a user has removed the rows of a range. Drops its digests, and touches no row. */
    record Forget(BlockRange blocks) implements Correction {}
}
