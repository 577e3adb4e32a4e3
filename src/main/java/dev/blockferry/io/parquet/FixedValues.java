package dev.blockferry.io.parquet;

/** Puts values of one width into their slots, each kind in the quickest way. The slot of a null keeps any bytes. */
final class FixedValues {
    private final DataBuffer data;
    private byte[] scratch = Bytes.NONE;
    private int[] places = {};

    FixedValues(DataBuffer data) {
        this.data = data;
    }

    void add(Leaf leaf, Levels levels, Entries entries, int from, int to, int firstValue) {
        if (entries.dense && leaf.copies() && from < to) {
            addDense(leaf, levels, entries, from, to, firstValue);
        } else if (leaf.copies() && DataBuffer.isHash(leaf.width()) && levels.slot() == 0) {
            addSparseHashes(leaf.width(), levels, entries, from, to, firstValue);
        } else {
            addEach(leaf, levels, entries, from, to, firstValue);
        }
    }

    /** Values that need no conversion, with no null among them. */
    private void addDense(Leaf leaf, Levels levels, Entries entries, int from, int to, int firstValue) {
        Values values = entries.values;
        int count = to - from;
        int width = leaf.width();
        if (values.areArrowsLayout()) {
            data.add(values.source, values.starts[firstValue], count * width);
        } else if (width == Integer.BYTES) {
            data.addInts(values, firstValue, count);
        } else if (width == Long.BYTES) {
            data.addLongs(values, firstValue, count);
        } else if (DataBuffer.isHash(width)) {
            data.addHashes(values, firstValue, count, width, null, count);
        } else {
            addEach(leaf, levels, entries, from, to, firstValue);
        }
    }

    /** Where every entry has a slot. Nulls come in no order, so they are passed over without a branch. */
    private void addSparseHashes(int width, Levels levels, Entries entries, int from, int to, int firstValue) {
        int[] definitions = entries.definitions;
        if (places.length < definitions.length) {
            places = new int[definitions.length];
        }
        int[] filled = places;
        int below = levels.definition() - 1;
        int count = 0;
        for (int i = from; i < to; i++) {
            filled[count] = i - from;
            count += (below - definitions[i]) >>> 31;
        }
        data.addHashes(entries.values, firstValue, count, width, filled, to - from);
    }

    private void addEach(Leaf leaf, Levels levels, Entries entries, int from, int to, int firstValue) {
        int width = leaf.width();
        if (scratch.length < (to - from) * width) {
            scratch = new byte[entries.definitions.length * width];
        }
        byte[] into = scratch;
        byte[] source = entries.values.source;
        int[] starts = entries.values.starts;
        int[] definitions = entries.definitions;
        int defined = levels.definition();
        int slot = levels.slot();
        Conversion conversion = leaf.conversion();
        boolean copies = leaf.copies();
        int at = 0;
        for (int i = from, value = firstValue; i < to; i++) {
            if (definitions[i] == defined) {
                if (copies) {
                    copy(source, starts[value], into, at, width);
                } else {
                    conversion.apply(source, starts[value], entries.values.lengths[value], into, at, width);
                }
                value++;
            }
            at += definitions[i] >= slot ? width : 0;
        }
        data.add(into, 0, at);
    }

    /** For the usual widths, a move costs a fraction of a call that copies any length. */
    private static void copy(byte[] from, int start, byte[] to, int at, int width) {
        switch (width) {
            case Integer.BYTES -> Bytes.putInt(to, at, Bytes.getInt(from, start));
            case Long.BYTES -> Bytes.putLong(to, at, Bytes.getLong(from, start));
            default -> System.arraycopy(from, start, to, at, width);
        }
    }
}
