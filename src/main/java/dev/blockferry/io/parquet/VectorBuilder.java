package dev.blockferry.io.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.ArrowType.ArrowTypeID;
import org.apache.arrow.vector.types.pojo.Field;

/** Gathers the buffers of one vector of a batch, straight from Parquet's levels and values. */
final class VectorBuilder implements AutoCloseable {
    private static final long MOST_HEAP_BYTES = Math.max(DataBuffer.KEPT_BYTES, PageMemory.MOST_BYTES / 8);

    /** Repeated values are gathered on the heap, because each copy out of it has a fixed cost. */
    private static final int GATHER_BYTES = 16 << 10;

    private final BufferAllocator allocator;
    private final ArrowTypeID type;
    private final int width;
    private final List<VectorBuilder> children;
    private final Bits validity = new Bits();
    private final Bits booleans = new Bits();
    private byte[] offsets = new byte[Integer.BYTES];
    private int items;
    private final DataBuffer data;
    private final FixedValues fixed;

    VectorBuilder(Field field, BufferAllocator allocator) {
        this.allocator = allocator;
        type = field.getType().getTypeID();
        width = Leaf.widthOf(field.getType());
        children = field.getChildren().stream()
                .map(child -> new VectorBuilder(child, allocator))
                .toList();
        data = new DataBuffer(allocator);
        fixed = new FixedValues(data);
    }

    VectorBuilder child(int index) {
        return children.get(index);
    }

    long bytes() {
        long bytes = data.size() + heapBytes();
        for (int i = 0; i < children.size(); i++) {
            bytes += children.get(i).bytes();
        }
        return bytes;
    }

    private long heapBytes() {
        return validity.size() / Byte.SIZE + (hasOffsets() ? 4L * validity.size() : 0);
    }

    /** A few bytes of levels can stand for any number of items. */
    private void requireRoom() {
        if (heapBytes() > MOST_HEAP_BYTES) {
            throw new TooLarge("a list of more than " + validity.size() + " items, too many for the heap");
        }
    }

    private boolean isList() {
        return type == ArrowTypeID.List || type == ArrowTypeID.Map;
    }

    private boolean hasOffsets() {
        return isList() || type == ArrowTypeID.Utf8 || type == ArrowTypeID.Binary;
    }

    /** Adds the slots of a list, map or struct, as the entries of any one column below it show them. */
    void addGroups(Levels levels, Entries entries, int from, int to) {
        requireRoom();
        if (isList()) {
            reserveOffsets(to - from);
            int slots = validity.size();
            for (int i = from; i < to; i++) {
                int repetition = entries.repetitions[i];
                int definition = entries.definitions[i];
                slots += repetition <= levels.repetition() && definition >= levels.slot() ? 1 : 0;
                items += repetition <= levels.repetition() + 1 && definition > levels.definition() ? 1 : 0;
                Bytes.putInt(offsets, slots * Integer.BYTES, items);
            }
        }
        addValidity(levels, entries, from, to);
    }

    void addValues(Leaf leaf, Levels levels, Entries entries, int from, int to, int firstValue) {
        requireRoom();
        if (type == ArrowTypeID.Bool) {
            addBooleans(levels, entries, from, to, firstValue);
        } else if (leaf.width() == Leaf.VARIABLE) {
            addVariable(levels, entries, from, to, firstValue);
        } else {
            fixed.add(leaf, levels, entries, from, to, firstValue);
        }
        if (entries.dense) {
            validity.addOnes(to - from);
        } else {
            addValidity(levels, entries, from, to);
        }
    }

    /** Adds numbers that are already decoded, none of them null. */
    void addLongs(byte[] numbers, int from, int count) {
        data.add(numbers, from * Long.BYTES, count * Long.BYTES);
        validity.addOnes(count);
    }

    void addNulls(int count) {
        if (type == ArrowTypeID.Struct) {
            children.forEach(child -> child.addNulls(count));
        }
        repeat(new byte[type == ArrowTypeID.Bool ? 1 : Math.max(0, width)], count);
        validity.addZeros(count);
    }

    /** @param value as {@link Constants#encode} gives it */
    void addRepeated(byte[] value, int count) {
        repeat(value, count);
        validity.addOnes(count);
    }

