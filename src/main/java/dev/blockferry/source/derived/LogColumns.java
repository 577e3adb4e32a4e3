package dev.blockferry.source.derived;

import static java.util.stream.Collectors.joining;

import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.BlockTime;
import dev.blockferry.rows.Blocks;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Where a table of logs has what, under the names of Amp, cryo and the public warehouse exports. Bytes may be binary or
 * {@code 0x} text, and the topics four columns or one list.
 */
record LogColumns(
        Field address,
        List<Field> topics,
        Field data,
        Optional<Field> blockHash,
        Optional<Field> timestamp,
        Optional<Field> txHash,
        Optional<Field> txIndex,
        Optional<Field> logIndex) {
    static final int MOST_TOPICS = 4;

    static LogColumns of(Schema schema) {
        List<Field> topics = IntStream.range(0, MOST_TOPICS)
                .mapToObj(i -> find(schema, LogColumns::holdsBytes, "topic" + i))
                .flatMap(Optional::stream)
                .toList();
        if (topics.size() < MOST_TOPICS) {
            topics = List.of(find(
                            schema,
                            field -> field.getType() instanceof ArrowType.List
                                    && holdsBytes(field.getChildren().getFirst()),
                            "topics")
                    .orElseThrow(() -> lacking(schema, "topic0 to topic3, or a list named topics")));
        }
        return new LogColumns(
                find(schema, LogColumns::holdsBytes, "address", "contract_address")
                        .orElseThrow(() -> lacking(schema, "address")),
                topics,
                find(schema, LogColumns::holdsBytes, "data").orElseThrow(() -> lacking(schema, "data")),
                find(schema, LogColumns::holdsBytes, "block_hash", "blockHash"),
                BlockTime.in(schema).map(BlockTime::column),
                find(schema, LogColumns::holdsBytes, "tx_hash", "transaction_hash", "transactionHash"),
                find(schema, LogColumns::holdsNumbers, "tx_index", "transaction_index", "transactionIndex"),
                find(schema, LogColumns::holdsNumbers, "log_index", "logIndex"));
    }

    /** Only what tells the log's values. */
    LogColumns withoutPlace() {
        return new LogColumns(
                address,
                topics,
                data,
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty());
    }

    /** These of a source's columns, in its order. */
    Schema within(Schema schema) {
        Set<Field> used = new HashSet<>(topics);
        used.addAll(List.of(address, data));
        Stream.of(blockHash, timestamp, txHash, txIndex, logIndex)
                .flatMap(Optional::stream)
                .forEach(used::add);
        return new Schema(schema.getFields().stream()
                .filter(field -> used.contains(field) || field.getName().equals(Blocks.COLUMN))
                .toList());
    }

    private static Optional<Field> find(Schema schema, Predicate<Field> fits, String... names) {
        return Stream.of(names)
                .flatMap(name -> schema.getFields().stream()
                        .filter(field -> field.getName().equalsIgnoreCase(name)))
                .filter(fits)
                .findFirst();
    }

    /** Writers give a column without values any type. */
    private static boolean holdsBytes(Field field) {
        return switch (field.getType()) {
            case ArrowType.Binary _, ArrowType.FixedSizeBinary _, ArrowType.Utf8 _, ArrowType.Null _ -> true;
            default ->
                field.getName().matches("(?i)topic[1-3]") && !field.getType().isComplex();
        };
    }

    private static boolean holdsNumbers(Field field) {
        return field.getType() instanceof ArrowType.Int
                || field.getType() instanceof ArrowType.Utf8
                || (field.getType() instanceof ArrowType.Decimal decimal && decimal.getScale() == 0);
    }

    private static BlockferryException lacking(Schema schema, String column) {
        return DerivationError.COLUMN_MISMATCH.because(
                "Events are decoded from a table of logs, which needs %s as binary or 0x text. This table's columns are: %s."
                        .formatted(
                                column,
                                schema.getFields().stream().map(Field::getName).collect(joining(", "))));
    }
}
