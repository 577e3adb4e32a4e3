package dev.blockferry.postgres;

import dev.blockferry.destination.DestinationError;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.Blocks;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** The rows of one batch as the fields of binary COPY tuples. Valid for as long as the batch is. */
final class RowEncoder {
    private final List<Column> columns;
    private final ByteBuffer blocks;
    private final ByteBuffer[] validity;
    private final ValueWriter[] writers;

    RowEncoder(List<Column> columns, VectorSchemaRoot batch) {
        this.columns = columns;
        blocks = Buffers.data(Blocks.of(batch));
        validity = new ByteBuffer[columns.size()];
        writers = new ValueWriter[columns.size()];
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
            validity[i] = Buffers.validity(vector);
            writers[i] = BinaryValues.of(vector, column.type());
        }
    }

    long block(int row) {
        return blocks.getLong(row * Long.BYTES);
    }

    void write(int row, CopyBuffer out) {
        int column = 0;
        try {
            for (; column < writers.length; column++) {
                if (Buffers.bit(validity[column], row)) {
                    writers[column].write(row, out);
                } else {
                    out.putInt(BinaryValues.NULL);
                }
            }
        } catch (Unfit e) {
            String place = "block " + block(row) + ", column "
                    + Names.quote(columns.get(column).name());
            throw Failures.unfit(place, String.valueOf(e.getMessage()), e);
        }
    }
}
