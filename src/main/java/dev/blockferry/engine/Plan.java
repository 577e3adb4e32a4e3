package dev.blockferry.engine;

import dev.blockferry.destination.Correction;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.source.Chain;
import dev.blockferry.source.Checkpoint;
import java.util.Optional;

/**
 * One microbatch, planned from one listing.
 *
 * @param blocks empty when only a correction or a checkpoint is to be recorded
 * @param reachesTarget whether nothing more could be exported from this listing
 */
record Plan(
        Chain chain,
        Correction correction,
        Optional<BlockRange> blocks,
        Checkpoint checkpoint,
        long horizon,
        boolean reachesTarget) {}
