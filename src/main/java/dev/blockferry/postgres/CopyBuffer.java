package dev.blockferry.postgres;

import dev.blockferry.destination.Losses;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.arrow.memory.util.MemoryUtil;

/** Bytes in COPY's binary format, and a count of what was lost in making them. */
final class CopyBuffer {
    /** The most that PostgreSQL takes in one value or one row. */
    private static final int MAX_BYTES = (1 << 30) - 1024;

    private static final int USUAL_CAPACITY = 160 << 10;
    private static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle NATIVE_LONG =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private byte[] bytes = new byte[USUAL_CAPACITY];
    private int size;
    private long nulCharacters;
    private long truncatedTimes;

    byte[] array() {
        return bytes;
    }

    int size() {
        return size;
    }

    /** Also gives back the room that an unusually large row took. */
    void clear() {
        size = 0;
        if (bytes.length > 64 * USUAL_CAPACITY) {
            bytes = new byte[USUAL_CAPACITY];
        }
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
        int at = reserve(length);
        source.get(offset, bytes, at, length);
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

    /** Leaves room for the length of a value, which {@link #endValue} fills in. */
    int beginValue() {
        return reserve(Integer.BYTES);
    }

    void endValue(int begun) {
        setInt(begun, size - begun - Integer.BYTES);
    }

    void setInt(int at, int value) {
        INT.set(bytes, at, value);
    }

    Losses losses() {
        return new Losses(nulCharacters, truncatedTimes);
    }

    /** Returns where the room begins. May replace {@link #array}. */
    int reserve(int length) {
        int at = size;
        if (length > bytes.length - at) {
            grow((long) at + length);
        }
        size = at + length;
        return at;
    }

    private void grow(long needed) {
        if (needed > MAX_BYTES) {
            throw new Unfit("the row is larger than the 1 GiB that PostgreSQL takes");
        }
        if (needed > Runtime.getRuntime().maxMemory() / 2) {
            throw new Unfit("the row takes more than half of the worker's heap, which -Xmx can raise");
        }
        long capacity = Math.max(needed + USUAL_CAPACITY, bytes.length * 3L / 2);
        bytes = Arrays.copyOf(bytes, (int) Math.min(capacity, MAX_BYTES));
    }
}
