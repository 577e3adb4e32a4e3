package dev.blockferry.io.parquet;

import java.util.Arrays;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/** A growing bitmap in Arrow's bit order. */
final class Bits {
    private long[] words = new long[16];
    private int size;

    int size() {
        return size;
    }

    /** Must precede so many calls of {@link #add}. */
    void reserve(int more) {
        int needed = (Math.addExact(size, more) >>> 6) + 1;
        if (needed > words.length) {
            words = Arrays.copyOf(words, Math.max(needed, 2 * words.length));
        }
    }

    void add(boolean bit) {
        words[size >>> 6] |= (bit ? 1L : 0L) << size;
        size++;
    }

    /** Like {@link #add} for each level from {@code from} up to {@code to}, of whether it is at least {@code least}. */
    void addAtLeast(int[] levels, int from, int to, int least) {
        for (int i = from; i < to; ) {
            int count = Math.min(to - i, Long.SIZE - (size & 63));
            long word = 0;
            for (int bit = 0; bit < count; bit++) {
                word |= (long) ((least - 1 - levels[i + bit]) >>> 31) << bit;
            }
            words[size >>> 6] |= word << size;
            size += count;
            i += count;
        }
    }

    void addOnes(int count) {
        reserve(count);
        int end = size + count;
        words[size >>> 6] |= -1L << size;
        Arrays.fill(words, (size >>> 6) + 1, (end >>> 6) + 1, -1L);
        words[end >>> 6] &= (1L << end) - 1;
        size = end;
    }

    void addZeros(int count) {
        reserve(count);
        size += count;
    }

    int zeros() {
        int ones = 0;
        for (int i = 0; i <= size >>> 6; i++) {
            ones += Long.bitCount(words[i]);
        }
        return size - ones;
    }

    ArrowBuf toBuffer(BufferAllocator allocator) {
        int count = (size >>> 6) + 1;
        ArrowBuf buffer = allocator.buffer((long) count * Long.BYTES);
        for (int i = 0; i < count; i++) {
            buffer.setLong((long) i * Long.BYTES, words[i]);
        }
        return buffer;
    }

    void clear() {
        Arrays.fill(words, 0, (size >>> 6) + 1, 0);
        size = 0;
    }
}
