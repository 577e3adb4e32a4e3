package dev.blockferry.io.parquet;

import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;

/**
 * Decodes Parquet's hybrid of repeated and bit-packed runs, any number of values at a time. The library's decoder
 * allocates for each packed run whatever its header asks for.
 */
final class Runs {
    private final byte[] bytes;
    private final int end;
    private final int bitWidth;
    private int nextRun;
    private long leftInRun;
    private boolean packed;
    private int repeated;
    private long bit;

    Runs(byte[] bytes, int start, int end, int bitWidth) throws IOException {
        if (bitWidth < 0 || bitWidth > Integer.SIZE) {
            throw new IOException("numbers are packed in " + bitWidth + " bits");
        }
        this.bytes = bytes;
        this.end = end;
        this.bitWidth = bitWidth;
        nextRun = start;
        // Numbers of no bits are all zero, whatever runs the writer did or did not note for them.
        leftInRun = bitWidth == 0 ? Long.MAX_VALUE : 0;
    }

    /** The format's first encoding of levels: one packed run without a header, and with the highest bits first. */
    static Runs ofBitPacked(byte[] bytes, int start, int count, int bitWidth) throws IOException {
        long bits = (long) count * bitWidth;
        byte[] lowestFirst = new byte[(int) Math.ceilDiv(bits, Byte.SIZE)];
        for (long from = 0; from < bits; from++) {
            long to = from + bitWidth - 1 - 2 * (from % bitWidth);
            int bit = (bytes[start + (int) (from >>> 3)] >>> (7 - (from & 7))) & 1;
            lowestFirst[(int) (to >>> 3)] |= (byte) (bit << (to & 7));
        }
        var runs = new Runs(lowestFirst, lowestFirst.length, lowestFirst.length, bitWidth);
        runs.packed = true;
        runs.leftInRun = count;
        return runs;
    }

    void read(int[] into, int count) throws IOException {
        for (int done = 0; done < count; ) {
            done = readFromRun(into, done, count);
        }
    }

    /** Like {@link #read}. Returns how many are the highest, and refuses any above it, which would have no value. */
    int readLevels(int[] into, int count, int highest) throws IOException {
        int full = 0;
        for (int from = 0, to; from < count; from = to) {
            to = readFromRun(into, from, count);
            // The first of a repeated run stands for all.
            int each = packed ? 1 : to - from;
            for (int i = from; i < to; i += each) {
                if (into[i] > highest) {
                    throw new IOException("a level is higher than its column's highest");
                }
                full += into[i] == highest ? each : 0;
            }
        }
        return full;
    }

    /** Returns where it stopped: at {@code limit}, or the end of the run. */
    private int readFromRun(int[] into, int from, int limit) throws IOException {
        while (leftInRun == 0) {
            startRun();
        }
        int to = from + (int) Math.min(leftInRun, limit - from);
        if (packed) {
            unpack(into, from, to);
        } else {
            Arrays.fill(into, from, to, repeated);
        }
        leftInRun -= to - from;
        return to;
    }

    private void startRun() throws IOException {
        long header = 0;
        for (int shift = 0, part = 0x80; part >= 0x80; shift += 7) {
            part = nextByte();
            header |= (long) (part & 0x7f) << shift;
        }
        long length = (header >>> 1) & Integer.MAX_VALUE;
        packed = (header & 1) == 1;
        if (packed) {
            // The padding of the last group may be missing.
            int size = (int) Math.min(length * bitWidth, end - nextRun);
            leftInRun = (long) size * Byte.SIZE / bitWidth;
            bit = (long) nextRun * Byte.SIZE;
            nextRun += size;
        } else {
            leftInRun = length;
            repeated = 0;
            for (int shift = 0; shift < bitWidth; shift += Byte.SIZE) {
                repeated |= nextByte() << shift;
            }
        }
    }

    private int nextByte() throws EOFException {
        if (nextRun >= end) {
            throw new EOFException("a page has fewer values than its header states");
        }
        return bytes[nextRun++] & 0xff;
    }

    private void unpack(int[] into, int from, int to) {
        long mask = (1L << bitWidth) - 1;
        int width = bitWidth;
        // A word that begins at any bit of a byte holds so many whole values.
        int perWord = (Long.SIZE - 7) / width;
        long at = bit;
        for (int i = from; i < to; ) {
            long word = word((int) (at >>> 3)) >>> (at & 7);
            int count = Math.min(perWord, to - i);
            for (int end = i + count; i != end; i++, word >>>= width) {
                into[i] = (int) (word & mask);
            }
            at += (long) count * width;
        }
        bit = at;
    }

    private long word(int at) {
        return at <= bytes.length - Long.BYTES
                ? Bytes.getLong(bytes, at)
                : Bytes.getLong(Arrays.copyOfRange(bytes, at, at + Long.BYTES), 0);
    }
}
