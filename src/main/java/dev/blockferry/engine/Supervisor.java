package dev.blockferry.engine;

import dev.blockferry.destination.LoggedReorg;
import java.time.Duration;

/** Whoever runs an export. Called on the stepping thread. */
public interface Supervisor {
    /**
     * Asks the control database, not a cache, whether this run may still write; false if that cannot be confirmed.
     * Called before a claim, so as not to fence a successor, and after it, so that a claim made after a stop's
     * revocation is never used.
     */
    boolean holdsLease();

    /** The table was claimed, which fences every earlier writer and settles every earlier commit. */
    default void claimed() {}

    /** A commit may yet be applied, at any time until the next claim or revocation. */
    default void commitInDoubt() {}

    default void committed(Loaded loaded, Duration commitTime) {}

    default void reorged(LoggedReorg reorg) {}

    /** The build of an index has begun or ended. */
    default void indexing(String message) {}
}
