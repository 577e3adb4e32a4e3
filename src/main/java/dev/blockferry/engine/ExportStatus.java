package dev.blockferry.engine;

import dev.blockferry.destination.Ledger;
import dev.blockferry.error.Fault;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What an export last saw.
 *
 * @param claimed whether the destination has answered, so that an empty {@code recorded} means a fresh table
 * @param recorded as committed; held and in-flight progress is not in it
 * @param startBlock where the export began or, while it is fresh, where it would
 * @param fault why the export is retrying, has failed or cannot go past its position
 */
public record ExportStatus(
        Phase phase,
        boolean claimed,
        Optional<Ledger> recorded,
        OptionalLong startBlock,
        OptionalLong sourceHead,
        Optional<Fault> fault) {
    public enum Phase {
        PENDING,
        CATCHING_UP,
        FOLLOWING,
        SOURCE_BEHIND,
        RETRYING,
        COMPLETED,
        FAILED
    }
}
