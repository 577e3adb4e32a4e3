package dev.blockferry.engine;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Spaces the commits of a table that has caught up. Where a warehouse is billed while awake, they fall on multiples of
 * the interval since the epoch, so that all tables on all workers wake it together without talking to each other.
 */
final class CommitPacer {
    private final Duration interval;
    private final boolean aligned;
    private boolean caughtUp;
    private Instant earliest = Instant.MIN;
    private @Nullable Instant slot;

    CommitPacer(Duration interval, boolean aligned) {
        this.interval = interval;
        this.aligned = aligned && interval.toMillis() > 0;
    }

    boolean hasCaughtUp() {
        return caughtUp;
    }

    /** How long work that is ready now must wait. */
    Duration delay(Instant now) {
        if (!caughtUp) {
            return Duration.ZERO;
        }
        if (aligned && (slot == null || !now.isBefore(slot.plus(interval)))) {
            long millis = interval.toMillis();
            Instant ready = now.isAfter(earliest) ? now : earliest;
            slot = Instant.ofEpochMilli(Math.ceilDiv(ready.toEpochMilli(), millis) * millis);
        }
        Instant due = slot == null ? earliest : slot;
        return due.isAfter(now) ? Duration.between(now, due) : Duration.ZERO;
    }

    void committed(Instant now, boolean reachedTarget) {
        // Counting from the slot, not from the end of the commit, keeps the next slot within reach.
        boolean inSlot = slot != null && !slot.isAfter(now);
        earliest = (slot != null && inSlot ? slot : now).plus(interval);
        held(reachedTarget);
    }

    /** The work that was ready needed no commit. */
    void held(boolean reachedTarget) {
        caughtUp = reachedTarget;
        slot = null;
    }
}
