package dev.blockferry.simulation;

import dev.blockferry.rows.Blocks;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

public record Row(long block, long value) implements Comparable<Row> {
    public static final Schema SCHEMA =
            new Schema(List.of(Blocks.FIELD, Field.notNullable("value", new ArrowType.Int(64, true))));
    /** With the column that {@link #time} fills. */
    static final Schema TIMED = new Schema(List.of(
            Blocks.FIELD,
            SCHEMA.findField("value"),
            Field.nullable("timestamp", new ArrowType.Timestamp(TimeUnit.MILLISECOND, "UTC"))));

    /** What a row counts as when microbatches are sized. */
    public static final int BYTES = 100;

    /** The value of a row that was exported without that column. */
    public static final long NULL = Long.MIN_VALUE;

    /** Blocks come an hour apart. */
    public static Instant timeOf(long block) {
        return Instant.parse("2026-01-01T00:00:00Z").plus(Duration.ofHours(block));
    }

    /** Up to two hours after its block's, so that times are out of order. */
    public Instant time() {
        return timeOf(block + Math.floorMod(value, 3));
    }

    static VectorSchemaRoot toBatch(List<Row> rows, Schema columns, BufferAllocator allocator) {
        VectorSchemaRoot batch = VectorSchemaRoot.create(columns, allocator);
        batch.getFieldVectors().forEach(vector -> vector.setInitialCapacity(rows.size()));
        batch.allocateNew();
        for (int i = 0; i < rows.size(); i++) {
            Blocks.of(batch).setSafe(i, rows.get(i).block);
            if (batch.getVector("value") instanceof BigIntVector values) {
                values.setSafe(i, rows.get(i).value);
            }
            if (batch.getVector("timestamp") instanceof TimeStampVector times) {
                times.setSafe(i, rows.get(i).time().toEpochMilli());
            }
        }
        batch.setRowCount(rows.size());
        return batch;
    }

    static Row of(VectorSchemaRoot batch, int index) {
        long value = batch.getVector("value") instanceof BigIntVector values && !values.isNull(index)
                ? values.get(index)
                : NULL;
        return new Row(Blocks.of(batch).get(index), value);
    }

    @Override
    public int compareTo(Row other) {
        return block != other.block ? Long.compare(block, other.block) : Long.compare(value, other.value);
    }
}
