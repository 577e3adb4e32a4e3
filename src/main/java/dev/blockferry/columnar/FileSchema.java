package dev.blockferry.columnar;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.blockferry.rows.Blocks;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.SchemaElement;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A file's columns. Files with the same schema share one instance. */
final class FileSchema {
    private static final Cache<Key, FileSchema> SHARED =
            CacheBuilder.newBuilder().weakValues().build();

    private final Map<String, Node> columns = new LinkedHashMap<>();
    private final List<Leaf> leaves;
    private final Node block;
    private final Schema arrow;

    private record Key(List<SchemaElement> elements, List<Field> hints, List<String> blockColumns) {}

    private FileSchema(Key key, FileBytes file) {
        for (Node node : SchemaParser.parse(key.elements(), key.hints())) {
            if (columns.put(node.field().getName(), node) != null) {
                throw file.invalid("has two columns named \"" + node.field().getName() + "\". Rename one.");
            }
        }
        leaves = columns.values().stream().flatMap(Node::leaves).toList();
        block = findBlockColumn(key.blockColumns(), file);
        List<Field> fields = new ArrayList<>();
        if (!columns.containsKey(Blocks.COLUMN)) {
            fields.add(Blocks.FIELD);
        }
        columns.forEach((name, node) -> fields.add(name.equals(Blocks.COLUMN) ? Blocks.FIELD : node.field()));
        arrow = new Schema(fields);
    }

    static FileSchema of(FileMetaData footer, List<String> blockColumns, FileBytes file) {
        String written = footer.keyValueMetadata().get(ParquetOutput.ARROW_SCHEMA);
        var key = new Key(footer.schema(), hints(written), List.copyOf(blockColumns));
        return SHARED.asMap().computeIfAbsent(key, _ -> new FileSchema(key, file));
    }

    private static List<Field> hints(@Nullable String base64) {
        if (base64 == null) {
            return List.of();
        }
        try {
            ByteBuffer ipc = ByteBuffer.wrap(Base64.getDecoder().decode(base64)).order(ByteOrder.LITTLE_ENDIAN);
            ipc.position(ipc.getInt(0) == MessageSerializer.IPC_CONTINUATION_TOKEN ? 8 : 4);
            return MessageSerializer.deserializeSchema(Message.getRootAsMessage(ipc))
                    .getFields();
        } catch (RuntimeException e) {
            // Written by a newer Arrow than ours. Parquet's own types still describe every value.
            return List.of();
        }
    }

    private Node findBlockColumn(List<String> candidates, FileBytes file) {
        Node node = candidates.stream()
                .map(columns::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow(() -> file.invalid("has no block column: looked for " + String.join(", ", candidates)
                        + " among " + String.join(", ", columns.keySet()) + "."));
        String name = node.field().getName();
        if (!(node.field().getType() instanceof ArrowType.Int)) {
            throw file.invalid("has the block column [" + node.field() + "], which must be of an integer type.");
        }
        if (!name.equals(Blocks.COLUMN) && columns.containsKey(Blocks.COLUMN)) {
            throw file.invalid("has its own " + Blocks.COLUMN + ", so \"" + name + "\" cannot be its block column.");
        }
        return node;
    }

    Schema arrow() {
        return arrow;
    }

    Node column(String name) {
        return Objects.requireNonNull(columns.get(name));
    }

    /** In the order of a row group's column chunks. */
    List<Leaf> leaves() {
        return leaves;
    }

    Node block() {
        return block;
    }

    Leaf blockLeaf() {
        return Objects.requireNonNull(block.leaf());
    }
}
