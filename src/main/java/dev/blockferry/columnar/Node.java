package dev.blockferry.columnar;

import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** An Arrow field with its place in a Parquet schema. It has either children or a leaf. */
record Node(
        Field field,
        Levels levels,
        List<Node> children,
        @Nullable Leaf leaf) {
    Stream<Leaf> leaves() {
        return leaf != null ? Stream.of(leaf) : children.stream().flatMap(Node::leaves);
    }
}
