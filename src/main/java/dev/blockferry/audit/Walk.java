package dev.blockferry.audit;

import dev.blockferry.destination.Ledger;
import dev.blockferry.engine.ForkFinder;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.source.Verdict;
import java.util.List;
import java.util.Optional;

/**
 * Goes through a table piece by piece for verify and repair, and tells faults from what only looks like one: a reorg
 * that the export has yet to follow, or followed during the comparison.
 */
final class Walk {
    private Walk() {}

    sealed interface Next {}

    /** @param report with the piece in it */
    record Piece(List<BlockTally> tallies, Report report) implements Next {}

    /** The export moved in a way that voids the comparison. */
    record Again() implements Next {}

    record End(Report report) implements Next {}

    static Report begin(Subject subject, Scope scope, boolean mayLowerFloor) {
        long floor = subject.ledger().origin().floor();
        long start = scope.startBlock().orElse(floor);
        long wanted = mayLowerFloor ? start : Math.max(start, floor);
        long firstKnown = Math.min(
                subject.chain().blocks().first(), subject.ledger().origin().coveredFrom());
        return Report.begin(
                Math.max(wanted, firstKnown), Math.min(scope.endBlock().orElse(Long.MAX_VALUE), subject.position()));
    }

    static Next next(Subject subject, Report before) {
        BlockRange covered = subject.chain().blocks();
        long coveredFrom = subject.ledger().origin().coveredFrom();
        Report report = before.skipping(Math.min(covered.first() - 1, before.endBlock()), coveredFrom);
        long first = report.currentBlock() + 1;
        long last = Math.min(report.endBlock(), Math.min(subject.position(), covered.last()));
        if (first > last) {
            return new End(report.skipping(report.endBlock(), coveredFrom));
        }

        BlockRange piece = subject.firstPiece(first, last);
        List<BlockTally> tallies = subject.compare(piece, _ -> {});
        if (tallies.stream().noneMatch(BlockTally::differs)) {
            return new Piece(tallies, report.plus(piece, tallies));
        }
        ForkFinder.Finding finding = subject.findFork();
        if (subject.isRecorded() && hasMoved(subject)) {
            return new Again();
        }
        if (!(finding instanceof ForkFinder.Fork fork) || fork.block() > piece.last()) {
            return new Piece(tallies, report.plus(piece, tallies));
        }
        if (fork.block() <= first) {
            return new End(report.skipping(report.endBlock(), coveredFrom));
        }
        List<BlockTally> settled =
                tallies.stream().filter(tally -> tally.block() < fork.block()).toList();
        return new Piece(settled, report.plus(new BlockRange(first, fork.block() - 1), settled));
    }

    /** Growth alone voids nothing, unless the fork had to be sought in digests, which growth prunes. */
    private static boolean hasMoved(Subject subject) {
        Ledger before = subject.ledger();
        Optional<Ledger> now = subject.assignment().target().ledger();
        if (now.isEmpty() || !(subject.chain().check(before.position()) instanceof Verdict.Intact)) {
            return !now.equals(Optional.of(before));
        }
        return !now.get().origin().equals(before.origin())
                || now.get().totals().reorgs() != before.totals().reorgs();
    }
}
