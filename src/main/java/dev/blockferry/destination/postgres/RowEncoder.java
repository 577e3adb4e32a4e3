package dev.blockferry.destination.postgres;

import dev.blockferry.destination.DestinationError;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.Blocks;
import dev.blockferry.rows.Buffers;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** The rows of one batch as the fields of binary COPY tuples. Valid for as long as the batch is. */
final class RowEncoder {
    private final List<PostgresColumn> columns;
    private final ByteBuffer blocks;
    /** Null for a column without nulls. */
    private final @Nullable ByteBuffer[] validity;

    private final ValueWriter[] writers;
    // Hashes and addresses are most of a chain's cells, so they are copied without a call. Other widths are 0.
    private final int[] rawWidths;
    private final long[] rawAddresses;

    RowEncoder(List<PostgresColumn> columns, VectorSchemaRoot batch) {
        this.columns = columns;
        blocks = Buffers.data(Blocks.of(batch));
        validity = new ByteBuffer[columns.size()];
        writers = new ValueWriter[columns.size()];
        rawWidths = new int[columns.size()];
        rawAddresses = new long[columns.size()];
        for (int i = 0; i < writers.length; i++) {
            PostgresColumn column = columns.get(i);
            FieldVector vector = batch.getVector(column.name());
            if (vector == null || !column.type().holds(vector.getField())) {
                throw new BlockferryException(
                        DestinationError.SCHEMA_MISMATCH,
                        "Column %s is missing from some of the source's rows, or has another type there."
                                        .formatted(Identifiers.quote(column.name()))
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

    /** False, with nothing written, for a row that is too large for the buffer. */
    boolean tryWrite(int row, CopyBuffer out) {
        out.mark();
        int column = 0;
        try {
            for (; column < writers.length; column++) {
                int width = rawWidths[column];
                if (isNull(column, row)) {
                    out.putInt(BinaryValues.NULL);
                } else if (width > 0) {
                    out.putValue(rawAddresses[column] + (long) row * width, width);
                } else {
                    writers[column].write(row, out);
                }
            }
            return true;
        } catch (CopyBuffer.Overflow _) {
            out.reset();
            return false;
        } catch (Unfit e) {
            throw unfit(row, column, e);
        }
    }

    /** Passes a row of any size to the drain in pieces, and counts its losses in {@code losses}. */
    void stream(int row, Consumer<CopyBuffer> drain, CopyBuffer losses) {
        int total = 0;
        for (int column = 0; column < writers.length; column++) {
            try {
                int size = LargeValues.measure(field(column, row), row, total);
                total += size;
                losses.addLosses(LargeValues.send(field(column, row), row, size, drain));
            } catch (Unfit e) {
                throw unfit(row, column, e);
            }
        }
    }

    /** The row as a scan gives it, with each long value abridged. Valid until the scratch buffer is used again. */
    ByteBuffer abridged(int row, CopyBuffer scratch) {
        scratch.clear();
        if (tryWrite(row, scratch) && scratch.size() <= LargeValues.ABRIDGED_ABOVE) {
            return ByteBuffer.wrap(scratch.array(), 0, scratch.size());
        }
        ByteArrayOutputStream fields = new ByteArrayOutputStream();
        for (int column = 0; column < writers.length; column++) {
            try {
                LargeValues.abridge(field(column, row), row, fields);
            } catch (Unfit e) {
                throw unfit(row, column, e);
            }
        }
        return ByteBuffer.wrap(fields.toByteArray());
    }

    private ValueWriter field(int column, int row) {
        return isNull(column, row) ? (_, out) -> out.putInt(BinaryValues.NULL) : writers[column];
    }

    private boolean isNull(int column, int row) {
        ByteBuffer valid = validity[column];
        return valid != null && !Buffers.bit(valid, row);
    }

    private BlockferryException unfit(int row, int column, Unfit cause) {
        String place = "block " + block(row) + ", column "
                + Identifiers.quote(columns.get(column).name());
        return PostgresErrors.unfit(place, String.valueOf(cause.getMessage()), cause);
    }
}
