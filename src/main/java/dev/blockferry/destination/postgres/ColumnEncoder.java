package dev.blockferry.destination.postgres;

import static org.apache.arrow.memory.util.MemoryUtil.getInt;
import static org.apache.arrow.memory.util.MemoryUtil.getLong;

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
 * Writes one column of a run of rows, each field into its place in its tuple. A loop over one kind of value is about
 * twice as fast as going from kind to kind along a row. The bytes are those of {@link BinaryValues}.
 */
abstract sealed class ColumnEncoder {
    static final int MOST_ROWS = 128;

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final int TWO_WORDS = 2 * Long.BYTES;

    /** The address of a bitmap, or 0 for a column without nulls. */
    final long validity;

    private ColumnEncoder(FieldVector vector) {
        validity = vector instanceof NullVector || vector.getNullCount() == 0 ? 0 : vector.getValidityBufferAddress();
    }

    /** @param scratch holds values from {@link #measure} until {@link #write}, and counts their losses */
    static ColumnEncoder of(FieldVector vector, PgType type, CopyBuffer scratch) {
        return switch (vector) {
            case FieldVector _ when type.base() == Base.JSONB -> new Staged(vector, type, scratch);
            case FixedSizeBinaryVector fixed
            when fixed.getByteWidth() >= TWO_WORDS && fixed.getByteWidth() <= 2 * TWO_WORDS -> new Hashes(fixed);
            case VarBinaryVector bytes -> new Bytes(bytes);
            case UInt4Vector numbers when type.base() == Base.BIGINT -> new Uint32s(numbers);
            default -> new Staged(vector, type, scratch);
        };
    }

    /** The size that all fields have, with their length, or 0 if they must be measured. */
    int constantSize() {
        return 0;
    }

    /** Adds to each row's size that of its field, with the field's length, before {@link #write}. Only if not constant. */
    abstract void measure(int from, int count, long[] sizes);

    /** Writes each row's field at its place, and moves that on. Touches no other byte. */
    abstract void write(int from, int count, byte[] into, int[] places);

    private static boolean isSet(long validity, int row) {
        return validity == 0 || Buffers.bit(validity, row);
    }

    private static void measureFixed(long validity, int width, int from, int count, long[] sizes) {
        // Without a branch that depends on the row.
        for (int i = 0; i < count; i++) {
            int row = from + i;
            int set = (MemoryUtil.getByte(validity + (row >>> 3)) >> (row & 7)) & 1;
            sizes[i] += Integer.BYTES + (width & -set);
        }
    }

    private static int putNull(byte[] into, int at) {
        CopyBuffer.INT.set(into, at, BinaryValues.NULL);
        return at + Integer.BYTES;
    }

    private static void copyTwoWords(long from, byte[] into, int at) {
        long first = getLong(from);
        long second = getLong(from + Long.BYTES);
        WORD.set(into, at, first);
        WORD.set(into, at + Long.BYTES, second);
    }

    /** The length, and the first and the last two words, which may overlap. */
    private static int putEnds(long from, int length, byte[] into, int at) {
        int end = at + Integer.BYTES + length;
        CopyBuffer.INT.set(into, at, length);
        copyTwoWords(from, into, at + Integer.BYTES);
        copyTwoWords(from + length - TWO_WORDS, into, end - TWO_WORDS);
        return end;
    }

    /** Or addresses, or anything else of 16 to 32 bytes. */
    private static final class Hashes extends ColumnEncoder {
        private final long data;
        private final int width;

        Hashes(FixedSizeBinaryVector vector) {
            super(vector);
            data = vector.getDataBufferAddress();
            width = vector.getByteWidth();
        }

        @Override
        int constantSize() {
            return validity == 0 ? Integer.BYTES + width : 0;
        }

        @Override
        void measure(int from, int count, long[] sizes) {
            measureFixed(validity, width, from, count, sizes);
        }

        @Override
        void write(int from, int count, byte[] into, int[] places) {
            long bits = validity;
            int length = width;
            long value = data + (long) from * length;
            for (int i = 0; i < count; i++, value += length) {
                places[i] = isSet(bits, from + i) ? putEnds(value, length, into, places[i]) : putNull(into, places[i]);
            }
        }
    }

    private static final class Uint32s extends ColumnEncoder {
        private final long data;

        Uint32s(UInt4Vector vector) {
            super(vector);
            data = vector.getDataBufferAddress();
        }

        @Override
        int constantSize() {
            return validity == 0 ? Integer.BYTES + Long.BYTES : 0;
        }

        @Override
        void measure(int from, int count, long[] sizes) {
            measureFixed(validity, Long.BYTES, from, count, sizes);
        }

        @Override
        void write(int from, int count, byte[] into, int[] places) {
            long bits = validity;
            long first = data + 4L * from;
            for (int i = 0; i < count; i++) {
                int at = places[i];
                if (isSet(bits, from + i)) {
                    CopyBuffer.INT.set(into, at, Long.BYTES);
                    CopyBuffer.LONG.set(into, at + Integer.BYTES, Integer.toUnsignedLong(getInt(first + 4L * i)));
                    places[i] = at + Integer.BYTES + Long.BYTES;
                } else {
                    places[i] = putNull(into, at);
                }
            }
        }
    }

