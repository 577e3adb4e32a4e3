package dev.blockferry.io.parquet;

import dev.blockferry.error.BlockferryException;
import dev.blockferry.io.storage.Folder;
import dev.blockferry.io.storage.InputFile;
import dev.blockferry.io.storage.StoredFile;
import dev.blockferry.source.SourceError;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.apache.arrow.memory.OutOfMemoryException;
import org.jspecify.annotations.Nullable;

/** An open file, and the errors that name it. */
final class FileBytes implements AutoCloseable {
    private final InputFile input;
    private final Span whole;
    private final boolean slow;
    private volatile @Nullable Preloaded preloaded;

    private record Preloaded(Span span, ByteBuffer bytes) {}

    FileBytes(Folder folder, StoredFile file) {
        input = folder.open(file);
        whole = new Span(0, file.size());
        slow = folder.parallelReads() > 1;
    }

    long size() {
        return whole.end();
    }

    /** Whether a read takes long enough that it pays to make few, large and early ones. */
    boolean isSlow() {
        return slow;
    }

    /** Serves later reads within the span from memory. */
    void preload(Span span) throws IOException {
        preloaded = new Preloaded(span, read(span));
    }

    boolean isPreloaded(Span span) {
        Preloaded held = preloaded;
        return held != null && held.span().contains(span);
    }

    ByteBuffer read(Span span) throws IOException {
        return read(span, Bytes.NONE);
    }

    /** @param spare may get the bytes, if it is long enough */
    ByteBuffer read(Span span, byte[] spare) throws IOException {
        if (!whole.contains(span)) {
            throw new IOException("it refers to bytes past its end");
        }
        int length = Math.toIntExact(span.length());
        Preloaded held = preloaded;
        if (held != null && held.span().contains(span)) {
            return held.bytes().slice((int) (span.start() - held.span().start()), length);
        }
        return (length > spare.length
                        ? input.readRange(span.start(), length)
                        : input.readRange(span.start(), length, spare))
                .slice();
    }

    static <T> Future<T> inBackground(Callable<T> work) {
        var task = new FutureTask<>(work);
        Thread.ofVirtual().name("parquet-read-ahead").start(task);
        return task;
    }

    static <T> T await(Future<T> future) throws IOException {
        try {
            return future.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } catch (ExecutionException e) {
            switch (e.getCause()) {
                case IOException cause -> throw cause;
                case RuntimeException cause -> throw cause;
                case Error cause -> throw cause;
                case null, default -> throw new IOException(e);
            }
        }
    }

    /** Decoders signal damage with all kinds of exceptions, so any that has no meaning of its own counts as that. */
    RuntimeException failure(Exception cause) {
        if (cause instanceof BlockferryException || cause instanceof OutOfMemoryException) {
            return (RuntimeException) cause;
        }
        if (cause instanceof TooLarge tooLarge) {
            return tooLarge("a column", tooLarge);
        }
        if (cause instanceof InterruptedIOException) {
            return new BlockferryException(
                    SourceError.SOURCE_UNREACHABLE, "Reading " + input.name() + " was interrupted.", cause);
        }
        String reason = cause.getMessage() == null ? "it ends too early" : cause.getMessage();
        return new BlockferryException(
                SourceError.SOURCE_FILE_UNREADABLE,
                input.name() + " is damaged or still being written (" + reason
                        + "). If this lasts, restore the file or have it written again.",
                cause);
    }

    BlockferryException tooLarge(String place, TooLarge cause) {
        return unsupported("has in " + place + ", " + cause.getMessage()
                + ". Raise the heap, leave the column out, or write the file with smaller pages and values.");
    }

    BlockferryException invalid(String predicate) {
        return new BlockferryException(SourceError.SOURCE_INVALID, input.name() + " " + predicate);
    }

    BlockferryException unsupported(String predicate) {
        return new BlockferryException(SourceError.SOURCE_UNSUPPORTED, input.name() + " " + predicate);
    }

    @Override
    public void close() {
        try {
            input.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }
}
