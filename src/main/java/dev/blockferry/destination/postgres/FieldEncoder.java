package dev.blockferry.destination.postgres;

import dev.blockferry.destination.postgres.PgType.Base;
import dev.blockferry.rows.Buffers;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Objects;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.UInt4Vector;
import org.apache.arrow.vector.VarBinaryVector;

/**
 * One column of a batch as fields of binary COPY. A call through an interface costs more than most of a chain's values
 * do, so the usual kinds take shortcuts to the bytes that {@link BinaryValues} would write.
 */
final class FieldEncoder {
    static final int NO_SHORTCUT = -1;

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final int KEPT_BYTES = 3 * Long.BYTES;

    /** Up to here, moving words is faster than a call that copies any length. */
    private static final int SHORT_BYTES = 512;

    private static final int GENERAL = 0;
    /** Or an address, or anything else of 16 to 32 bytes. */
    private static final int HASH = 1;

    private static final int BYTES = 2;
    private static final int UINT32_AS_BIGINT = 3;
    /** Block numbers and times, which are the same from row to row. */
    private static final int REPEATING = 4;

    private static final ValueWriter NULLS = (_, out) -> out.putInt(BinaryValues.NULL);

    private final ValueWriter general;
    private final int kind;
    private final boolean hasNulls;
    private final long validity;
    private final long offsets;
    private final long data;
    private final long dataBytes;
    private final int width;

    // A repeating column's last value, and how it was written.
    private long keptValue;
    private long keptFirst;
    private long keptSecond;
    private long keptThird;
    private int keptLength;

    FieldEncoder(FieldVector vector, PgType type) {
        general = vector instanceof NullVector ? NULLS : BinaryValues.of(vector, type);
        width = vector instanceof BaseFixedWidthVector fixed ? fixed.getTypeWidth() : 0;
        kind = switch (vector) {
            case FieldVector _ when type.base() == Base.JSONB -> GENERAL;
            case FixedSizeBinaryVector _ -> width >= 16 && width <= 32 ? HASH : GENERAL;
            case VarBinaryVector _ -> BYTES;
            case UInt4Vector _ when type.base() == Base.BIGINT -> UINT32_AS_BIGINT;
            default -> width == Long.BYTES ? REPEATING : GENERAL;
        };
        hasNulls = !(vector instanceof NullVector) && vector.getNullCount() > 0;
        validity = hasNulls ? vector.getValidityBufferAddress() : 0;
        offsets = kind == BYTES ? vector.getOffsetBufferAddress() : 0;
        data = kind == GENERAL ? 0 : vector.getDataBufferAddress();
        dataBytes = kind == GENERAL ? 0 : vector.getDataBuffer().capacity();
    }

    /** The most that {@link #tryWrite} touches. */
    int room() {
        return Integer.BYTES + (kind == BYTES ? SHORT_BYTES : 32);
    }

    /** Returns where the field ends, or {@link #NO_SHORTCUT}. */
    int tryWrite(int row, byte[] into, int at) {
        if (isNull(row)) {
            CopyBuffer.INT.set(into, at, BinaryValues.NULL);
            return at + Integer.BYTES;
        }
        if (kind == HASH) {
            return withLength(data + (long) row * width, width, into, at);
        }
        if (kind == REPEATING && keptLength > 0 && MemoryUtil.getLong(data + 8L * row) == keptValue) {
            WORD.set(into, at, keptFirst);
            WORD.set(into, at + 8, keptSecond);
            WORD.set(into, at + 16, keptThird);
            return at + keptLength;
        }
        if (kind == UINT32_AS_BIGINT) {
            CopyBuffer.INT.set(into, at, Long.BYTES);
            CopyBuffer.LONG.set(into, at + 4, Integer.toUnsignedLong(MemoryUtil.getInt(data + 4L * row)));
            return at + 12;
        }
        return kind == BYTES ? shortBytes(row, into, at) : NO_SHORTCUT;
    }

    /** What has no shortcut, into a buffer without a drain that has {@link #room}. */
    void write(int row, CopyBuffer out) {
        int at = out.size();
        long lost = out.lossCount();
        general.write(row, out);
        // A value that loses something must be counted each time.
        if (kind == REPEATING && out.size() - at <= KEPT_BYTES && out.lossCount() == lost) {
            keptValue = MemoryUtil.getLong(data + 8L * row);
            keptFirst = (long) WORD.get(out.array(), at);
            keptSecond = (long) WORD.get(out.array(), at + 8);
            keptThird = (long) WORD.get(out.array(), at + 16);
            keptLength = out.size() - at;
        }
    }

    /** For the row, and a buffer of either kind. */
    ValueWriter general(int row) {
        return isNull(row) ? NULLS : general;
    }

    private boolean isNull(int row) {
        return hasNulls && !Buffers.bit(validity, row);
    }

    private int shortBytes(int row, byte[] into, int at) {
        int start = MemoryUtil.getInt(offsets + 4L * row);
        int length = MemoryUtil.getInt(offsets + 4L * row + 4) - start;
        if (length == 0) {
            CopyBuffer.INT.set(into, at, 0);
            return at + Integer.BYTES;
        }
        if (length < 16 || length > SHORT_BYTES) {
            return NO_SHORTCUT;
        }
        long from = data + Objects.checkFromIndexSize(start, length, dataBytes);
        for (int i = 16; i < length - 16; i += 16) {
            copyTwoWords(from + i, into, at + Integer.BYTES + i);
        }
        return withLength(from, length, into, at);
    }

    /** The length, and the first and the last 16 bytes, which may overlap. */
    private static int withLength(long from, int length, byte[] into, int at) {
        int end = at + Integer.BYTES + length;
        CopyBuffer.INT.set(into, at, length);
        copyTwoWords(from, into, at + Integer.BYTES);
        copyTwoWords(from + length - 16, into, end - 16);
        return end;
    }

    private static void copyTwoWords(long from, byte[] into, int at) {
        long first = MemoryUtil.getLong(from);
        long second = MemoryUtil.getLong(from + 8);
        WORD.set(into, at, first);
        WORD.set(into, at + 8, second);
    }
}
