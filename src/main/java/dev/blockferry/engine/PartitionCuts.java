package dev.blockferry.engine;

import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.TableDesign;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.source.Chain;
import java.util.Optional;

/**
 * Ends a backfill's microbatches where partitions end, so that each stream has partitions of its own and can index them
 * once they are loaded.
 *
 * @param width the blocks of a partition
 */
record PartitionCuts(long width) {
    /** A query that is not limited to some blocks plans for every partition, and locks it. */
    private static final long MOST_IN_A_TABLE = 10_000;

    /** In usual microbatches. A crash costs all of one, and the position stands still while it loads. */
    private static final long LARGEST_LOADED_WHOLE = 64;

    static Optional<PartitionCuts> of(ExportSpec spec) {
        return spec.design().partitionBlocks().stream()
                .mapToObj(PartitionCuts::new)
                .findAny();
    }

    /** Refuses a job that would add too many. Retention may drop those of a table that is behind as they come. */
    static void requireFew(ExportSpec spec, Chain chain, Optional<Ledger> ledger) {
        of(spec).filter(_ -> ledger.isEmpty() || !spec.retention().isLimited()).ifPresent(cuts -> {
            long first = Ledgers.firstToLoad(spec, chain, ledger);
            BlockRange.of(first, spec.bounds().target(chain)).ifPresent(cuts::requireFew);
        });
    }

    private void requireFew(BlockRange blocks) {
        long count = blocks.last() / width - blocks.first() / width + 1;
        if (count > MOST_IN_A_TABLE) {
            throw new BlockferryException(
                    ExportError.TOO_MANY_PARTITIONS,
                    "With partition_blocks %d, blocks %s would take %d partitions, and at most %d are made. Set it to %d or more, or export fewer blocks."
                            .formatted(
                                    width,
                                    blocks,
                                    count,
                                    MOST_IN_A_TABLE,
                                    Math.ceilDiv(blocks.size(), MOST_IN_A_TABLE - 1)));
        }
    }

    /** The part of a range that one microbatch may span. */
    BlockRange limit(BlockRange available) {
        BlockRange first = BlockRange.aligned(available.first(), width);
        return (available.last() - first.first()) / width < TableDesign.MOST_PARTITIONS_AT_ONCE
                ? available
                : new BlockRange(available.first(), first.first() + TableDesign.MOST_PARTITIONS_AT_ONCE * width - 1);
    }

    /**
     * @param usual where the microbatch would end in a table without partitions
     * @param allowed the longest that it may be
     */
    long end(Chain chain, BlockRange allowed, long usual, long bytes) {
        long partitionEnd = BlockRange.aligned(allowed.first(), width).last();
        if (usual >= partitionEnd) {
            return BlockRange.aligned(usual + 1, width).first() - 1;
        }
        BlockRange whole = new BlockRange(allowed.first(), Math.min(partitionEnd, allowed.last()));
        // Only files know their size, and cost nothing to read again.
        boolean files = chain.sparseEnd(whole, Long.MAX_VALUE).isPresent();
        return files && chain.cut(whole, LARGEST_LOADED_WHOLE * bytes) == whole.last()
                ? Math.max(usual, whole.last())
                : usual;
    }
}
