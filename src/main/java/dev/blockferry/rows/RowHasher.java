package dev.blockferry.rows;

import java.util.Arrays;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;

/**
 * A keyed 64-bit hash of each row's values. Sums of these are stored in destinations, so the function must never
 * change. It reads Arrow's buffers in place, a column at a time, because every row near the head passes through it.
 */
public final class RowHasher {
    private static final long NULL_MARK = 0x8bb84b93962eacc9L;
    private static final long ODD = 0x9e3779b97f4a7c15L;
    /** In place of the address of a bitmap. */
    private static final long ALL_SET = 0;

    private final long seed;
    private final long secret;

    public RowHasher(long key) {
        seed = fold(key ^ NULL_MARK, ODD);
        secret = fold(seed ^ ODD, NULL_MARK);
    }

    /** Sets {@code into[row]} for the rows from {@code from} up to, but not including, {@code to}. */
    public void hash(VectorSchemaRoot batch, int from, int to, long[] into) {
        Arrays.fill(into, from, to, seed);
        for (FieldVector column : batch.getFieldVectors()) {
            switch (column) {
                case BaseVariableWidthVector variable -> variableColumn(variable, from, to, into);
                case BaseFixedWidthVector fixed
                when !(fixed instanceof BitVector) -> fixedColumn(fixed, from, to, into);
                default -> {
                    for (int row = from; row < to; row++) {
                        into[row] = value(into[row], column, row);
                    }
                }
            }
        }
        for (int row = from; row < to; row++) {
            into[row] = mix(into[row], ODD, 0);
        }
    }

    private void fixedColumn(BaseFixedWidthVector column, int from, int to, long[] states) {
        long validity = validityOf(column);
        long data = column.getDataBufferAddress();
        int width = column.getTypeWidth();
        if (width > 16 && width <= 32) {
            hashes(validity, data, width, from, to, states);
        } else if (width == Long.BYTES) {
            longs(validity, data, from, to, states);
        } else if (width == Integer.BYTES) {
            ints(validity, data, from, to, states);
        } else {
            for (int row = from; row < to; row++) {
                states[row] =
                        isSet(validity, row) ? bytes(states[row], data + (long) row * width, width) : nil(states[row]);
            }
        }
    }

    // The next three give what bytes() would, without a branch that depends on the row.

    private void hashes(long validity, long data, int width, int from, int to, long[] states) {
        long at = data + (long) from * width;
        for (int row = from; row < to; row++, at += width) {
            long state = states[row];
            long half = mix(state, MemoryUtil.getLong(at), MemoryUtil.getLong(at + 8));
            long whole = mix(half, MemoryUtil.getLong(at + width - 16), MemoryUtil.getLong(at + width - 8));
            states[row] = validity == ALL_SET ? whole : orNil(whole, state, validity, row);
        }
    }

    private void longs(long validity, long data, int from, int to, long[] states) {
        for (int row = from; row < to; row++) {
            long word = MemoryUtil.getLong(data + 8L * row);
            long mixed = mix(states[row], word, word);
            states[row] = validity == ALL_SET ? mixed : orNil(mixed, states[row], validity, row);
        }
    }

    private void ints(long validity, long data, int from, int to, long[] states) {
        for (int row = from; row < to; row++) {
            long mixed = mix(states[row], Integer.toUnsignedLong(MemoryUtil.getInt(data + 4L * row)), 0);
            states[row] = validity == ALL_SET ? mixed : orNil(mixed, states[row], validity, row);
        }
    }

    private long orNil(long mixed, long state, long validity, int row) {
        long set = -(MemoryUtil.getByte(validity + (row >>> 3)) >> (row & 7) & 1L);
        return (mixed & set) | (nil(state) & ~set);
    }

    private void variableColumn(BaseVariableWidthVector column, int from, int to, long[] states) {
        long validity = validityOf(column);
        long offsets = column.getOffsetBufferAddress();
        long data = column.getDataBufferAddress();
        for (int row = from; row < to; row++) {
            states[row] = isSet(validity, row) ? sized(states[row], offsets, data, row) : nil(states[row]);
        }
    }

    private long value(long state, FieldVector vector, int index) {
        if (vector.isNull(index)) {
            return nil(state);
        }
        return switch (vector) {
            case BitVector bits -> mix(state, bits.get(index), 0);
            case BaseFixedWidthVector fixed ->
                bytes(state, fixed.getDataBufferAddress() + (long) index * fixed.getTypeWidth(), fixed.getTypeWidth());
            case BaseVariableWidthVector variable ->
                sized(state, variable.getOffsetBufferAddress(), variable.getDataBufferAddress(), index);
            case ListVector list -> elements(state, list, index);
            case StructVector struct -> members(state, struct, index);
            default -> throw new IllegalArgumentException("not a plain vector: " + vector.getField());
        };
    }

    private long elements(long state, ListVector list, int index) {
        int start = list.getElementStartIndex(index);
        int end = list.getElementEndIndex(index);
        long mixed = mix(state, end - start, 0);
        for (int element = start; element < end; element++) {
            mixed = value(mixed, list.getDataVector(), element);
        }
        return mixed;
    }

    private long members(long state, StructVector struct, int index) {
        long mixed = mix(state, 0, 0);
        for (int member = 0; member < struct.size(); member++) {
            mixed = value(mixed, (FieldVector) struct.getChildByOrdinal(member), index);
        }
        return mixed;
    }

    private long sized(long state, long offsets, long data, int index) {
        int start = MemoryUtil.getInt(offsets + 4L * index);
        int length = MemoryUtil.getInt(offsets + 4L * index + 4) - start;
        return bytes(mix(state, length, 0), data + start, length);
    }

    /** The length is fixed by the type or already mixed in, so the last words may overlap earlier ones. */
    private long bytes(long state, long address, int length) {
        if (length < Long.BYTES) {
            return mix(state, shortWord(address, length), 0);
        }
        long end = address + length;
        long mixed = state;
        long at = address;
        for (; end - at > 16; at += 16) {
            mixed = mix(mixed, MemoryUtil.getLong(at), MemoryUtil.getLong(at + 8));
        }
        return mix(mixed, MemoryUtil.getLong(Math.max(address, end - 16)), MemoryUtil.getLong(end - 8));
    }

    private static long shortWord(long address, int length) {
        if (length == Integer.BYTES) {
            return Integer.toUnsignedLong(MemoryUtil.getInt(address));
        }
        long word = 0;
        for (int i = 0; i < length; i++) {
            word |= Byte.toUnsignedLong(MemoryUtil.getByte(address + i)) << (8 * i);
        }
        return word;
    }

    /** Uses the secret on the side where values have the state, so that no value can pass for a null. */
    private long nil(long state) {
        return fold(state ^ NULL_MARK, secret | 1) + ODD;
    }

    private long mix(long state, long first, long second) {
        return fold(first ^ secret, second ^ state);
    }

    private static long fold(long a, long b) {
        return (a * b) ^ Math.unsignedMultiplyHigh(a, b);
    }

    private static long validityOf(FieldVector column) {
        return column.getNullCount() == 0 ? ALL_SET : column.getValidityBufferAddress();
    }

    private static boolean isSet(long validity, int row) {
        return validity == ALL_SET || Buffers.bit(validity, row);
    }
}
