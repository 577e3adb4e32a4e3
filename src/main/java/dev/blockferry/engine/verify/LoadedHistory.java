package dev.blockferry.engine.verify;

import dev.blockferry.destination.Ledger;
import dev.blockferry.rows.BlockRange;
import java.util.Optional;

/** What a repair has loaded below the blocks that its table covered. */
record LoadedHistory(TableAndSource table, Scope scope) {
    /** Extends the covered blocks downwards, if the range goes from below them right up to them. */
    Ledger.Origin origin(Report walked, long lowest) {
        Ledger.Origin origin = table.ledger().origin();
        if (walked.endBlock() < Math.min(origin.coveredFrom() - 1, table.position()) || hasExpired(walked, lowest)) {
            return origin;
        }
        long floor = Math.min(origin.floor(), scope.startBlock().orElse(Long.MAX_VALUE));
        if (lowest >= origin.coveredFrom()) {
            return origin.withHistory(floor, origin.coveredFrom(), origin.startBlock());
        }
        long firstRows = Math.max(lowest, table.chain().firstBlockWithRows().orElse(Long.MAX_VALUE));
        return origin.withHistory(floor, lowest, Math.min(origin.startBlock(), firstRows));
    }

    /** Whether the oldest rows that this repair has loaded below the floor are gone again, which moves no floor. */
    private boolean hasExpired(Report walked, long lowest) {
        long loadedBelow = Math.min(
                table.ledger().origin().coveredFrom(),
                walked.resumption().trail().firstUnchecked(table.chain(), lowest));
        return BlockRange.of(lowest, loadedBelow - 1)
                .flatMap(table.chain().blocks()::within)
                .flatMap(loaded -> table.storedBlocks().list(loaded, 1).stream()
                        .findFirst()
                        .map(first -> BlockRange.of(loaded.first(), first - 1))
                        .orElse(Optional.of(loaded)))
                .filter(table.source()::hasRows)
                .isPresent();
    }
}
