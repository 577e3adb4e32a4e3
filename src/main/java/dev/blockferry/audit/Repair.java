package dev.blockferry.audit;

import dev.blockferry.audit.Operation.Progress;
import dev.blockferry.destination.Correction;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.Load;
import dev.blockferry.destination.Writer;
import dev.blockferry.engine.ForkFinder;
import dev.blockferry.engine.Loaded;
import dev.blockferry.engine.Replay;
import dev.blockferry.engine.Transfer;
import dev.blockferry.rows.BlockRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * One step of a repair. It rewrites the ranges that differ, each in its own fenced transaction, and at the end brings
 * the ledger into line: with history that it loaded, and with a chain that the export could not follow.
 */
record Repair(Subject subject, Scope scope) {

    /** @param keepsHistory whether rows may only be added, since those of replaced blocks cannot be written again */
    private record Damage(BlockRange blocks, boolean keepsHistory) {}

    Progress step(Optional<Report> before) {
        Report report = before.orElseGet(() -> Walk.begin(subject, scope, true));
        if (!subject.isRecorded()) {
            Adoption.takeOver(subject);
            return Progress.going(report);
        }
        return switch (Walk.next(subject, report)) {
            case Walk.Piece piece -> Progress.going(mend(piece.tallies(), Optional.empty()) ? piece.report() : report);
            case Walk.Again _ -> Progress.going(report);
            case Walk.End end -> settleLedger(report) ? Progress.done(end.report()) : Progress.going(report);
        };
    }

    /** False if the ledger moved first and nothing was done. */
    private boolean mend(List<BlockTally> tallies, Optional<BlockRange> staleDigests) {
        List<Damage> damages = damages(tallies);
        if (damages.isEmpty() && staleDigests.isEmpty()) {
            return true;
        }
        Optional<Writer> claim = subject.claim();
        if (claim.isEmpty()) {
            return false;
        }
        try (Writer writer = claim.get()) {
            Ledger ledger = subject.ledger();
            for (Damage damage : damages) {
                ledger = ledger.withWritten(damage.blocks.last());
                rewrite(writer, ledger, damage);
            }
            if (staleDigests.isPresent()) {
                BlockRange blocks = staleDigests.get();
                subject.assignment()
                        .commitWithoutRows(
                                writer,
                                new Correction.Redigest(blocks),
                                ledger,
                                subject.source().digests(blocks, ledger.origin().digestKey(), ledger.horizon()));
            }
        }
        return true;
    }

    private static List<Damage> damages(List<BlockTally> tallies) {
        List<Damage> damages = new ArrayList<>();
        boolean open = false;
        for (BlockTally tally : tallies) {
            if (tally.differs()) {
                boolean continues = open && damages.getLast().keepsHistory == tally.keepsHistory();
                long first = continues ? damages.removeLast().blocks.first() : tally.block();
                damages.add(new Damage(new BlockRange(first, tally.block()), tally.keepsHistory()));
            }
            open = tally.differs();
        }
        return damages;
    }

    private void rewrite(Writer writer, Ledger ledger, Damage damage) {
        BlockRange blocks = damage.blocks;
        Optional<Replay> replay = damage.keepsHistory
                ? Optional.of(new Replay(subject.assignment().target().rows(subject.layout()), blocks))
                : Optional.empty();
        Transfer transfer =
                new Transfer(subject.source(), blocks, ledger.origin().digestKey(), ledger.horizon(), replay);
        try (Load load =
                writer.begin(damage.keepsHistory ? new Correction.Redigest(blocks) : new Correction.Erase(blocks))) {
            Loaded loaded = transfer.into(load);
            subject.assignment().commit(load, ledger, loaded.digests());
        }
    }

    /** False while more steps are needed. */
    private boolean settleLedger(Report walked) {
        Ledger recorded = subject.ledger();
        Ledger ledger = withHistory(recorded, walked);
        long checkThrough = Math.min(recorded.origin().coveredFrom() - 1, walked.currentBlock());
        ForkFinder.Finding finding = subject.findFork();
        boolean lost = finding instanceof ForkFinder.TooDeep || finding instanceof ForkFinder.RewrittenTooDeep;
        if (lost
                && walked.currentBlock() >= subject.position()
                && subject.chain().blocks().last() >= subject.position()) {
            ledger = ledger.withCheckpoints(List.of(subject.chain().checkpointAt(subject.position())));
            checkThrough = subject.position();
        }
        if (ledger.equals(recorded)) {
            return true;
        }

        // The walk saw many listings. The ledger may only vouch for this one once the digests agree with it.
        checkThrough = Math.min(checkThrough, subject.chain().blocks().last());
        OptionalLong stale = ForkFinder.firstDifference(
                subject.source(), ledger, subject.assignment().target(), checkThrough);
        if (stale.isPresent()) {
            BlockRange piece = subject.firstPiece(stale.getAsLong(), checkThrough);
            mend(subject.compare(piece, _ -> {}), Optional.of(piece));
            return false;
        }
        Optional<Writer> claim = subject.claim();
        if (claim.isPresent()) {
            try (Writer writer = claim.get()) {
                subject.assignment().commitWithoutRows(writer, Correction.NONE, ledger, List.of());
            }
        }
        return claim.isPresent();
    }

    /** Extends the covered blocks downwards, if the walk went from below them right up to them. */
    private Ledger withHistory(Ledger ledger, Report walked) {
        Ledger.Origin origin = ledger.origin();
        if (walked.currentBlock() < Math.min(origin.coveredFrom() - 1, subject.position())) {
            return ledger;
        }
        long floor = Math.min(origin.floor(), scope.startBlock().orElse(Long.MAX_VALUE));
        long coveredFrom = Math.min(
                origin.coveredFrom(),
                Math.max(walked.startBlock(), subject.chain().blocks().first()));
        long firstRows =
                Math.max(coveredFrom, subject.chain().firstBlockWithRows().orElse(Long.MAX_VALUE));
        long startBlock =
                coveredFrom < origin.coveredFrom() ? Math.min(origin.startBlock(), firstRows) : origin.startBlock();
        return ledger.withOrigin(origin.withHistory(floor, coveredFrom, startBlock));
    }
}
