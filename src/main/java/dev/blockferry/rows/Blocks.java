package dev.blockferry.rows;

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
}
