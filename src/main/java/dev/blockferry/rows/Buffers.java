package dev.blockferry.rows;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.IntToLongFunction;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** A vector's memory as byte buffers, which unlike Arrow's accessors do not check a reference count at each read. */
public final class Buffers {
    private Buffers() {}

    public static ByteBuffer data(FieldVector vector) {
        return view(vector.getDataBuffer());
    }

    public static ByteBuffer offsets(FieldVector vector) {
        return view(vector.getOffsetBuffer());
    }

    public static ByteBuffer validity(FieldVector vector) {
        return vector instanceof NullVector
                ? ByteBuffer.allocate(vector.getValueCount() / Byte.SIZE + 1)
                : view(vector.getValidityBuffer());
    }

    public static boolean bit(ByteBuffer bits, int index) {
        return (bits.get(index >>> 3) >> (index & 7) & 1) != 0;
    }

    /** Of a bitmap at an address, unchecked. */
    public static boolean bit(long bits, int index) {
        return (MemoryUtil.getByte(bits + (index >>> 3)) >> (index & 7) & 1) != 0;
    }

    public static int offset(ByteBuffer offsets, int index) {
        return offsets.getInt(index * Integer.BYTES);
    }

    /** A uint64 from 2^63 up comes out negative. */
    public static IntToLongFunction integers(FieldVector vector, ArrowType.Int type) {
        ByteBuffer data = data(vector);
        long mask = type.getIsSigned() ? -1 : -1L >>> (Long.SIZE - type.getBitWidth());
        return switch (type.getBitWidth()) {
            case Byte.SIZE -> index -> data.get(index) & mask;
            case Short.SIZE -> index -> data.getShort(index * Short.BYTES) & mask;
            case Integer.SIZE -> index -> data.getInt(index * Integer.BYTES) & mask;
            default -> index -> data.getLong(index * Long.BYTES);
        };
    }

    private static ByteBuffer view(ArrowBuf buffer) {
        return buffer.nioBuffer(0, (int) Math.min(buffer.capacity(), Integer.MAX_VALUE))
                .order(ByteOrder.LITTLE_ENDIAN);
    }
}
