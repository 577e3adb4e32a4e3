package dev.blockferry.rows;

import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/**
 * Rows, a few megabytes at a time. Used by one thread at a time.
 *
 * <p>Batches hold plain vectors only, at every depth: Bool, signed and unsigned Int, FloatingPoint (single, double),
 * Decimal (128, 256), Utf8, Binary, FixedSizeBinary, Date (day), Time (nanosecond), Timestamp (any unit), Null, List,
 * Struct and Map. A source widens or unpacks anything else into these (dictionaries, views, large and fixed-size
 * lists, half floats), and refuses by column name what has no lossless form here.
 */
public interface RowStream extends AutoCloseable {
    /** The next batch, never empty, or null at the end. The stream owns it and it is valid until the next call. */
    @Nullable
    VectorSchemaRoot next();

    @Override
    void close();
}