    private void repeat(byte[] value, int count) {
        if (type == ArrowTypeID.Bool) {
            if (value[0] == 0) {
                booleans.addZeros(count);
            } else {
                booleans.addOnes(count);
            }
            return;
        }
        if (hasOffsets()) {
            reserveOffsets(count);
            for (int i = 1; i <= count; i++) {
                int end = isList() ? items : Math.toIntExact(data.size() + (long) i * value.length);
                Bytes.putInt(offsets, (validity.size() + i) * Integer.BYTES, end);
            }
        }
        int perCopy = Math.clamp(GATHER_BYTES / Math.max(1, value.length), 1, Math.max(1, count));
        byte[] copies = new byte[perCopy * value.length];
        for (int at = 0; at < copies.length; at += value.length) {
            System.arraycopy(value, 0, copies, at, value.length);
        }
        for (int left = count; left > 0; left -= perCopy) {
            data.add(copies, 0, Math.min(left, perCopy) * value.length);
        }
    }

    private void addValidity(Levels levels, Entries entries, int from, int to) {
        validity.reserve(to - from);
        int[] repetitions = entries.repetitions;
        int[] definitions = entries.definitions;
        int repetition = levels.repetition();
        int slot = levels.slot();
        int defined = levels.definition();
        if (slot == 0 && !entries.repeats()) {
            validity.addAtLeast(definitions, from, to, defined);
            return;
        }
        for (int i = from; i < to; i++) {
            if (repetitions[i] <= repetition && definitions[i] >= slot) {
                validity.add(definitions[i] >= defined);
            }
        }
    }

    private void addBooleans(Levels levels, Entries entries, int from, int to, int firstValue) {
        booleans.reserve(to - from);
        Values values = entries.values;
        for (int i = from, value = firstValue; i < to; i++) {
            if (entries.definitions[i] >= levels.slot()) {
                booleans.add(
                        entries.definitions[i] == levels.definition() && values.source[values.starts[value++]] != 0);
            }
        }
    }

    private void addVariable(Levels levels, Entries entries, int from, int to, int firstValue) {
        reserveOffsets(to - from);
        int[] definitions = entries.definitions;
        int[] lengths = entries.values.lengths;
        int defined = levels.definition();
        int slot = levels.slot();
        byte[] ends = offsets;
        int slots = validity.size();
        int value = firstValue;
        long end = data.size();
        for (int i = from; i < to; i++) {
            if (definitions[i] == defined) {
                end += lengths[value++];
            }
            slots += definitions[i] >= slot ? 1 : 0;
            Bytes.putInt(ends, slots * Integer.BYTES, (int) end);
        }
        // Refuses a size that the offsets cannot state.
        data.addAll(entries.values, firstValue, value - firstValue);
    }

    private void reserveOffsets(int more) {
        int needed = Math.multiplyExact(validity.size() + more + 1, Integer.BYTES);
        if (needed > offsets.length) {
            offsets = Arrays.copyOf(offsets, Math.max(needed, 2 * offsets.length));
        }
    }

    /** Lends the buffers to the vector, which must be cleared before {@link #reset}. */
    void load(FieldVector vector, int slots) throws IOException {
        if (validity.size() != slots) {
            throw new IOException("the parts of the column " + vector.getName() + " do not fit together");
        }
        List<ArrowBuf> made = new ArrayList<>();
        try {
            if (type != ArrowTypeID.Null) {
                made.add(validity.toBuffer(allocator));
            }
            if (type == ArrowTypeID.Bool) {
                made.add(booleans.toBuffer(allocator));
            } else if (hasOffsets()) {
                int length = (slots + 1) * Integer.BYTES;
                made.add(allocator.buffer(length));
                made.getLast().setBytes(0, offsets, 0, length);
            }
            List<ArrowBuf> buffers = new ArrayList<>(made);
            if (children.isEmpty() && type != ArrowTypeID.Null && type != ArrowTypeID.Bool) {
                buffers.add(data.lend());
            }
            vector.loadFieldBuffers(new ArrowFieldNode(slots, validity.zeros()), buffers);
        } finally {
            made.forEach(ArrowBuf::close);
        }
        for (int i = 0; i < children.size(); i++) {
            children.get(i).load(vector.getChildrenFromFields().get(i), isList() ? items : slots);
        }
    }

    boolean hasNulls() {
        return validity.zeros() > 0;
    }

    void reset() {
        validity.clear();
        booleans.clear();
        items = 0;
        data.clear();
        children.forEach(VectorBuilder::reset);
    }

    @Override
    public void close() {
        data.close();
        children.forEach(VectorBuilder::close);
    }
}
