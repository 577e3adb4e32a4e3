package dev.blockferry.destination.postgres;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * Writes runs of a batch's rows as whole tuples, a column at a time. What it declines is for the {@link RowEncoder},
 * which must have accepted the batch's columns. Valid for as long as the batch is.
 */
final class TupleEncoder {
    /** A run's tuples should stay in the processor's fastest cache while all columns pass over them. */
    private static final int RUN_BYTES = 32 << 10;

    private final ColumnEncoder[] columns;
    private final ColumnEncoder[] measured;
    private final int constantSize;
    private final CopyBuffer scratch;
    private final int rows;
    private final int runRows;
    private final long[] sizes = new long[ColumnEncoder.MOST_ROWS];
    private final int[] places = new int[ColumnEncoder.MOST_ROWS];

    /** @param scratch counts the losses of all that is written */
    TupleEncoder(List<PostgresColumn> columns, VectorSchemaRoot batch, CopyBuffer scratch) {
        this.scratch = scratch;
        this.columns = columns.stream()
                .map(column -> ColumnEncoder.of(batch.getVector(column.name()), column.type(), scratch))
                .toArray(ColumnEncoder[]::new);
        measured = Arrays.stream(this.columns)
                .filter(column -> column.constantSize() == 0)
                .toArray(ColumnEncoder[]::new);
        constantSize = Short.BYTES
                + Arrays.stream(this.columns)
                        .mapToInt(ColumnEncoder::constantSize)
                        .sum();
        rows = batch.getRowCount();
        long bytes = batch.getFieldVectors().stream()
                .mapToLong(FieldVector::getBufferSize)
                .sum();
        runRows = Math.clamp((long) RUN_BYTES * rows / Math.max(1, bytes), 1, ColumnEncoder.MOST_ROWS);
    }

    /** Where the run that begins with a row ends. */
    int endOfRun(int from) {
        return Math.min(rows, from + runRows);
    }

    /** False, with nothing written or counted, if the run is too large for a buffer or has a value that does not fit. */
    boolean tryWrite(int from, int to, CopyBuffer out) {
        int count = to - Objects.checkFromToIndex(from, to, rows);
        scratch.clear();
        scratch.mark();
        try {
            Arrays.fill(sizes, 0, count, constantSize);
            for (ColumnEncoder column : measured) {
                column.measure(from, count, sizes);
            }
            place(count, out);
        } catch (CopyBuffer.Overflow | Unfit _) {
            scratch.reset();
            return false;
        }
        for (ColumnEncoder column : columns) {
            column.write(from, count, out.array(), places);
        }
        return true;
    }

    /** Makes room for the tuples, and begins each with its number of fields. */
    private void place(int count, CopyBuffer out) {
        long total = 0;
        for (int i = 0; i < count; i++) {
            total += sizes[i];
        }
        int at = out.reserve((int) Math.min(total, Integer.MAX_VALUE));
        byte[] into = out.array();
        for (int i = 0; i < count; i++) {
            CopyBuffer.SHORT.set(into, at, (short) columns.length);
            places[i] = at + Short.BYTES;
            at += (int) sizes[i];
        }
    }
}
