package dev.blockferry.audit;

import dev.blockferry.destination.BlockDigest;
import dev.blockferry.destination.Correction;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.Writer;
import dev.blockferry.engine.Digester;
import dev.blockferry.engine.ForkFinder;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.source.SourceError;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gives a position to a table that something else filled, once it has proved equal to the source. Nothing is written
 * before that, so an adoption that is interrupted begins again.
 */
final class Adoption {
    private final long digestKey;
    private final List<BlockDigest> digests = new ArrayList<>();
    private @Nullable Ledger first;
    private long next;

    Adoption(long digestKey) {
        this.digestKey = digestKey;
    }

    /** Checks one piece, and returns true once the position is recorded. */
    boolean step(Subject subject) {
        if (first == null) {
            refuseRowsPastPosition(subject);
            first = subject.ledger();
            next = first.origin().coveredFrom();
        }
        if (subject.ledger().origin().coveredFrom() != first.origin().coveredFrom()) {
            throw startAgain();
        }
        if (next > subject.position()) {
            record(subject, first.horizon());
            return true;
        }

        BlockRange piece = subject.firstPiece(next, subject.position());
        Digester digester = new Digester(digestKey, piece, first.horizon());
        Optional<BlockTally> differing = subject.compare(piece, digester::add).stream()
                .filter(BlockTally::differs)
                .findFirst();
        if (differing.isPresent()) {
            Difference found = differing.get().difference();
            throw new BlockferryException(
                    AuditError.ADOPTED_TABLE_DIFFERS,
                    "The table differs from the source, first at block %d (%d missing, %d duplicate, %d unexpected rows). Nothing was changed. Verify this job to see all differences, or repair it to mend and adopt the table. If the table begins later, give start_block."
                            .formatted(found.startBlock(), found.missing(), found.duplicate(), found.unexpected()));
        }
        List<BlockDigest> more = digester.digests();
        if (!more.isEmpty() && more.getFirst().block() < first.horizon()) {
            digests.clear();
        }
        digests.addAll(more);
        next = piece.last() + 1;
        return false;
    }

    private static void refuseRowsPastPosition(Subject subject) {
        surplus(subject).ifPresent(blocks -> {
            throw new BlockferryException(
                    AuditError.ADOPTED_TABLE_DIFFERS,
                    "The table has rows up to block %d, past block %d that it is said to be complete to. Nothing was changed. Adopt it through that block, or repair this job to drop those rows."
                            .formatted(blocks.last(), subject.position()));
        });
    }

    private static Optional<BlockRange> surplus(Subject subject) {
        return subject.assignment()
                .target()
                .rows(subject.layout())
                .extent()
                .filter(extent -> extent.last() > subject.position())
                .map(extent -> new BlockRange(subject.position() + 1, extent.last()));
    }

    private void record(Subject subject, long horizon) {
        Ledger proposed = subject.ledger();
        Ledger ledger = new Ledger(
                proposed.origin().withDigestKey(digestKey),
                proposed.checkpoints(),
                horizon,
                proposed.highestWritten(),
                proposed.totals());
        // The pieces came from many listings, and the checkpoint vouches for this one alone.
        long from = ForkFinder.firstDigested(ledger, digests, ledger.origin().coveredFrom());
        if (from <= subject.position()
                && !digests.equals(
                        subject.source().digests(new BlockRange(from, subject.position()), digestKey, horizon))) {
            throw startAgain();
        }
        try (Writer writer = subject.claim().orElseThrow()) {
            subject.assignment().commitWithoutRows(writer, Correction.NONE, ledger, digests);
        }
    }

    private BlockferryException startAgain() {
        first = null;
        digests.clear();
        return new BlockferryException(
                SourceError.SOURCE_CHANGED,
                "The source changed while the table was checked, so the check begins again.");
    }

    /** Records the position without checking the rows, for a repair that is about to make them right. */
    static void takeOver(Subject subject) {
        Ledger ledger = subject.ledger();
        Optional<BlockRange> surplus = surplus(subject);
        surplus.ifPresent(blocks -> Subject.requireHead(subject.chain(), blocks.last()));
        List<BlockDigest> digests = subject.source().recentDigests(ledger);
        try (Writer writer = subject.claim().orElseThrow()) {
            subject.assignment()
                    .commitWithoutRows(
                            writer,
                            surplus.<Correction>map(Correction.Erase::new).orElse(Correction.NONE),
                            ledger,
                            digests);
        }
    }
}
