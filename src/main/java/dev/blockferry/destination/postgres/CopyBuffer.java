package dev.blockferry.destination.postgres;

import dev.blockferry.destination.Losses;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/**
 * Bytes in COPY's binary format, and a count of what was lost in making them. It stays small: it either refuses a large
 * row, or has a drain through which one value of any size passes.
 */
final class CopyBuffer {
    /** The most that a writer may reserve at once. */
    static final int PIECE_BYTES = 32 << 10;

    private static final int MAX_BYTES = 2 << 20;
    private static final int USUAL_CAPACITY = 160 << 10;
    static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle NATIVE_LONG =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private final @Nullable Consumer<CopyBuffer> drain;
    private final int valueLength;
    private byte[] bytes;
    private int size;
    private long nulCharacters;
    private long truncatedTimes;
    private int markedSize;
    private long markedNulCharacters;
    private long markedTruncatedTimes;

    /** The row does not fit. */
    static final class Overflow extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    CopyBuffer() {
        this(USUAL_CAPACITY);
    }

    /** @param capacity to begin with */
    CopyBuffer(int capacity) {
        drain = null;
        valueLength = 0;
        bytes = new byte[capacity];
    }

    /** @param valueLength which is sent before the value, and so cannot be filled in afterwards */
    CopyBuffer(Consumer<CopyBuffer> drain, int valueLength) {
        this.drain = drain;
        this.valueLength = valueLength;
        bytes = new byte[2 * PIECE_BYTES];
    }

    byte[] array() {
        return bytes;
    }

    int size() {
        return size;
    }

    void clear() {
        size = 0;
    }

    void mark() {
        markedSize = size;
        markedNulCharacters = nulCharacters;
        markedTruncatedTimes = truncatedTimes;
    }

    /** Forgets all that was written and counted since the mark. */
    void reset() {
        size = markedSize;
        nulCharacters = markedNulCharacters;
        truncatedTimes = markedTruncatedTimes;
    }

    void drain() {
        Objects.requireNonNull(drain).accept(this);
        size = 0;
    }

    void addLosses(CopyBuffer other) {
        nulCharacters += other.nulCharacters;
        truncatedTimes += other.truncatedTimes;
    }

    void putByte(int value) {
        int at = reserve(1);
        bytes[at] = (byte) value;
    }

    void putShort(int value) {
        int at = reserve(Short.BYTES);
        SHORT.set(bytes, at, (short) value);
    }

    void putInt(int value) {
        int at = reserve(Integer.BYTES);
        INT.set(bytes, at, value);
    }

    void putLong(long value) {
        int at = reserve(Long.BYTES);
        LONG.set(bytes, at, value);
    }

    void put(byte[] source) {
        int at = reserve(source.length);
        System.arraycopy(source, 0, bytes, at, source.length);
    }

    void put(ByteBuffer source, int offset, int length) {
        for (int done = 0; done < length; ) {
            int piece = Math.min(length - done, PIECE_BYTES);
            int at = reserve(piece);
            source.get(offset + done, bytes, at, piece);
            done += piece;
        }
    }

    /** A value of at least eight bytes with its length, a word at a time; the last word may overlap the others. */
    void putValue(long address, int length) {
        int at = reserve(Integer.BYTES + length) + Integer.BYTES;
        byte[] into = bytes;
        INT.set(into, at - Integer.BYTES, length);
        int last = length - Long.BYTES;
        for (int i = 0; i < last; i += Long.BYTES) {
            NATIVE_LONG.set(into, at + i, MemoryUtil.getLong(address + i));
        }
        NATIVE_LONG.set(into, at + last, MemoryUtil.getLong(address + last));
    }

    void putAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            putByte(text.charAt(i));
        }
    }

    /** Writes U+FFFD in place of a NUL. */
    void putReplacedNul() {
        putByte(0xEF);
        putShort(0xBFBD);
        nulCharacters++;
    }

    void countTruncatedTime() {
        truncatedTimes++;
    }

    /** Leaves room for the length of a column's value, which {@link #endValue} fills in. */
    int beginValue() {
        putInt(valueLength);
        return size;
    }

    void endValue(int begun) {
        if (drain == null) {
            INT.set(bytes, begun - Integer.BYTES, size - begun);
        }
    }

    long lossCount() {
        return nulCharacters + truncatedTimes;
    }

    Losses losses() {
        return new Losses(nulCharacters, truncatedTimes, 0);
    }

    /** Returns where the room begins. May replace {@link #array}. */
    int reserve(int length) {
        if (length > bytes.length - size) {
            makeRoom(length);
        }
        int at = size;
        size = at + length;
        return at;
    }

    private void makeRoom(int length) {
        if (drain != null) {
            drain();
        } else if (length > MAX_BYTES - size) {
            throw new Overflow();
        } else {
            bytes = Arrays.copyOf(bytes, Math.clamp(2L * bytes.length, size + length, MAX_BYTES));
        }
    }
}
