package dev.blockferry.rows;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** The column that has the time of a row's block: a timestamp, in UTC unless it has a zone, or seconds since 1970. */
public record BlockTime(Field column) {
    /** In order of preference: an event may have a parameter named {@code timestamp}. */
    public static final List<String> NAMES = List.of("block_timestamp", "timestamp", "blockTimestamp");

    public static Optional<BlockTime> in(Schema schema) {
        return NAMES.stream()
                .flatMap(name -> schema.getFields().stream()
                        .filter(field -> field.getName().equalsIgnoreCase(name)))
                .filter(field ->
                        field.getType() instanceof ArrowType.Timestamp || field.getType() instanceof ArrowType.Int)
                .findFirst()
                .map(BlockTime::new);
    }

    public String name() {
        return column.getName();
    }

    public boolean isNumber() {
        return column.getType() instanceof ArrowType.Int;
    }

    /** Empty for a null. */
    public OptionalLong epochSecond(VectorSchemaRoot batch, int row) {
        FieldVector values = batch.getVector(name());
        if (values.isNull(row)) {
            return OptionalLong.empty();
        }
        if (!(column.getType() instanceof ArrowType.Timestamp type)) {
            return OptionalLong.of(((BaseIntVector) values).getValueAsLong(row));
        }
        long perSecond = switch (type.getUnit()) {
            case SECOND -> 1;
            case MILLISECOND -> 1_000;
            case MICROSECOND -> 1_000_000;
            case NANOSECOND -> 1_000_000_000;
        };
        return OptionalLong.of(Math.floorDiv(((TimeStampVector) values).get(row), perSecond));
    }
}
