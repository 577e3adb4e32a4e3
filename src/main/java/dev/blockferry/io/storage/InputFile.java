package dev.blockferry.io.storage;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Random access to one version of a file, from any number of threads. */
public interface InputFile extends Closeable {
    /** The path or the URL, for messages. */
    String name();

    /** The buffer is on the heap. Throws {@code SOURCE_CHANGED} if the file vanished or has another version. */
    ByteBuffer readRange(long offset, int length);

    /** The same, but it may put the bytes into {@code spare}, which is at least so long. */
    default ByteBuffer readRange(long offset, int length, byte[] spare) {
        return readRange(offset, length);
    }

    @Override
    default void close() throws IOException {}
}
