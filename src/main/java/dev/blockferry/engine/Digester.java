package dev.blockferry.engine;

import dev.blockferry.destination.BlockDigest;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.Blocks;
import dev.blockferry.rows.Multiset;
import dev.blockferry.rows.RowHasher;
import dev.blockferry.source.SourceError;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/**
 * Digests the blocks of a range from a horizon on, and the last one with rows below it. Rows may come in any order.
 * Those that cannot count are not hashed, which spares nearly all of a deep backfill.
 */
public final class Digester {
    private final RowHasher hasher;
    private final BlockRange range;
    private final long horizon;
    private final NavigableMap<Long, BlockDigest> digests = new TreeMap<>();
    private final @Nullable Multiset copies;
    private int mostCopies;
    private long lastBelowHorizon = Long.MIN_VALUE;
    /** Whether the current batch is, from its first row that counts. */
    private boolean hashed;

    private long[] hashes = new long[0];

    public Digester(long key, BlockRange range, long horizon, ReorgPolicy policy) {
        copies = policy == ReorgPolicy.APPEND ? new Multiset() : null;
        this.hasher = new RowHasher(key);
        this.range = range;
        this.horizon = horizon;
    }

    public void add(VectorSchemaRoot batch) {
        int count = batch.getRowCount();
        Blocks.forEachRun(batch, (block, _, _) -> see(block));
        digests.headMap(lastBelowHorizon).clear();
        if (hashes.length < count) {
            hashes = new long[count];
        }
        hashed = false;
        Blocks.forEachRun(batch, (block, from, to) -> {
            if (block >= lastBelowHorizon) {
                if (!hashed) {
                    hasher.hash(batch, from, count, hashes);
                    hashed = true;
                }
                digest(block, from, to);
            }
        });
    }

    private void see(long block) {
        // A row outside its microbatch would be written twice, or survive the reorg of its block.
        if (!range.contains(block)) {
            throw new BlockferryException(
                    SourceError.SOURCE_INVALID,
                    "The source returned a row of block %s when asked for blocks %s. Check the files of that range."
                            .formatted(Long.toUnsignedString(block), range));
        }
        if (block < horizon && block > lastBelowHorizon) {
            lastBelowHorizon = block;
        }
    }

    private void digest(long block, int from, int to) {
        long sum = 0;
        for (int row = from; row < to; row++) {
            sum += hashes[row];
        }
        if (copies != null && block >= horizon) {
            for (int row = from; row < to; row++) {
                mostCopies = Math.max(mostCopies, copies.add(hashes[row]));
            }
        }
        digests.merge(block, new BlockDigest(block, to - from, sum), BlockDigest::plus);
    }

    /** Under {@code append}, how often the commonest row from the horizon on came. Other policies keep no replaced rows. */
    public int mostCopies() {
        return mostCopies;
    }

    /** Ascending. */
    public List<BlockDigest> digests() {
        return List.copyOf(digests.values());
    }
}
