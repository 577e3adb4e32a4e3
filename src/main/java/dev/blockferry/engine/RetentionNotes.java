package dev.blockferry.engine;

import dev.blockferry.destination.Ledger;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.source.Chain;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a dry run says of retention, and of a floor that was raised. */
final class RetentionNotes {
    private RetentionNotes() {}

    /** Whether the user has asked for the blocks below the floor to be left out, whatever start block a job has. */
    static boolean explainFloor(ExportSpec spec, Ledger.Origin origin) {
        return spec.retention().isLimited() || origin.hasRaisedFloor();
    }

    static List<String> ofFresh(ExportSpec asked, ExportSpec narrowed, Chain chain) {
        return BlockRange.of(
                        Ledgers.firstBlock(asked, chain),
                        narrowed.bounds().startBlock().orElse(0) - 1)
                .stream()
                .map("Retention leaves out blocks %s, which are older than its window."::formatted)
                .toList();
    }

    static List<String> of(Window window, Ledger ledger) {
        ExportSpec spec = window.spec();
        Ledger.Origin origin = ledger.origin();
        if (!explainFloor(spec, origin)) {
            return List.of();
        }
        Chain chain = window.source().chain();
        long first = window.estimatedFirstBlock(0, spec.bounds().target(chain));
        Optional<BlockRange> expired = BlockRange.of(Math.max(origin.floor(), origin.startBlock()), first - 1);
        List<String> notes = new ArrayList<>();
        // The source may no longer have the blocks that would tell their age.
        spec.retention()
                .cutoff(window.now())
                .filter(_ -> expired.isEmpty() && chain.blocks().first() > origin.coveredFrom())
                .ifPresent(cutoff -> notes.add("Retention may delete any rows from before %s.".formatted(cutoff)));
        expired.ifPresent(blocks ->
                notes.add("Retention will delete the rows of blocks %s, and later ones as they leave its window."
                        .formatted(blocks)));
        long wanted = Math.max(
                Math.max(first, spec.bounds().startBlock().orElse(0)),
                chain.blocks().first());
        if (wanted < origin.floor()) {
            notes.add("The table's floor is block %d. A repair with start_block %d loads the older blocks."
                    .formatted(origin.floor(), wanted));
        }
        return notes;
    }
}
