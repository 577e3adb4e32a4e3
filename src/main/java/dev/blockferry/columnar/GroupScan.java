package dev.blockferry.columnar;

import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.Blocks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Copies the rows of one row group that lie in a block range into a batch, a step at a time. */
final class GroupScan implements AutoCloseable {
    private static final int LEAST_STEP_BYTES = 64 << 10;

    private final FileBytes file;
    private final BlockRange range;
    private final List<Column> columns = new ArrayList<>();
    private @Nullable VectorBuilder blockColumn;
    private List<Cursor> cursors = List.of();
    private @Nullable BlockNumbers blocks;
    private boolean reachesEnd;
    private int position;

    /** A list, map or struct above a leaf. */
    private record Ancestor(Levels levels, VectorBuilder builder) {}

    /** @param ancestors those whose first leaf this is, and whose slots it therefore adds */
    private record Column(String name, Node node, Leaf leaf, VectorBuilder builder, List<Ancestor> ancestors)
            implements Cursor.Sink {
        @Override
        public void accept(Entries entries, int from, int to, int firstValue) {
            for (int i = 0; i < ancestors.size(); i++) {
                ancestors.get(i).builder().addGroups(ancestors.get(i).levels(), entries, from, to);
            }
            builder.addValues(leaf, node.levels(), entries, from, to, firstValue);
        }
    }

    /** Does no I/O. */
    GroupScan(ParquetFile parquet, BlockRange range, Schema wanted, List<VectorBuilder> builders) {
        this.file = parquet.open();
        this.range = range;
        Schemas.missing(wanted, parquet.schema()).ifPresent(difference -> {
            throw file.invalid(difference + ". All files of a table must have the same columns.");
        });
        for (int i = 0; i < builders.size(); i++) {
            Field field = wanted.getFields().get(i);
            if (field.getName().equals(Blocks.COLUMN)) {
                blockColumn = builders.get(i);
            } else {
                add(field.getName(), parquet.columns().column(field.getName()), builders.get(i), List.of());
            }
        }
    }

    private void add(String name, Node node, VectorBuilder builder, List<Ancestor> ancestors) {
        if (node.leaf() != null) {
            if (!node.leaf().isSupported()) {
                throw file.unsupported("has the column \"" + name + "\" of type "
                        + node.leaf().type() + ", which cannot be exported. Leave the column out.");
            }
            columns.add(new Column(name, node, node.leaf(), builder, ancestors));
            return;
        }
        List<Ancestor> withThis = new ArrayList<>(ancestors);
        withThis.add(new Ancestor(node.levels(), builder));
        for (int i = 0; i < node.children().size(); i++) {
            add(name, node.children().get(i), builder.child(i), i == 0 ? withThis : List.of());
        }
    }

    /** Finds the rows and starts to fetch their pages. Touches no builder, so it may run ahead on another thread. */
    void prepare(FileSchema schema, List<Chunk> chunks, RowGroup group) throws IOException {
        var pages = new GroupPages(file, schema, chunks, group.rows());
        Span rows = pages.rowsIn(range, group.blocks());
        if (rows != null) {
            List<Node> leaves =
                    new ArrayList<>(columns.stream().map(Column::node).toList());
            leaves.add(schema.block());
            cursors = pages.open(leaves, rows);
            blocks = new BlockNumbers(file, schema, cursors.getLast(), rows, group.blocks());
            reachesEnd = rows.end() == group.rows();
        }
    }

    /** Adds some rows, at most so many and of about so many bytes. Returns their number: 0 at the end. */
    int step(int maxRows, int bytes) throws IOException {
        if (blocks == null || !findRow(blocks)) {
            return 0;
        }
        int limit = Math.min(maxRows, blocks.count() - position);
        int share = Math.max(LEAST_STEP_BYTES, bytes / cursors.size());
        int rows = 1;
        while (rows < limit && range.contains(blocks.get(position + rows))) {
            rows++;
        }
        for (int i = 0; i < columns.size(); i++) {
            cursors.get(i).skipTo(blocks.firstRow() + position);
            rows = rows == 1 ? 1 : cursors.get(i).rowsWithin(rows, share);
        }
        for (int i = 0; i < columns.size(); i++) {
            try {
                cursors.get(i).read(rows, columns.get(i));
            } catch (ArithmeticException e) {
                throw file.unsupported(
                        "has a value in column \"" + columns.get(i).name() + "\", at or after block "
                                + blocks.get(position) + ", that is out of range for "
                                + columns.get(i).leaf().type()
                                + ". Leave the column out, or write it with another type.");
            }
        }
        if (blockColumn != null) {
            blocks.copyTo(blockColumn, position, rows);
        }
        position += rows;
        return rows;
    }

    private boolean findRow(BlockNumbers numbers) throws IOException {
        while (true) {
            while (position < numbers.count() && !range.contains(numbers.get(position))) {
                position++;
            }
            if (position < numbers.count()) {
                return true;
            }
            position = 0;
            if (!numbers.advance()) {
                for (int i = 0; reachesEnd && i < cursors.size(); i++) {
                    cursors.get(i).expectEnd();
                }
                return false;
            }
        }
    }

    FileBytes file() {
        return file;
    }

    @Override
    public void close() {
        file.close();
    }
}
