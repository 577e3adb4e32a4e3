package dev.blockferry.engine;

import dev.blockferry.destination.Ledger;
import java.time.Duration;
import java.time.Instant;

/** Microbatches without rows that an {@code append} export has passed but not recorded. */
record HeldProgress(Ledger ledger, int microbatches, Instant since) {
    static final int MOST_MICROBATCHES = 64;

    HeldProgress plus(Ledger further) {
        return new HeldProgress(further, microbatches + 1, since);
    }

    HeldProgress withFloor(long floor) {
        return new HeldProgress(ledger.withFloor(floor), microbatches, since);
    }

    /** Zero or negative once it must be recorded. */
    Duration timeLeft(Instant now, Duration heartbeat) {
        return microbatches >= MOST_MICROBATCHES ? Duration.ZERO : heartbeat.minus(Duration.between(since, now));
    }
}
