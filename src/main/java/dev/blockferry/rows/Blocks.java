package dev.blockferry.rows;

import java.nio.ByteBuffer;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** The column that every exported row has. Its values are never null and below 2^63. */
public final class Blocks {
    public static final String COLUMN = "_block_num";
    public static final Field FIELD = Field.notNullable(COLUMN, new ArrowType.Int(64, false));

    private Blocks() {}

    public static UInt8Vector of(VectorSchemaRoot batch) {
        return (UInt8Vector) batch.getVector(COLUMN);
    }

    /** Neighbouring rows of one block, from {@code from} up to, but not including, {@code to}. */
    @FunctionalInterface
    public interface Run {
        void accept(long block, int from, int to);
    }

    /** In the order of the rows. A block may have several runs. */
    public static void forEachRun(VectorSchemaRoot batch, Run run) {
        ByteBuffer blocks = Buffers.data(of(batch));
        int rows = batch.getRowCount();
        for (int from = 0, to; from < rows; from = to) {
            long block = blocks.getLong(from * Long.BYTES);
            to = from + 1;
            while (to < rows && blocks.getLong(to * Long.BYTES) == block) {
                to++;
            }
            run.accept(block, from, to);
        }
    }
}
