package dev.blockferry.destination;

import dev.blockferry.error.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Work beside a table's loads that may wait for readers or take hours: indexes, the next partition, and partitions that
 * have expired. It changes no row that a ledger vouches for, so it needs no claim and can be interrupted anywhere.
 */
public interface Upkeep extends AutoCloseable {
    Upkeep NONE = new Upkeep() {
        @Override
        public void pursue(Ledger recorded, Stage stage) {}

        @Override
        public void lookAgain() {}

        @Override
        public boolean await(Duration atMost) {
            return true;
        }

        @Override
        public Optional<Fault> failure() {
            return Optional.empty();
        }

        @Override
        public List<String> takeNews() {
            return List.of();
        }

        @Override
        public void close() {}
    };

    /** How far the export has come. Indexes wait until it has caught up. */
    enum Stage {
        BACKFILLING,
        FOLLOWING,
        ENDED
    }

    /** Starts whatever is due. Never waits, and costs nothing while nothing is. */
    void pursue(Ledger recorded, Stage stage);

    /** Forgets what was done, since the table may be another by now. */
    void lookAgain();

    /** Whether all that was due is done. Throws what has kept it from that; the next {@link #pursue} tries again. */
    boolean await(Duration atMost);

    /** What keeps failing. Any thread may ask. */
    Optional<Fault> failure();

    /** Which builds of indexes have begun or ended since the last call, as sentences. */
    List<String> takeNews();

    /** Cancels what is under way, without waiting. */
    @Override
    void close();
}
