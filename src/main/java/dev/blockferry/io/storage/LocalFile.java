package dev.blockferry.io.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads rather than maps, because a mapped file that shrinks, or whose server goes away, faults the reader. */
final class LocalFile implements InputFile {
    /** The JDK keeps a native buffer of the size of the largest read for each thread. */
    private static final int READ_BYTES = 1 << 20;

    private final Path path;
    private final StoredFile listed;
    private final LocalRoots roots;
    private @Nullable FileChannel channel;

    LocalFile(Path path, StoredFile listed, LocalRoots roots) {
        this.path = path;
        this.listed = listed;
        this.roots = roots;
    }

    @Override
    public ByteBuffer readRange(long offset, int length) {
        Objects.checkFromIndexSize(offset, length, listed.size());
        return readRange(offset, length, new byte[length]);
    }

    @Override
    public ByteBuffer readRange(long offset, int length, byte[] spare) {
        Objects.checkFromIndexSize(offset, length, listed.size());
        try {
            FileChannel open = channel();
            ByteBuffer bytes = ByteBuffer.wrap(spare, 0, length);
            while (bytes.position() < length) {
                bytes.limit(bytes.position() + Math.min(READ_BYTES, length - bytes.position()));
                if (open.read(bytes, offset + bytes.position()) < 0) {
                    throw StoredFile.changed(name());
                }
            }
            // Checked afterwards, so that bytes of a file that was rewritten in place are never handed out.
            if (!listed.equals(
                    LocalFolder.describe(listed.name(), Files.readAttributes(path, BasicFileAttributes.class)))) {
                throw StoredFile.changed(name());
            }
            return bytes.flip();
        } catch (NoSuchFileException e) {
            throw StoredFile.changed(name());
        } catch (IOException e) {
            throw LocalFolder.unreachable(path, e);
        }
    }

    private synchronized FileChannel channel() throws IOException {
        // Interrupting one reader closes the channel for all.
        if (channel == null || !channel.isOpen()) {
            channel = FileChannel.open(roots.resolve(path), StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);
        }
        return channel;
    }

    @Override
    public String name() {
        return path.toString();
    }

    @Override
    public synchronized void close() throws IOException {
        if (channel != null) {
            channel.close();
        }
    }
}
