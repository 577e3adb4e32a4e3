package dev.blockferry.engine;

import dev.blockferry.destination.Correction;
import dev.blockferry.destination.Ledger;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.source.Chain;
import dev.blockferry.source.Checkpoint;
import java.util.Optional;

/** Decides where microbatches end. */
record MicrobatchPlanner(ExportSpec spec, EngineSettings settings) {
    long target(Chain chain) {
        return spec.bounds().target(chain);
    }

    boolean isEnd(long block) {
        return block >= spec.bounds().endBlock().orElse(Long.MAX_VALUE);
    }

    /** The microbatch that follows a checkpoint; one without blocks if the checkpoint is at the target. */
    Plan after(
            Chain chain, Ledger.Origin origin, Checkpoint position, long horizon, Correction correction, long bytes) {
        // A pruned chain can link to the position across slots that were skipped.
        long first =
                Math.max(Ledgers.nextBlock(origin, position), chain.blocks().first());
        long target = target(chain);
        if (first > target) {
            // The blocks between a position and the covered ones are not wanted, but an end block may lie among them.
            Checkpoint reached = isEnd(target) && target > position.block() ? chain.checkpointAt(target) : position;
            return new Plan(chain, correction, Optional.empty(), reached, horizon, true);
        }
        long last = end(chain, new BlockRange(first, target), bytes);
        return new Plan(
                chain,
                correction,
                Optional.of(new BlockRange(first, last)),
                chain.checkpointAt(last),
                Math.max(horizon, Ledgers.horizon(spec, chain, last)),
                last == target);
    }

    private long end(Chain chain, BlockRange wanted, long bytes) {
        Optional<PartitionCuts> partitions = PartitionCuts.of(spec);
        BlockRange available = partitions.map(cuts -> cuts.limit(wanted)).orElse(wanted);
        long span = Math.min(available.last() - available.first(), settings.microbatchMaxInterval() - 1);
        BlockRange allowed = new BlockRange(available.first(), available.first() + span);
        long usual = usualEnd(chain, available, allowed, bytes);
        // A throttle wants small steps, and tables that share a read must keep to its ranges.
        boolean mayMove = usual < wanted.last()
                && spec.pace().maxRowsPerSecond() == 0
                && spec.pace().streams() != 1;
        return partitions
                .filter(_ -> mayMove)
                .map(cuts -> cuts.end(chain, allowed, usual, bytes))
                .orElse(usual);
    }

    private long usualEnd(Chain chain, BlockRange available, BlockRange allowed, long bytes) {
        long usual = chain.cut(allowed, bytes);
        if (usual == available.last() || chain.networks().size() > 1) {
            return usual;
        }
        // A throttle makes the budget small, and a sparse range must not burst through it.
        long sparseBytes = Math.min(settings.sparseBytes(), bytes);
        return Math.max(usual, chain.sparseEnd(available, sparseBytes).orElse(usual));
    }
}
