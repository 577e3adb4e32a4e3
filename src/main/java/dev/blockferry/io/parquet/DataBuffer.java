package dev.blockferry.io.parquet;

import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/**
 * The values of a vector that is being built, outside the heap. Short values are moved as words, which costs a fraction
 * of a call that copies any length. Reads are checked, and each method makes room for all that it writes.
 */
final class DataBuffer implements AutoCloseable {
    static final long KEPT_BYTES = 8L << 20;

    private static final int TWO_WORDS = 2 * Long.BYTES;
    private static final int FOUR_WORDS = 4 * Long.BYTES;
    private static final int SHORT_BYTES = 256;

    private final BufferAllocator allocator;
    private ArrowBuf data;
    private long size;

    DataBuffer(BufferAllocator allocator) {
        this.allocator = allocator;
        data = allocator.getEmpty();
    }

    long size() {
        return size;
    }

    ArrowBuf lend() {
        return data;
    }

    void add(byte[] source, int start, int length) {
        if (length > 0) {
            extend(length);
            data.setBytes(size - length, source, start, length);
        }
    }

    void addInts(Values values, int first, int count) {
        byte[] source = values.source;
        int[] starts = values.starts;
        long at = extend((long) count * Integer.BYTES);
        for (int i = 0; i < count; i++) {
            MemoryUtil.putInt(at + (long) i * Integer.BYTES, Bytes.getInt(source, starts[first + i]));
        }
    }

    void addLongs(Values values, int first, int count) {
        byte[] source = values.source;
        int[] starts = values.starts;
        long at = extend((long) count * Long.BYTES);
        for (int i = 0; i < count; i++) {
            MemoryUtil.putLong(at + (long) i * Long.BYTES, Bytes.getLong(source, starts[first + i]));
        }
    }

    /** Or addresses, or anything else of two to four words. */
    static boolean isHash(int width) {
        return width >= TWO_WORDS && width <= FOUR_WORDS;
    }

    /** Adds so many slots, and puts each value into the one that {@code places} names. Null fills them all in order. */
    void addHashes(Values values, int first, int count, int width, int @Nullable [] places, int slots) {
        byte[] source = values.source;
        int[] starts = values.starts;
        long at = extend((long) slots * width);
        for (int i = 0; i < count; i++) {
            int start = starts[first + i];
            long to = at + (long) (places == null ? i : places[i]) * width;
            moveTwoWords(source, start, to);
            moveTwoWords(source, start + width - TWO_WORDS, to + width - TWO_WORDS);
        }
    }

    /** Of any lengths, one after the other. */
    void addAll(Values values, int first, int count) {
        byte[] source = values.source;
        int[] starts = values.starts;
        int[] lengths = values.lengths;
        long total = 0;
        for (int i = first; i < first + count; i++) {
            total += lengths[i];
        }
        // Whole steps run past the end of a value, into the place of the next or into this slack.
        long to = extend(total + FOUR_WORDS);
        size -= FOUR_WORDS;
        for (int i = first; i < first + count; i++) {
            int start = starts[i];
            int length = lengths[i];
            if (length <= SHORT_BYTES && start <= source.length - SHORT_BYTES) {
                int done = 0;
                do {
                    moveTwoWords(source, start + done, to + done);
                    moveTwoWords(source, start + done + TWO_WORDS, to + done + TWO_WORDS);
                    done += FOUR_WORDS;
                } while (done < length);
            } else {
                data.setBytes(to - data.memoryAddress(), source, start, length);
            }
            to += length;
        }
    }

    private static void moveTwoWords(byte[] source, int start, long to) {
        long first = Bytes.getLong(source, start);
        long second = Bytes.getLong(source, start + Long.BYTES);
        MemoryUtil.putLong(to, first);
        MemoryUtil.putLong(to + Long.BYTES, second);
    }

    /** Returns the address of the new bytes. */
    private long extend(long length) {
        if (size + length > data.capacity()) {
            grow(size + length);
        }
        size += length;
        return data.memoryAddress() + size - length;
    }

    private void grow(long needed) {
        if (needed > Integer.MAX_VALUE) {
            throw new TooLarge("a row of more than the 2 GiB that an Arrow buffer holds");
        }
        // Outside the heap, but a process is given memory in proportion to that.
        if (needed > PageMemory.MOST_BYTES) {
            throw new TooLarge("a row of more than " + (needed >> 20) + " MiB", 2 * needed);
        }
        ArrowBuf larger = allocator.buffer(Math.max(needed, data.capacity() + data.capacity() / 2));
        larger.setBytes(0, data, 0, size);
        data.close();
        data = larger;
    }

    void clear() {
        size = 0;
        // A consumer may have kept the last batch's buffer, which must then stay as it is.
        if (data.capacity() > KEPT_BYTES || data.refCnt() > 1) {
            close();
        }
    }

    @Override
    public void close() {
        data.close();
        data = allocator.getEmpty();
    }
}
