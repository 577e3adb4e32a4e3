package dev.blockferry.destination;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blockferry.rows.Blocks;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeNanoVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Arrow batches from plain values. A struct is a list of its fields' values, and a map a list of pairs. */
public final class Batches implements AutoCloseable {
    public static final ArrowType TEXT = ArrowType.Utf8.INSTANCE;
    public static final ArrowType BYTES = ArrowType.Binary.INSTANCE;
    public static final ArrowType INT32 = new ArrowType.Int(32, true);
    public static final ArrowType UINT64 = new ArrowType.Int(64, false);

    private final BufferAllocator allocator = new RootAllocator();
    private final List<VectorSchemaRoot> made = new ArrayList<>();

    public static Field field(String name, ArrowType type, Field... children) {
        return new Field(name, FieldType.nullable(type), List.of(children));
    }

    public static Field list(String name, Field element) {
        return field(name, ArrowType.List.INSTANCE, element);
    }

    public static Field struct(String name, Field... fields) {
        return field(name, ArrowType.Struct.INSTANCE, fields);
    }

    public static Field map(String name, ArrowType key, ArrowType value) {
        List<Field> pair = List.of(Field.notNullable("key", key), field("value", value));
        return field(
                name,
                new ArrowType.Map(false),
                new Field("entries", FieldType.notNullable(ArrowType.Struct.INSTANCE), pair));
    }

    /** The block column, then these. */
    public static Schema schema(Field... columns) {
        List<Field> fields = new ArrayList<>(List.of(Blocks.FIELD));
        fields.addAll(List.of(columns));
        return new Schema(fields);
    }

    /** Valid until this is closed. */
    public synchronized VectorSchemaRoot of(Schema schema, List<? extends List<?>> rows) {
        VectorSchemaRoot batch = VectorSchemaRoot.create(schema, allocator);
        made.add(batch);
        for (int row = 0; row < rows.size(); row++) {
            for (int column = 0; column < schema.getFields().size(); column++) {
                set(batch.getVector(column), row, rows.get(row).get(column));
            }
        }
        batch.setRowCount(rows.size());
        return batch;
    }

    @Override
    public void close() {
        made.forEach(VectorSchemaRoot::close);
        allocator.close();
    }

    private static void set(FieldVector vector, int index, Object value) {
        if (value == null) {
            vector.setNull(index);
            return;
        }
        switch (vector) {
            case BitVector bits -> bits.setSafe(index, (Boolean) value ? 1 : 0);
            case BaseIntVector integers -> integers.setWithPossibleTruncate(index, ((Number) value).longValue());
            case Float4Vector floats -> floats.setSafe(index, ((Number) value).floatValue());
            case Float8Vector doubles -> doubles.setSafe(index, ((Number) value).doubleValue());
            case DecimalVector decimals -> decimals.setSafe(index, ((BigDecimal) value).setScale(decimals.getScale()));
            case Decimal256Vector decimals ->
                decimals.setSafe(index, ((BigDecimal) value).setScale(decimals.getScale()));
            case VarCharVector texts -> texts.setSafe(index, bytes(value));
            case VarBinaryVector binaries -> binaries.setSafe(index, bytes(value));
            case FixedSizeBinaryVector binaries -> binaries.setSafe(index, bytes(value));
            case DateDayVector dates -> dates.setSafe(index, ((Number) value).intValue());
            case TimeNanoVector times -> times.setSafe(index, ((Number) value).longValue());
            case TimeStampVector times -> times.setSafe(index, ((Number) value).longValue());
            case ListVector lists -> {
                List<?> elements = (List<?>) value;
                int start = lists.startNewValue(index);
                for (int i = 0; i < elements.size(); i++) {
                    set(lists.getDataVector(), start + i, elements.get(i));
                }
                lists.endValue(index, elements.size());
            }
            case StructVector structs -> {
                structs.setIndexDefined(index);
                for (int i = 0; i < structs.size(); i++) {
                    set(structs.getChildrenFromFields().get(i), index, ((List<?>) value).get(i));
                }
            }
            default -> throw new IllegalArgumentException(vector.getField().toString());
        }
    }

    private static byte[] bytes(Object value) {
        return value instanceof byte[] raw ? raw : ((String) value).getBytes(UTF_8);
    }
}
