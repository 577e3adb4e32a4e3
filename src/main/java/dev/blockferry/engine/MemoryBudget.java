package dev.blockferry.engine;

import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;

/** Bounds how much is being decoded at once in a process, so that many backfills slow down instead of failing. */
final class MemoryBudget {
    private static final int MEGABYTE = 1 << 20;
    /** Rows stream, so a read of any size holds no more than the reader's pages and a few batches. */
    private static final int STREAM_MEGABYTES = 64;
    /** Reads this small follow the head. They never queue behind backfills; connections bound their number. */
    private static final long EXEMPT_BYTES = 2L * MEGABYTE;

    private final Semaphore megabytes;
    private final int largestShare;

    MemoryBudget(long bytes) {
        int total = Math.clamp(bytes / MEGABYTE, 1, Integer.MAX_VALUE);
        megabytes = new Semaphore(total, true);
        largestShare = Math.min(total, STREAM_MEGABYTES);
    }

    interface Share extends AutoCloseable {
        @Override
        void close();
    }

    Share take(long estimatedBytes) {
        int size = sizeFor(estimatedBytes);
        try {
            if (size > 0) {
                megabytes.acquire(size);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
        return () -> megabytes.release(size);
    }

    /** For an extra stream, which must neither wait nor overtake a table that has none. */
    Optional<Share> tryTake(long estimatedBytes) {
        int size = sizeFor(estimatedBytes);
        if (size > 0 && (megabytes.hasQueuedThreads() || !megabytes.tryAcquire(size))) {
            return Optional.empty();
        }
        return Optional.of(() -> megabytes.release(size));
    }

    private int sizeFor(long estimatedBytes) {
        return estimatedBytes <= EXEMPT_BYTES ? 0 : Math.clamp(2 * (estimatedBytes / MEGABYTE), 1, largestShare);
    }
}
