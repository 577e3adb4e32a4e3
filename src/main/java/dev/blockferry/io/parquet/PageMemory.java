package dev.blockferry.io.parquet;

import dev.blockferry.error.BlockferryException;
import dev.blockferry.source.SourceError;
import java.io.InterruptedIOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * The heap that one row group's outsized pages hold, since a page is decompressed whole. All readers of a process share
 * an eighth of the heap. One that needs more waits for its turn, in which it may have half and waits for nobody. So
 * whether a file can be read does not depend on what else is.
 */
final class PageMemory implements AutoCloseable {
    static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 2;

    private static final Semaphore SHARED_MEGABYTES = new Semaphore(megabytes(MOST_BYTES / 4));
    private static final Semaphore TURN = new Semaphore(1, true);
    private static final long PATIENCE_MINUTES = 5;
    private static final SpareBuffers SPARE = new SpareBuffers(Math.min(MOST_BYTES / 8, 64L << 20));

    private final boolean shares;

    /** Weak, since a reader drops a buffer that a page has outgrown. */
    private final List<WeakReference<byte[]>> borrowed = new ArrayList<>();

    private long held;
    private int shared;
    private boolean hasTurn;

    private PageMemory(boolean shares) {
        this.shares = shares;
    }

    static PageMemory shared() {
        return new PageMemory(true);
    }

    /** For a look at one column, which runs ahead of the rows and so must not take the turn that they need. */
    static PageMemory apart() {
        return new PageMemory(false);
    }

    /** @param bytes more, or if negative fewer */
    void hold(long bytes) throws InterruptedIOException {
        long wanted = held + bytes;
        if (wanted > MOST_BYTES) {
            throw new TooLarge("pages of " + megabytes(wanted) + " MiB at once", 2 * wanted);
        }
        if (shares) {
            share(megabytes(wanted));
        }
        held = wanted;
    }

    /** For a page of ordinary size. It is at least so long, has any content, and must not be used after closing. */
    byte[] buffer(int size) {
        if (!shares || size < SpareBuffers.LEAST_BYTES) {
            return new byte[size];
        }
        byte[] buffer = SPARE.take(size);
        borrowed.add(new WeakReference<>(buffer));
        return buffer;
    }

    @Override
    public void close() {
        borrowed.stream().map(WeakReference::get).filter(Objects::nonNull).forEach(SPARE::giveBack);
        borrowed.clear();
        keepOnly(0);
        held = 0;
    }

    private void share(int megabytes) throws InterruptedIOException {
        if (megabytes > shared && SHARED_MEGABYTES.tryAcquire(megabytes - shared)) {
            shared = megabytes;
        }
        if (megabytes <= shared) {
            keepOnly(megabytes);
        } else if (!hasTurn) {
            awaitTurn();
        }
    }

    private void keepOnly(int megabytes) {
        SHARED_MEGABYTES.release(shared - megabytes);
        shared = megabytes;
        if (hasTurn) {
            hasTurn = false;
            TURN.release();
        }
    }

    private void awaitTurn() throws InterruptedIOException {
        try {
            hasTurn = TURN.tryAcquire(PATIENCE_MINUTES, TimeUnit.MINUTES);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
        if (!hasTurn) {
            throw new BlockferryException(
                    SourceError.SOURCE_STALLED,
                    "Other tables have kept the memory for large Parquet pages for %d minutes. Raise the worker's heap."
                            .formatted(PATIENCE_MINUTES));
        }
    }

    private static int megabytes(long bytes) {
        return (int) Math.min(Math.ceilDiv(bytes, 1 << 20), Integer.MAX_VALUE);
    }
}
