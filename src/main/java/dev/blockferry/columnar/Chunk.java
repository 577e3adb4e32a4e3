package dev.blockferry.columnar;

import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.CompressionCodec;
import org.jspecify.annotations.Nullable;

/** Where one column of one row group lies in its file. */
record Chunk(
        Span pages,
        CompressionCodec codec,
        long entries,
        long uncompressedBytes,
        @Nullable Span offsetIndex,
        @Nullable Span columnIndex) {
    static Chunk of(ColumnChunk chunk) {
        ColumnMetaData column = chunk.metaData();
        long start = chunk.chunkStartOffset();
        return new Chunk(
                new Span(start, start + column.totalCompressedSize()),
                column.codec(),
                column.numValues(),
                column.totalUncompressedSize(),
                span(chunk.offsetIndexOffset(), chunk.offsetIndexLength()),
                span(chunk.columnIndexOffset(), chunk.columnIndexLength()));
    }

    private static @Nullable Span span(@Nullable Long offset, @Nullable Integer length) {
        return offset == null || length == null ? null : new Span(offset, offset + length);
    }
}
