package dev.blockferry.engine;

import dev.blockferry.destination.Correction;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.TargetTable;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.error.Fault;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.source.Chain;
import dev.blockferry.source.Checkpoint;
import dev.blockferry.source.Checkpoints;
import dev.blockferry.source.SourceError;
import java.util.List;
import java.util.Optional;

/** Decides how a table goes on when its source no longer vouches for the position. */
public record Reconciler(TargetTable target, long maxReorgDepth) {
    sealed interface Decision {}

    /** Go on from a ledger that is intact in the listing, committing the correction with it. */
    public record Resume(Ledger ledger, Correction correction, Optional<FileRecord> files) implements Decision {
        public static Resume intact(Ledger ledger) {
            return new Resume(ledger, Correction.NONE, Optional.empty());
        }
    }

    /** Missing blocks prove nothing, so change nothing until the source does. */
    record Await(Optional<Fault> reason) implements Decision {}

    record Stop(Fault cause) implements Decision {}

    Decision reconcile(SourceReader source, Ledger ledger) {
        Chain chain = source.chain();
        long position = ledger.position().block();
        return switch (ForkFinder.find(source, ledger, target, maxReorgDepth)) {
            case ForkFinder.Unchanged(ForkFinder.Basis basis) -> rewind(ledger, basis, chain, position + 1);
            case ForkFinder.Fork(long block, ForkFinder.Basis basis) -> rewind(ledger, basis, chain, block);
            case ForkFinder.Lost(Fault fault) -> new Stop(fault);
            case ForkFinder.Behind _ -> new Await(chain.obstacle());
            case ForkFinder.Gap _ ->
                new Await(Optional.of(new Fault(
                        SourceError.SOURCE_GAP,
                        "The source starts at block %d and does not link to the position, block %d. Restore the files between them, or reset the table."
                                .formatted(chain.blocks().first(), position))));
            case ForkFinder.TooDeep(long block) ->
                new Stop(new Fault(
                        ExportError.REORG_TOO_DEEP,
                        "The source differs from the table at or below block %d, beyond the max_reorg_depth that digests were kept for. Nothing was changed. If the source is right, repair the table and start the job again."
                                .formatted(block)));
            case ForkFinder.Undigested undigested -> new Stop(undigested.fault());
            case ForkFinder.RewrittenTooDeep(long block) ->
                new Stop(new Fault(
                        ExportError.SOURCE_HISTORY_EXTENDED,
                        "Files arrived or changed that have other rows in block %d than the table, too far below its position, block %d, to load again from there. Nothing was changed. Repair the table and start the job again."
                                .formatted(block, position)));
        };
    }

    public static Ledger moved(Ledger ledger, List<Checkpoint> holding, Chain chain, long block) {
        return ledger.withCheckpoints(Checkpoints.append(holding, chain.checkpointAt(block)));
    }

    /** Takes a table to just below a block, which changes no row if that is its position. */
    public static Resume rewind(Ledger ledger, ForkFinder.Basis basis, Chain chain, long block) {
        long oldPosition = ledger.position().block();
        Ledger rewound = moved(ledger, basis.holding(), chain, block - 1);
        long fork = Ledgers.nextBlock(rewound.origin(), rewound.position());
        if (fork > oldPosition) {
            return new Resume(rewound, Correction.NONE, basis.files());
        }
        Ledger.Totals totals = rewound.totals();
        return new Resume(
                rewound.withTotals(
                        new Ledger.Totals(totals.rows(), totals.reorgs() + 1, totals.retiredRows(), totals.losses())),
                new Correction.Reorg(fork, oldPosition - fork + 1),
                basis.files());
    }

    /** Rows that a backfill adds between the floor and the covered blocks change no hash, so they are looked for. */
    static void checkHistory(SourceReader source, Ledger.Origin origin) {
        BlockRange chain = source.chain().blocks();
        long first = Math.max(origin.floor(), chain.first());
        long last = Math.min(origin.coveredFrom() - 1, chain.last());
        if (first <= last && source.hasRows(new BlockRange(first, last))) {
            throw new BlockferryException(
                    ExportError.SOURCE_HISTORY_EXTENDED,
                    "The source now has rows in blocks %d to %d, below where the export began. Repair the table to load them, and start the job again."
                            .formatted(first, last));
        }
    }
}
