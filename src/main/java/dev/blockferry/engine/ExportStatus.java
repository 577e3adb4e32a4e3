package dev.blockferry.engine;

import dev.blockferry.destination.Ledger;
import dev.blockferry.error.Fault;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What an export last saw. Retries and endings are not in it: whoever steps the export decides those.
 *
 * @param claimed whether the destination has answered, so that an empty {@code recorded} means a fresh table
 * @param recorded as committed; held and in-flight progress is not in it
 * @param startBlock where the export began or, while it is fresh, where it would
 * @param target the last block that the export may reach now
 * @param obstacle why the export cannot go past its position
 */
public record ExportStatus(
        TableState state,
        boolean claimed,
        Optional<Ledger> recorded,
        OptionalLong startBlock,
        OptionalLong sourceHead,
        OptionalLong target,
        Optional<Fault> obstacle) {
    static final ExportStatus PENDING = new ExportStatus(
            TableState.PENDING,
            false,
            Optional.empty(),
            OptionalLong.empty(),
            OptionalLong.empty(),
            OptionalLong.empty(),
            Optional.empty());

    public ExportStatus in(TableState reached) {
        return in(reached, Optional.empty());
    }

    public ExportStatus in(TableState reached, Optional<Fault> reason) {
        return new ExportStatus(reached, claimed, recorded, startBlock, sourceHead, target, reason);
    }

    ExportStatus recording(Optional<Ledger> ledger) {
        OptionalLong start =
                ledger.isPresent() ? OptionalLong.of(ledger.get().origin().startBlock()) : startBlock;
        return new ExportStatus(state, true, ledger, start, sourceHead, target, obstacle);
    }

    ExportStatus beginningAt(long block) {
        return new ExportStatus(state, claimed, recorded, OptionalLong.of(block), sourceHead, target, obstacle);
    }

    ExportStatus withSource(OptionalLong head, OptionalLong lastWanted) {
        return new ExportStatus(state, claimed, recorded, startBlock, head, lastWanted, obstacle);
    }
}
