package dev.blockferry.engine.verify;

import dev.blockferry.destination.Ledger;
import dev.blockferry.engine.Difference;
import dev.blockferry.engine.verify.Operation.Progress;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * One step of a verify.
 *
 * @param isFollowed whether a job is running that will follow a reorg. If none is, orphaned rows are a difference.
 */
record Verification(TableAndSource table, Scope scope, BooleanSupplier isFollowed) {
    Progress step(Optional<Report> before) {
        RangeComparer comparer = new RangeComparer(table, scope);
        Report report = before.orElseGet(comparer::begin);
        return switch (comparer.next(report)) {
            case RangeComparer.Piece piece
            when piece.fork().isPresent() && isFollowed.getAsBoolean() ->
                Progress.going(upToTheFork(piece, piece.fork().getAsLong()));
            case RangeComparer.Piece piece -> Progress.going(piece.report());
            case RangeComparer.Again _ -> Progress.going(report);
            case RangeComparer.End(Report walked) ->
                pastThePosition(comparer.finish(walked))
                        .map(this::suggestingFloor)
                        .map(Progress::done)
                        .orElse(Progress.going(walked));
        };
    }

    /** Empty if the export moved meanwhile. */
    private Optional<Report> pastThePosition(Report finished) {
        Optional<KeptCopies> copies = KeptCopies.find(table, scope);
        if (copies.isPresent() && !table.context().target().ledger().equals(Optional.of(table.ledger()))) {
            return Optional.empty();
        }
        Report report =
                copies.map(KeptCopies::difference).map(finished::plusSurplus).orElse(finished);
        return switch (Surplus.find(table, scope)) {
            case Surplus.None _ -> Optional.of(report);
            case Surplus.Unsure _ -> Optional.empty();
            case Surplus.Found(Difference rows) -> Optional.of(report.plusSurplus(rows));
        };
    }

    /** If all that differs is that the table begins later than its export did, as after a clean-up by hand. */
    private Report suggestingFloor(Report report) {
        Ledger.Origin origin = table.ledger().origin();
        boolean whole = scope.startBlock().orElse(0) <= origin.floor()
                && scope.endBlock().isEmpty();
        if (!whole
                || !table.isVouchedFor()
                || report.differences().size() != 1
                || table.chain().networks().size() > 1) {
            return report;
        }
        Difference only = report.differences().getFirst();
        boolean deleted = only.startBlock() >= Math.max(origin.startBlock(), origin.floor())
                && table.storedBlocks()
                        .extent()
                        .filter(stored -> stored.first() > only.endBlock())
                        .isPresent();
        return deleted ? report.withFloor(new FloorNotes(origin.floor(), 0, only.endBlock() + 1)) : report;
    }

    private Report upToTheFork(RangeComparer.Piece piece, long fork) {
        Report before = piece.before();
        return before.plus(
                        Math.max(before.currentBlock(), fork - 1),
                        piece.tallies().stream()
                                .filter(tally -> tally.block() < fork)
                                .toList())
                .skipping(Math.min(before.endBlock(), table.position()), NotCompared.Reason.REORG_PENDING);
    }
}
