package dev.blockferry.engine;

import static java.util.stream.Collectors.joining;

import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.TableDesign;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.Blocks;
import dev.blockferry.rows.WideIntegers;
import dev.blockferry.source.Chain;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Which columns an export takes, and how the ledger records them. */
public final class Columns {
    private Columns() {}

    /** The chosen columns and {@code _block_num}, in the source's order; all of them if none is chosen. */
    public static Schema select(Schema source, List<String> chosen) {
        List<String> names = source.getFields().stream().map(Field::getName).toList();
        for (String name : chosen) {
            if (!names.contains(name)) {
                throw new BlockferryException(
                        ExportError.COLUMN_NOT_FOUND,
                        "The source table has no column \"%s\". Choose from: %s."
                                .formatted(name, String.join(", ", names)));
            }
        }
        return new Schema(source.getFields().stream()
                .filter(field -> chosen.isEmpty()
                        || chosen.contains(field.getName())
                        || field.getName().equals(Blocks.COLUMN))
                .toList());
    }

    /** @param table as a message begins with it */
    public static void requireIndexed(String table, TableDesign design, Schema exported) {
        List<String> names = exported.getFields().stream().map(Field::getName).toList();
        for (String name : design.indexes().stream().flatMap(List::stream).toList()) {
            if (!names.contains(name)) {
                throw new BlockferryException(
                        ExportError.COLUMN_NOT_FOUND,
                        "%s exports no column %s to index. Choose from: %s."
                                .formatted(table, name, String.join(", ", names)));
            }
        }
    }

    /**
     * The source's columns as a table has recorded them, and then any others. The columns of plain files are the union of
     * those that are there, which pruning and merging can narrow and reorder without changing a row.
     */
    static Schema asRecorded(Chain chain, List<Ledger.Column> recorded) {
        Map<String, Field> own = new LinkedHashMap<>();
        chain.schema().getFields().forEach(field -> own.put(field.getName(), field));
        List<Field> fields = new ArrayList<>();
        for (Ledger.Column column : recorded) {
            Optional<Field> now = Optional.ofNullable(own.remove(column.name()));
            now.filter(field -> describe(field).equals(column))
                    .or(() -> RecordedType.of(column).filter(then -> now.isEmpty() || chain.canRead(now.get(), then)))
                    .or(() -> now)
                    .ifPresent(fields::add);
        }
        fields.addAll(own.values());
        return new Schema(fields);
    }

    /** Leaves out what writers vary without changing a value: nullability, list item names, the spelling of UTC. */
    public static List<Ledger.Column> describe(Schema schema) {
        return schema.getFields().stream().map(Columns::describe).toList();
    }

    public static Ledger.Column describe(Field field) {
        return new Ledger.Column(field.getName(), typeOf(field));
    }

    // Spelled out here because the names are stored, and Arrow's own toString may change between releases.
    private static String typeOf(Field field) {
        return switch (field.getType()) {
            case ArrowType.Utf8 _ when WideIntegers.is(field) -> "wideinteger";
            case ArrowType.Int integer -> (integer.getIsSigned() ? "int" : "uint") + integer.getBitWidth();
            case ArrowType.FloatingPoint real -> lower(real.getPrecision());
            case ArrowType.Decimal decimal ->
                "decimal%d(%d,%d)".formatted(decimal.getBitWidth(), decimal.getPrecision(), decimal.getScale());
            case ArrowType.FixedSizeBinary binary -> "binary(" + binary.getByteWidth() + ")";
            case ArrowType.Timestamp time ->
                (time.getTimezone() == null ? "timestamp(" : "timestamptz(") + lower(time.getUnit()) + ")";
            case ArrowType.List _ -> "list<" + typeOf(field.getChildren().getFirst()) + ">";
            case ArrowType.Map _ ->
                field.getChildren().getFirst().getChildren().stream()
                        .map(Columns::typeOf)
                        .collect(joining(", ", "map<", ">"));
            case ArrowType.Struct _ ->
                field.getChildren().stream()
                        .map(member -> member.getName() + ": " + typeOf(member))
                        .collect(joining(", ", "struct<", ">"));
            default -> lower(field.getType().getTypeID());
        };
    }

    private static String lower(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
