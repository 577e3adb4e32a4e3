package dev.blockferry.engine;

import java.time.Duration;
import java.time.Instant;

/** Holds a table to an average number of rows a second, in microbatches of about a second's worth. */
final class Throttle {
    private final long rowsPerSecond;
    private long bytesPerRow = 256;
    private Instant resumeAt = Instant.MIN;

    /** @param rowsPerSecond 0 for no limit */
    Throttle(long rowsPerSecond) {
        this.rowsPerSecond = rowsPerSecond;
    }

    boolean isOn() {
        return rowsPerSecond > 0;
    }

    long microbatchBytes(long usual) {
        return isOn() ? (long) Math.min((double) usual, (double) rowsPerSecond * bytesPerRow) : usual;
    }

    Duration delay(Instant now) {
        return resumeAt.isAfter(now) ? Duration.between(now, resumeAt) : Duration.ZERO;
    }

    void loaded(Instant startedAt, Loaded loaded) {
        if (isOn() && loaded.rows() > 0) {
            bytesPerRow = Math.max(1, loaded.bytes() / loaded.rows());
            resumeAt = startedAt.plus(Duration.ofSeconds(loaded.rows()).dividedBy(rowsPerSecond));
        }
    }
}
