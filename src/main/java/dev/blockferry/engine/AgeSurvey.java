package dev.blockferry.engine;

import dev.blockferry.destination.StoredBlocks;
import dev.blockferry.error.Fault;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.BlockTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;

/**
 * Reads the times of a table's rows from the oldest up, a bounded number at once, to learn which have expired. It stops
 * at the first block with a row that has not, whatever follows. A row without a time goes with the next that has one.
 */
final class AgeSurvey {
    /** The year 5138 in seconds, and 1973 in milliseconds. */
    private static final long IMPLAUSIBLE_SECOND = 100_000_000_000L;

    private final BlockTime time;
    private final Retention retention;
    private long read;
    private long expiredBelow;
    private Optional<Fault> obstacle = Optional.empty();

    AgeSurvey(BlockTime time, Retention retention) {
        this.time = time;
        this.retention = retention;
    }

    /** Right after a block with rows. The empty blocks that follow may be recent, and a reorg may give them rows. */
    long expiredBelow() {
        return expiredBelow;
    }

    /** Why the times that it last saw let no row expire. */
    Optional<Fault> obstacle() {
        return obstacle;
    }

    /**
     * Returns whether there is more to read below the limit.
     *
     * @param lastAtOnce the last block of a range that one query may reach
     */
    boolean advance(StoredBlocks stored, Instant now, long limit, ToLongFunction<BlockRange> lastAtOnce) {
        Instant cutoff = read < limit ? cutoff(stored, now).orElse(null) : null;
        if (cutoff == null) {
            return false;
        }
        long last = lastAtOnce.applyAsLong(new BlockRange(read, limit - 1));
        OptionalLong recent = stored.firstSince(new BlockRange(read, last), time, cutoff);
        long end = recent.orElse(last + 1);
        if (end > read) {
            stored.lastBefore(new BlockRange(read, end - 1), time, cutoff).ifPresent(block -> expiredBelow = block + 1);
        }
        read = end;
        return recent.isEmpty() && read < limit;
    }

    /** Whether the first block with rows in a range expired longer ago than the slack. */
    boolean isOverdue(StoredBlocks stored, BlockRange blocks, Instant now, Duration slack) {
        return stored.list(blocks, 1).stream()
                .anyMatch(first -> cutoff(stored, now)
                        .filter(cutoff -> stored.lastBefore(new BlockRange(first, first), time, cutoff.minus(slack))
                                .isPresent())
                        .isPresent());
    }

    /** Empty while the newest block has no time. */
    private Optional<Instant> cutoff(StoredBlocks stored, Instant now) {
        Optional<Long> block = stored.extent().map(BlockRange::last);
        Optional<Long> newest = block.flatMap(last -> stored.latestSecond(last, time));
        obstacle = block.filter(_ -> newest.isEmpty() || newest.get() >= IMPLAUSIBLE_SECOND)
                .map(last -> new Fault(
                        ExportError.RETENTION_NOT_SUPPORTED,
                        "Old rows are not removed, because \"%s\" of the newest block, %d, is %s. Limit the table by blocks, not by days."
                                .formatted(
                                        time.name(),
                                        last,
                                        newest.map("%d, which is no time in seconds since 1970"::formatted)
                                                .orElse("null"))));
        return newest.map(second -> retention.cutoff(now, second));
    }

    /** For blocks that may have been replaced. */
    void forgetFrom(long block) {
        read = Math.min(read, Math.max(0, block));
        expiredBelow = Math.min(expiredBelow, read);
    }
}
