package dev.blockferry.storage;

import dev.hardwood.InputFile;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Fetches the ranges asked for and, once, the object's tail, which holds the footer and all of a small file. */
final class S3File implements InputFile {
    static final int TAIL_BYTES = 64 << 10;
    /** One connection to S3 carries under 100 MB/s, so a long range is fetched in parts at once. */
    static final int PART_BYTES = 8 << 20;

    private static final int PARALLEL_PARTS = 4;

    private final S3Store store;
    private final S3Location folder;
    private final StoredFile file;
    private byte @Nullable [] tail;

    S3File(S3Store store, S3Location folder, StoredFile file) {
        this.store = store;
        this.folder = folder;
        this.file = file;
    }

    @Override
    public void open() {}

    @Override
    public ByteBuffer readRange(long offset, int length) {
        Objects.checkFromIndexSize(offset, length, file.size());
        long tailStart = Math.max(0, file.size() - TAIL_BYTES);
        byte[] bytes = new byte[length];
        if (offset >= tailStart) {
            System.arraycopy(tail(tailStart), (int) (offset - tailStart), bytes, 0, length);
        } else if (length <= PART_BYTES) {
            store.read(folder, file, offset, bytes, 0, length);
        } else {
            IntStream.range(0, Math.ceilDiv(length, PART_BYTES))
                    .mapToObj(part -> part * PART_BYTES)
                    .gather(Gatherers.mapConcurrent(PARALLEL_PARTS, at -> {
                        store.read(folder, file, offset + at, bytes, at, Math.min(PART_BYTES, length - at));
                        return at;
                    }))
                    .forEach(_ -> {});
        }
        return ByteBuffer.wrap(bytes);
    }

    private synchronized byte[] tail(long start) {
        TailCache.Key key = new TailCache.Key(folder, file);
        if (tail == null) {
            tail = store.tails().find(key);
        }
        if (tail == null) {
            byte[] fetched = new byte[(int) (file.size() - start)];
            store.read(folder, file, start, fetched, 0, fetched.length);
            store.tails().keep(key, fetched);
            tail = fetched;
        }
        return tail;
    }

    @Override
    public long length() {
        return file.size();
    }

    @Override
    public String name() {
        return folder + "/" + file.name();
    }

    @Override
    public void close() {}
}