    private static final class Bytes extends ColumnEncoder {
        /** Up to here, moving words is faster than a call that copies any length. */
        private static final int SHORT_BYTES = 512;

        private final long offsets;
        private final long data;
        private final long dataBytes;

        Bytes(VarBinaryVector vector) {
            super(vector);
            offsets = vector.getOffsetBufferAddress();
            data = vector.getDataBufferAddress();
            dataBytes = vector.getDataBuffer().capacity();
        }

        @Override
        void measure(int from, int count, long[] sizes) {
            for (int i = 0; i < count; i++) {
                int start = offset(from + i);
                int length = isSet(validity, from + i) ? offset(from + i + 1) - start : 0;
                Objects.checkFromIndexSize(start, length, dataBytes);
                sizes[i] += Integer.BYTES + (long) length;
            }
        }

        @Override
        void write(int from, int count, byte[] into, int[] places) {
            for (int i = 0; i < count; i++) {
                int start = offset(from + i);
                places[i] = isSet(validity, from + i)
                        ? put(data + start, offset(from + i + 1) - start, into, places[i])
                        : putNull(into, places[i]);
            }
        }

        private int offset(int row) {
            return getInt(offsets + 4L * row);
        }

        private static int put(long value, int length, byte[] into, int at) {
            if (length >= TWO_WORDS && length <= SHORT_BYTES) {
                for (int i = TWO_WORDS; i < length - TWO_WORDS; i += TWO_WORDS) {
                    copyTwoWords(value + i, into, at + Integer.BYTES + i);
                }
                return putEnds(value, length, into, at);
            }
            CopyBuffer.INT.set(into, at, length);
            if (length > 0) {
                MemoryUtil.copyFromMemory(
                        value, into, Objects.checkFromIndexSize(at + Integer.BYTES, length, into.length), length);
            }
            return at + Integer.BYTES + length;
        }
    }

    /** Values whose size is known only once they are encoded. */
    private static final class Staged extends ColumnEncoder {
        private final ValueWriter writer;
        private final CopyBuffer scratch;
        /** The address of values of eight bytes, or 0. Block numbers and times are the same from row to row. */
        private final long words;

        // For each row that begins a series of equal values.
        private final int[] starts = new int[MOST_ROWS];
        private final int[] lengths = new int[MOST_ROWS];
        private final int[] ends = new int[MOST_ROWS];

        Staged(FieldVector vector, PgType type, CopyBuffer scratch) {
            super(vector);
            this.scratch = scratch;
            writer = vector instanceof NullVector
                    ? (_, out) -> out.putInt(BinaryValues.NULL)
                    : BinaryValues.of(vector, type);
            words = vector instanceof BaseFixedWidthVector fixed && fixed.getTypeWidth() == Long.BYTES
                    ? vector.getDataBufferAddress()
                    : 0;
        }

        @Override
        void measure(int from, int count, long[] sizes) {
            for (int i = 0; i < count; ) {
                int row = from + i;
                int start = scratch.size();
                long lost = scratch.lossCount();
                boolean set = isSet(validity, row);
                if (set) {
                    writer.write(row, scratch);
                } else {
                    scratch.putInt(BinaryValues.NULL);
                }
                int length = scratch.size() - start;
                // A value that loses something must be counted each time.
                int end = set && words != 0 && scratch.lossCount() == lost ? i + repeats(row, count - i) : i + 1;
                starts[i] = start;
                lengths[i] = length;
                ends[i] = end;
                for (; i < end; i++) {
                    sizes[i] += length;
                }
            }
        }

        private int repeats(int row, int most) {
            long bits = validity;
            long first = words + 8L * row;
            long value = getLong(first);
            int count = 1;
            while (count < most && getLong(first + 8L * count) == value && isSet(bits, row + count)) {
                count++;
            }
            return count;
        }

        @Override
        void write(int from, int count, byte[] into, int[] places) {
            byte[] staged = scratch.array();
            for (int i = 0; i < count; i = ends[i]) {
                put(staged, starts[i], lengths[i], into, places, i, ends[i]);
            }
        }

        private static void put(byte[] staged, int start, int length, byte[] into, int[] places, int from, int to) {
            if (length < Long.BYTES || length > TWO_WORDS) {
                for (int i = from; i < to; i++) {
                    System.arraycopy(staged, start, into, places[i], length);
                    places[i] += length;
                }
                return;
            }
            long first = (long) WORD.get(staged, start);
            long last = (long) WORD.get(staged, start + length - Long.BYTES);
            for (int i = from; i < to; i++) {
                int at = places[i];
                WORD.set(into, at, first);
                WORD.set(into, at + length - Long.BYTES, last);
                places[i] = at + length;
            }
        }
    }
}
