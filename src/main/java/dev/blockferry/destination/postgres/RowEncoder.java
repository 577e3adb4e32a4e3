package dev.blockferry.destination.postgres;

import dev.blockferry.destination.DestinationError;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.Blocks;
import dev.blockferry.rows.Buffers;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** The rows of one batch as the fields of binary COPY tuples. Valid for as long as the batch is. */
final class RowEncoder {
    private final List<PostgresColumn> columns;
    private final int rows;
    private final ByteBuffer blocks;
    private final FieldEncoder[] fields;
    /** For all of a row's shortcuts. */
    private final int room;

    RowEncoder(List<PostgresColumn> columns, VectorSchemaRoot batch) {
        this.columns = columns;
        rows = batch.getRowCount();
        blocks = Buffers.data(Blocks.of(batch));
        fields = new FieldEncoder[columns.size()];
        for (int i = 0; i < fields.length; i++) {
            PostgresColumn column = columns.get(i);
            FieldVector vector = batch.getVector(column.name());
            if (vector == null || !column.type().holds(vector.getField())) {
                throw new BlockferryException(
                        DestinationError.SCHEMA_MISMATCH,
                        "Column %s is missing from some of the source's rows, or has another type there."
                                        .formatted(Identifiers.quote(column.name()))
                                + " Export the changed data as a new version of the dataset.");
            }
            fields[i] = new FieldEncoder(vector, column.type());
        }
        room = Arrays.stream(fields).mapToInt(FieldEncoder::room).sum();
    }

    long block(int row) {
        return blocks.getLong(row * Long.BYTES);
    }

    /** False, with nothing written, for a row that is too large for the buffer. */
    boolean tryWrite(int row, CopyBuffer out) {
        Objects.checkIndex(row, rows);
        out.mark();
        int column = 0;
        try {
            int at = out.size();
            byte[] bytes = out.continueAt(at, room);
            for (; column < fields.length; column++) {
                int end = fields[column].tryWrite(row, bytes, at);
                if (end == FieldEncoder.NO_SHORTCUT) {
                    out.continueAt(at, 0);
                    fields[column].write(row, out);
                    end = out.size();
                    bytes = out.continueAt(end, room);
                }
                at = end;
            }
            out.continueAt(at, 0);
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
        for (int column = 0; column < fields.length; column++) {
            try {
                int size = LargeValues.measure(fields[column].general(row), row, total);
                total += size;
                losses.addLosses(LargeValues.send(fields[column].general(row), row, size, drain));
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
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int column = 0; column < fields.length; column++) {
            try {
                LargeValues.abridge(fields[column].general(row), row, bytes);
            } catch (Unfit e) {
                throw unfit(row, column, e);
            }
        }
        return ByteBuffer.wrap(bytes.toByteArray());
    }

    private BlockferryException unfit(int row, int column, Unfit cause) {
        String place = "block " + block(row) + ", column "
                + Identifiers.quote(columns.get(column).name());
        return PostgresErrors.unfit(place, String.valueOf(cause.getMessage()), cause);
    }
}
