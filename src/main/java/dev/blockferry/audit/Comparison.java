package dev.blockferry.audit;

import dev.blockferry.destination.BlockDigest;
import dev.blockferry.destination.StoredRows;
import dev.blockferry.engine.Futures;
import dev.blockferry.engine.SourceReader;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.Blocks;
import dev.blockferry.rows.Multiset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * Compares a range of a table with its source as multisets. Per-block sums come first, both sides at once; single rows
 * are fetched only where sums differ, so an equal table costs one pass and a billed warehouse one aggregate.
 */
record Comparison(SourceReader source, StoredRows stored, Executor executor) {

    /**
     * A tally for each block that has rows on either side, ascending.
     *
     * @param observer sees each source batch once
     */
    List<BlockTally> of(BlockRange piece, LongPredicate keepsHistory, Consumer<VectorSchemaRoot> observer) {
        CompletableFuture<List<BlockDigest>> storedSums =
                CompletableFuture.supplyAsync(() -> stored.summarize(piece), executor);
        Map<Long, BlockDigest> sourceSums = sumSource(piece, observer);

        NavigableMap<Long, BlockTally> tallies = new TreeMap<>();
        NavigableMap<Long, Counts> suspects = new TreeMap<>();
        for (BlockDigest sum : Futures.await(storedSums)) {
            if (sum.equals(sourceSums.remove(sum.block()))) {
                tallies.put(sum.block(), BlockTally.equal(sum.block(), sum.rows()));
            } else {
                suspects.put(sum.block(), new Counts());
            }
        }
        sourceSums.forEach((block, sum) -> tallies.put(block, new BlockTally(block, sum.rows(), 0, 0, 0, false)));
        if (!suspects.isEmpty()) {
            pairRows(suspects);
        }
        suspects.forEach((block, counts) -> tallies.put(
                block,
                new BlockTally(
                        block,
                        counts.source,
                        counts.matched,
                        counts.duplicate,
                        counts.unexpected,
                        keepsHistory.test(block))));
        return List.copyOf(tallies.values());
    }

    private Map<Long, BlockDigest> sumSource(BlockRange piece, Consumer<VectorSchemaRoot> observer) {
        Map<Long, BlockDigest> sums = new HashMap<>();
        source.forEachBatch(piece, batch -> {
            observer.accept(batch);
            long[] fingerprints = fingerprints(batch);
            UInt8Vector blocks = Blocks.of(batch);
            for (int row = 0; row < fingerprints.length; ) {
                long block = blocks.get(row);
                int runStart = row;
                long sum = 0;
                while (row < fingerprints.length && blocks.get(row) == block) {
                    sum += fingerprints[row++];
                }
                sums.merge(block, new BlockDigest(block, row - runStart, sum), BlockDigest::plus);
            }
        });
        return sums;
    }

    private void pairRows(NavigableMap<Long, Counts> suspects) {
        BlockRange span = new BlockRange(suspects.firstKey(), suspects.lastKey());
        Multiset unpaired = new Multiset();
        source.forEachBatch(span, batch -> {
            long[] fingerprints = fingerprints(batch);
            UInt8Vector blocks = Blocks.of(batch);
            for (int row = 0; row < fingerprints.length; row++) {
                Counts counts = suspects.get(blocks.get(row));
                if (counts != null) {
                    counts.source++;
                    unpaired.add(fingerprints[row]);
                }
            }
        });
        stored.scan(span, (block, fingerprint) -> {
            Counts counts = suspects.get(block);
            if (counts == null) {
                return;
            }
            if (unpaired.take(fingerprint)) {
                counts.matched++;
            } else if (unpaired.hasSeen(fingerprint)) {
                counts.duplicate++;
            } else {
                counts.unexpected++;
            }
        });
    }

    private long[] fingerprints(VectorSchemaRoot batch) {
        long[] fingerprints = new long[batch.getRowCount()];
        stored.fingerprints(batch, fingerprints);
        return fingerprints;
    }

    private static final class Counts {
        long source;
        long matched;
        long duplicate;
        long unexpected;
    }
}
