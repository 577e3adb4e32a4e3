package dev.blockferry.io.parquet;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Reads a span from front to back, a window at a time. From a slow store, the next window is always on its way. */
final class SpanReader {
    private final FileBytes file;
    private final long end;
    private final int windowBytes;
    private final byte[] spare;
    private ByteBuffer window = ByteBuffer.wrap(Bytes.NONE);
    private long nextWindow;
    private @Nullable Future<ByteBuffer> ahead;

    SpanReader(FileBytes file, Span span, int windowBytes, PageMemory memory) {
        // A new array for each window would be most of an export's garbage.
        spare = file.isSlow() || span.length() < windowBytes ? Bytes.NONE : memory.buffer(windowBytes);
        this.file = file;
        this.end = span.end();
        this.windowBytes = windowBytes;
        nextWindow = span.start();
        readAhead();
    }

    long remaining() {
        return end - nextWindow + window.remaining();
    }

    /** At least so many bytes, or all that remain, without consuming them. */
    ByteBuffer peek(int bytes) throws IOException {
        if (!window.hasRemaining() && nextWindow < end) {
            window = fetch();
        }
        int wanted = (int) Math.min(bytes, remaining());
        if (window.remaining() < wanted) {
            ByteBuffer joined = ByteBuffer.allocate((int) Math.min(remaining(), (long) wanted + windowBytes));
            joined.put(window);
            while (joined.position() < wanted) {
                joined.put(fetch());
            }
            window = joined.flip();
        }
        return window.slice();
    }

    void read(byte[] into, int length) throws IOException {
        for (int done = 0; done < length; ) {
            if (!window.hasRemaining()) {
                window = fetch();
            }
            int count = Math.min(length - done, window.remaining());
            window.get(into, done, count);
            done += count;
        }
    }

    void skip(int bytes) throws IOException {
        int left = bytes;
        while (left > window.remaining() && ahead != null) {
            left -= window.remaining();
            window = fetch();
        }
        int buffered = Math.min(left, window.remaining());
        window.position(window.position() + buffered);
        nextWindow += left - buffered;
    }

    private Span next() {
        return new Span(nextWindow, Math.min(end, nextWindow + windowBytes));
    }

    private ByteBuffer fetch() throws IOException {
        if (nextWindow >= end) {
            throw new EOFException("a page runs past its column");
        }
        Span span = next();
        ByteBuffer bytes = ahead == null ? file.read(span, spare) : FileBytes.await(ahead);
        nextWindow = span.end();
        readAhead();
        return bytes;
    }

    private void readAhead() {
        Span span = next();
        ahead = file.isSlow() && span.length() > 0 && !file.isPreloaded(span)
                ? FileBytes.inBackground(() -> file.read(span))
                : null;
    }
}
