package dev.blockferry.destination;

import java.util.Optional;

/** A claim on a table. Used by one thread. After any commit that did not succeed, close it and claim again. */
public interface Writer extends AutoCloseable {
    /** What the destination had recorded when the claim was made; empty for a fresh table. */
    Optional<Ledger> ledger();

    /**
     * Reserves what one load needs, waiting for a connection if necessary. Sends nothing: a load that is closed without
     * a write or a commit leaves no trace.
     */
    Load begin(Correction correction);

    /**
     * Begins a load without a correction behind those that are open, or returns empty if that would mean waiting, which
     * could deadlock with their own commits. Loads are committed in the order in which they were begun.
     */
    Optional<Load> tryBeginNext();

    /** Whether the table still exists and the token and sequence number are still this writer's. No load is open. */
    boolean isCurrent();

    @Override
    void close();
}
