package dev.blockferry.io.parquet;

import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.Blocks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Copies the rows of one row group that lie in a block range into a batch, a step at a time. */
final class GroupScan implements AutoCloseable {
    private static final int LEAST_STEP_BYTES = 64 << 10;

    private final FileBytes file;
    private final BlockRange range;
    private final @Nullable BlockColumn block;
    private final List<ColumnReader> columns = new ArrayList<>();
    private final List<VectorBuilder> blockColumns = new ArrayList<>();
    /** For the columns that the file lacks. Each adds so many rows. */
    private final List<IntConsumer> fillers = new ArrayList<>();

    private final PageMemory memory = PageMemory.shared();
    private List<Cursor> cursors = List.of();
    private @Nullable BlockNumbers blocks;
    private boolean reachesEnd;
    private int position;

    /** Does no I/O. */
    GroupScan(ParquetFile parquet, BlockRange range, Schema wanted, List<VectorBuilder> builders) {
        this.file = parquet.open();
        this.range = range;
        this.block = parquet.block();
        for (int i = 0; i < builders.size(); i++) {
            Field field = wanted.getFields().get(i);
            String name = field.getName();
            Node node = parquet.columns().column(name);
            if (name.equals(Blocks.COLUMN)
                    || (name.equals(parquet.blockColumn()) && field.getType().equals(SchemaUnion.BLOCK_NUMBER))) {
                blockColumns.add(builders.get(i));
            } else if (node == null) {
                fillers.add(filler(field, parquet.constants(), builders.get(i)));
            } else if (parquet.columns().hasTwice(name)) {
                throw file.invalid("has two columns named \"" + name + "\". Rename one.");
            } else {
                columns.addAll(ColumnReader.of(node, field, builders.get(i), file));
            }
        }
    }

    private IntConsumer filler(Field field, Constants constants, VectorBuilder builder) {
        Optional<String> text = constants.text(field.getName());
        if (text.isEmpty()) {
            return builder::addNulls;
        }
        byte[] value = Constants.encode(text.get(), field.getType())
                .orElseThrow(() -> file.invalid("lies in a folder whose name cannot be read as [" + field + "]."));
        return rows -> builder.addRepeated(value, rows);
    }

    /** Finds the rows and starts to fetch their pages. Touches no builder, so it may run ahead on another thread. */
    void prepare(List<Chunk> chunks, RowGroup group) throws IOException {
        var pages = new GroupPages(file, chunks, group.rows());
        Span rows = block == null ? new Span(0, group.rows()) : pages.rowsIn(block, range, group.blocks());
        if (rows != null) {
            List<Node> leaves =
                    new ArrayList<>(columns.stream().map(ColumnReader::node).toList());
            if (block != null) {
                leaves.add(block.node());
            }
            cursors = pages.open(leaves, rows, memory);
            blocks = new BlockNumbers(
                    file,
                    block == null ? null : new BlockNumbers.Input(block, cursors.getLast()),
                    rows,
                    group.blocks());
            reachesEnd = rows.end() == group.rows();
        }
    }

    /** Adds some rows, at most so many and of about so many bytes. Returns their number: 0 at the end. */
    int step(int maxRows, int bytes) throws IOException {
        if (blocks == null || !findRow(blocks)) {
            return 0;
        }
        int limit = Math.min(maxRows, blocks.count() - position);
        int share = Math.max(LEAST_STEP_BYTES, bytes / Math.max(1, cursors.size()));
        int rows = blocks.areAllWithin(range) ? limit : 1;
        while (rows < limit && range.contains(blocks.get(position + rows))) {
            rows++;
        }
        for (int i = 0; i < columns.size(); i++) {
            try {
                cursors.get(i).skipTo(blocks.firstRow() + position);
                rows = rows == 1 ? 1 : cursors.get(i).rowsWithin(rows, share);
            } catch (TooLarge e) {
                throw file.tooLarge(place(i, blocks), e);
            }
        }
        for (int i = 0; i < columns.size(); i++) {
            try {
                cursors.get(i).read(rows, columns.get(i));
            } catch (TooLarge e) {
                throw file.tooLarge(place(i, blocks), e);
            } catch (ArithmeticException e) {
                throw file.unsupported(
                        "has a value in " + place(i, blocks) + ", that is out of range for, or more exact than, "
                                + columns.get(i).wanted().getType()
                                + ". Leave the column out, or write it with another type.");
            }
        }
        for (VectorBuilder builder : blockColumns) {
            blocks.copyTo(builder, position, rows);
        }
        for (IntConsumer filler : fillers) {
            filler.accept(rows);
        }
        position += rows;
        return rows;
    }

    private String place(int column, BlockNumbers numbers) {
        return "column \"" + columns.get(column).column() + "\", at or after block " + numbers.get(position);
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
        memory.close();
        file.close();
    }
}
