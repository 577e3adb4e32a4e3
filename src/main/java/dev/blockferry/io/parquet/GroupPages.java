package dev.blockferry.io.parquet;

import dev.blockferry.rows.BlockRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.jspecify.annotations.Nullable;

/** Finds the pages of a row group that hold some of its rows, and opens cursors on just those. */
final class GroupPages {
    /** What the cursors of a row group in a slow store may have fetched ahead, between them. */
    static final long READ_AHEAD_BYTES = 8L << 20;

    private static final int WINDOW_BYTES = 256 << 10;
    private static final long ONE_READ_BYTES = 2L << 20;
    private static final long FREE_GAP_BYTES = 16L << 10;

    private final FileBytes file;
    private final List<Chunk> chunks;
    private final Span allRows;
    private final Pages.Scratch scratch = new Pages.Scratch();

    private record Plan(Node node, Chunk chunk, List<Span> spans, long firstRow) {}

    GroupPages(FileBytes file, List<Chunk> chunks, long rows) {
        this.file = file;
        this.chunks = chunks;
        allRows = new Span(0, rows);
    }

    BlockNumbers blockNumbers(BlockColumn column, Span rows, BlockRange stated) throws IOException {
        Cursor cursor = open(List.of(column.node()), rows, PageMemory.apart()).getFirst();
        return new BlockNumbers(file, new BlockNumbers.Input(column, cursor), rows, stated);
    }

    /** From the first row in the range to after the last. Rows between may lie outside it. Null if there is none. */
    @Nullable
    Span rowsIn(BlockColumn column, BlockRange range, BlockRange stated) throws IOException {
        if (range.contains(stated.first()) && range.contains(stated.last())) {
            return allRows;
        }
        Span candidates = pagesThatMayHold(column, range);
        if (candidates == null) {
            return null;
        }
        BlockNumbers blocks = blockNumbers(column, candidates, stated);
        long first = -1;
        long last = -1;
        while (blocks.advance()) {
            for (int i = 0; i < blocks.count(); i++) {
                if (range.contains(blocks.get(i))) {
                    last = blocks.firstRow() + i;
                    first = first < 0 ? last : first;
                }
            }
        }
        return first < 0 ? null : new Span(first, last + 1);
    }

    private @Nullable Span pagesThatMayHold(BlockColumn column, BlockRange range) throws IOException {
        Chunk chunk = chunk(column.node());
        if (chunk.columnIndex() == null || chunk.offsetIndex() == null) {
            return allRows;
        }
        ColumnIndex index = Thrift.read(file.read(chunk.columnIndex()), new ColumnIndex());
        List<PageLocation> pages = locations(chunk.offsetIndex());
        Span rows = null;
        for (int i = 0; i < pages.size(); i++) {
            Optional<BlockRange> bounds = column.bounds(index.min_values.get(i), index.max_values.get(i));
            if (bounds.map(range::overlaps).orElse(true)) {
                long end = i + 1 < pages.size() ? pages.get(i + 1).first_row_index : allRows.end();
                rows = new Span(rows == null ? pages.get(i).first_row_index : rows.start(), end);
            }
        }
        return rows;
    }

    /** One cursor for each of these leaves, at or before the first of the rows. */
    List<Cursor> open(List<Node> leaves, Span rows, PageMemory memory) throws IOException {
        boolean partial = !rows.equals(allRows);
        if (partial) {
            preloadIfClose(
                    leaves.stream()
                            .map(node -> chunk(node).offsetIndex())
                            .filter(Objects::nonNull)
                            .toList(),
                    ONE_READ_BYTES);
        }
        List<Plan> plans = new ArrayList<>();
        for (Node node : leaves) {
            Chunk chunk = chunk(node);
            if (chunk.codec() == CompressionCodec.LZO) {
                throw file.unsupported("is compressed with LZO. Write it with zstd, snappy, gzip, lz4 or brotli.");
            }
            plans.add(
                    partial && chunk.offsetIndex() != null
                            ? plan(node, locations(chunk.offsetIndex()), rows)
                            : new Plan(node, chunk, List.of(chunk.pages()), 0));
        }
        List<Span> spans = plans.stream().flatMap(plan -> plan.spans().stream()).toList();
        preloadIfClose(spans, FREE_GAP_BYTES);
        long total = Math.max(1, length(spans));
        return plans.stream().map(plan -> cursor(plan, total, memory)).toList();
    }

    private Plan plan(Node node, List<PageLocation> pages, Span rows) throws IOException {
        int first = 0;
        while (first + 1 < pages.size() && pages.get(first + 1).first_row_index <= rows.start()) {
            first++;
        }
        int after = first + 1;
        while (after < pages.size() && pages.get(after).first_row_index < rows.end()) {
            after++;
        }
        Chunk chunk = chunk(node);
        var dictionary = new Span(chunk.pages().start(), pages.getFirst().offset);
        var data = new Span(
                pages.get(first).offset,
                after < pages.size() ? pages.get(after).offset : chunk.pages().end());
        if (!chunk.pages().contains(dictionary) || !chunk.pages().contains(data)) {
            throw new IOException("a page index points outside its column");
        }
        List<Span> spans = first == 0 ? List.of(dictionary.cover(data)) : List.of(dictionary, data);
        return new Plan(node, chunk, spans, pages.get(first).first_row_index);
    }

    private List<PageLocation> locations(Span offsetIndex) throws IOException {
        List<PageLocation> pages =
                Objects.requireNonNull(Thrift.read(file.read(offsetIndex), new OffsetIndex()).page_locations);
        long previous = -1;
        for (PageLocation page : pages) {
            if (page.first_row_index <= previous || page.first_row_index >= allRows.end()) {
                throw new IOException("a page index is out of order");
            }
            previous = page.first_row_index;
        }
        if (pages.isEmpty() || pages.getFirst().first_row_index != 0) {
            throw new IOException("a page index lacks its first page");
        }
        return pages;
    }

    /** Small spans with little between them are fetched in one read. */
    private void preloadIfClose(List<Span> spans, long gapBytes) throws IOException {
        Span cover = spans.stream().reduce(Span::cover).orElse(null);
        if (cover != null && cover.length() <= Math.min(ONE_READ_BYTES, length(spans) + gapBytes)) {
            file.preload(cover);
        }
    }

    private static long length(List<Span> spans) {
        return spans.stream().mapToLong(Span::length).sum();
    }

    private Cursor cursor(Plan plan, long totalBytes, PageMemory memory) {
        List<SpanReader> readers = new ArrayList<>();
        for (Span span : plan.spans()) {
            // In proportion, so that all columns fetch about the same rows ahead.
            long share = file.isSlow() ? (long) ((double) READ_AHEAD_BYTES * span.length() / totalBytes) : 0;
            readers.add(new SpanReader(file, span, (int) Math.max(WINDOW_BYTES, share), memory));
        }
        Leaf leaf = Objects.requireNonNull(plan.node().leaf());
        Levels levels = plan.node().levels();
        var pages = new Pages(plan.chunk(), readers, scratch, memory);
        return new Cursor(new Entries(pages, leaf, levels, plan.chunk().entries()), leaf, levels, plan.firstRow());
    }

    private Chunk chunk(Node leaf) {
        return chunks.get(Objects.requireNonNull(leaf.leaf()).chunk());
    }
}
