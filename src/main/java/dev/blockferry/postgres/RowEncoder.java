package dev.blockferry.postgres;

import dev.blockferry.destination.DestinationError;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.Blocks;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** The rows of one batch as the fields of binary COPY tuples. Valid for as long as the batch is. */
final class RowEncoder {
    private final List<Column> columns;
    private final ByteBuffer blocks;
    /** Null for a column without nulls. */
    private final @Nullable ByteBuffer[] validity;

    private final ValueWriter[] writers;
    // Hashes and addresses are most of a chain's cells, so they are copied without a call. Other widths are 0.
    private final int[] rawWidths;
    private final long[] rawAddresses;

    RowEncoder(List<Column> columns, VectorSchemaRoot batch) {
        this.columns = columns;
        blocks = Buffers.data(Blocks.of(batch));
        validity = new ByteBuffer[columns.size()];
        writers = new ValueWriter[columns.size()];
        rawWidths = new int[columns.size()];
        rawAddresses = new long[columns.size()];
        for (int i = 0; i < writers.length; i++) {
            Column column = columns.get(i);
            FieldVector vector = batch.getVector(column.name());
            if (vector == null || !column.type().holds(vector.getField())) {
                throw new BlockferryException(
                        DestinationError.SCHEMA_MISMATCH,
                        "Column %s is missing from some of the source's rows, or has another type there."
                                        .formatted(Names.quote(column.name()))
                                + " Export the changed data as a new version of the dataset.");
            }
            validity[i] = vector.getNullCount() == 0 ? null : Buffers.validity(vector);
            writers[i] = BinaryValues.of(vector, column.type());
            if (vector instanceof FixedSizeBinaryVector fixed && fixed.getByteWidth() >= Long.BYTES) {
                rawWidths[i] = fixed.getByteWidth();
                rawAddresses[i] = fixed.getDataBufferAddress();
            }
        }
    }

    long block(int row) {
        return blocks.getLong(row * Long.BYTES);
    }

    void write(int row, CopyBuffer out) {
        int column = 0;
        try {
            for (; column < writers.length; column++) {
                ByteBuffer valid = validity[column];
                int width = rawWidths[column];
                if (valid != null && !Buffers.bit(valid, row)) {
                    out.putInt(BinaryValues.NULL);
                } else if (width > 0) {
                    out.putValue(rawAddresses[column] + (long) row * width, width);
                } else {
                    writers[column].write(row, out);
                }
            }
        } catch (Unfit e) {
            String place = "block " + block(row) + ", column "
                    + Names.quote(columns.get(column).name());
            throw Failures.unfit(place, String.valueOf(e.getMessage()), e);
        }
    }
}
