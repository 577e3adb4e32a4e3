package dev.blockferry.engine;

import dev.blockferry.destination.BlockDigest;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.TargetTable;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.source.Chain;
import dev.blockferry.source.Checkpoint;
import dev.blockferry.source.Verdict;
import java.util.List;
import java.util.OptionalLong;

/**
 * Finds where a table and its source part. Hashes can only say that nothing changed: a replacement file starts well
 * below the first changed block, and compaction removes edges. So the rows themselves are compared, by their digests.
 */
public final class ForkFinder {
    private static final long NONE = Long.MAX_VALUE;

    private ForkFinder() {}

    /** Each result with checkpoints carries those of the ledger that still hold. */
    public sealed interface Finding {}

    /** The table equals the source up to its position. */
    public record Unchanged(List<Checkpoint> holding) implements Finding {}

    /** Blocks from {@code block} on were replaced. */
    public record Fork(long block, List<Checkpoint> holding) implements Finding {}

    /** The source is shorter than the table but does not contradict it. */
    public record Behind() implements Finding {}

    /** The source starts past the position and does not link to it. */
    public record Gap() implements Finding {}

    /** Something at or below {@code block} changed, where digests cannot place it. */
    public record TooDeep(long block) implements Finding {}

    /** Files of a source without hashes changed from {@code block} on, where digests cannot check them. */
    public record RewrittenTooDeep(long block) implements Finding {}

    public static Finding find(SourceReader source, Ledger ledger, TargetTable target, long maxReorgDepth) {
        Chain chain = source.chain();
        Evidence evidence = Evidence.of(chain, ledger.checkpoints());
        if (evidence.holding.size() == ledger.checkpoints().size()) {
            return new Unchanged(evidence.holding);
        }
        long position = ledger.position().block();
        long head = chain.blocks().last();
        long coveredFrom = ledger.origin().coveredFrom();
        if (chain.blocks().first() > Math.max(position, coveredFrom)) {
            return new Gap();
        }
        long deepest = Math.max(ledger.horizon(), position - maxReorgDepth + 1);
        if (evidence.replacedAt < deepest) {
            return new TooDeep(evidence.replacedAt);
        }

        boolean rewritten = evidence.rewrittenFrom != NONE;
        long suspect = Math.max(Math.max(coveredFrom, chain.blocks().first()), evidence.firstInDoubt());
        List<BlockDigest> digests = target.digests(suspect);
        long first = firstDigested(ledger, digests, suspect);
        if (rewritten && first > suspect) {
            return new RewrittenTooDeep(suspect);
        }

        OptionalLong differing = firstDifference(source, ledger, digests, first, Math.min(position, head));
        if (differing.isEmpty() && head >= position) {
            return new Unchanged(evidence.holding);
        }
        if (differing.isEmpty() && evidence.replacedAt == NONE) {
            return new Behind();
        }
        // With no differing row, a replaced hash still means that all we hold past the head descends from a dead block.
        long fork = differing.orElse(head + 1);
        if (fork < deepest) {
            return rewritten ? new RewrittenTooDeep(fork) : new TooDeep(fork);
        }
        return new Fork(fork, evidence.holding);
    }

    /** The first block up to {@code last} whose rows differ from its kept digest, whatever the checkpoints say. */
    public static OptionalLong firstDifference(SourceReader source, Ledger ledger, TargetTable target, long last) {
        long suspect =
                Math.max(ledger.origin().coveredFrom(), source.chain().blocks().first());
        List<BlockDigest> digests = target.digests(suspect);
        return firstDifference(source, ledger, digests, firstDigested(ledger, digests, suspect), last);
    }

    /** Below the one digest that is kept under the horizon, a missing digest says nothing. */
    public static long firstDigested(Ledger ledger, List<BlockDigest> digests, long suspect) {
        boolean pruned = !digests.isEmpty() && digests.getFirst().block() < ledger.horizon();
        return pruned ? digests.getFirst().block() : suspect;
    }

    private static OptionalLong firstDifference(
            SourceReader source, Ledger ledger, List<BlockDigest> stored, long first, long last) {
        int next = 0;
        for (long from = first; from <= last; ) {
            BlockRange piece = source.firstPiece(new BlockRange(from, last));
            for (BlockDigest found : source.digests(piece, ledger.origin().digestKey(), piece.first())) {
                if (next == stored.size()) {
                    return OptionalLong.of(found.block());
                }
                BlockDigest expected = stored.get(next++);
                if (!found.equals(expected)) {
                    return OptionalLong.of(Math.min(found.block(), expected.block()));
                }
            }
            if (next < stored.size() && stored.get(next).block() <= piece.last()) {
                return OptionalLong.of(stored.get(next).block());
            }
            from = piece.last() + 1;
        }
        return OptionalLong.empty();
    }

    /** What the checkpoints say. They lie on one chain, so one that holds vouches for all before it. */
    private record Evidence(List<Checkpoint> holding, long replacedAt, long rewrittenFrom) {
        static Evidence of(Chain chain, List<Checkpoint> checkpoints) {
            long replacedAt = NONE;
            long rewrittenFrom = NONE;
            for (int count = checkpoints.size(); count > 0; count--) {
                switch (chain.check(checkpoints.get(count - 1))) {
                    case Verdict.Intact _ -> {
                        return new Evidence(checkpoints.subList(0, count), replacedAt, rewrittenFrom);
                    }
                    case Verdict.Replaced(long block) -> replacedAt = Math.min(replacedAt, block);
                    case Verdict.Rewritten(long fromBlock) -> rewrittenFrom = Math.min(rewrittenFrom, fromBlock);
                    case Verdict.Unknown _ -> {}
                }
            }
            return new Evidence(List.of(), replacedAt, rewrittenFrom);
        }

        long firstInDoubt() {
            long afterHolding = holding.isEmpty() ? 0 : holding.getLast().block() + 1;
            return rewrittenFrom == NONE ? afterHolding : Math.max(afterHolding, rewrittenFrom);
        }
    }
}
