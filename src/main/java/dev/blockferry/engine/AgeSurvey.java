package dev.blockferry.engine;

import dev.blockferry.destination.StoredBlocks;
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
    private final BlockTime time;
    private final Retention retention;
    private long read;
    private long expiredBelow;

    AgeSurvey(BlockTime time, Retention retention) {
        this.time = time;
        this.retention = retention;
    }

    /** Right after a block with rows. The empty blocks that follow may be recent, and a reorg may give them rows. */
    long expiredBelow() {
        return expiredBelow;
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
        return stored.extent()
                .flatMap(blocks -> stored.latestSecond(blocks.last(), time))
                .map(newest -> retention.cutoff(now, newest));
    }

    /** For blocks that may have been replaced. */
    void forgetFrom(long block) {
        read = Math.min(read, Math.max(0, block));
        expiredBelow = Math.min(expiredBelow, read);
    }
}
