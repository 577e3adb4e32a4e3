/** Parquet files as Arrow batches, in both directions. */
@NullMarked
package dev.blockferry.columnar;

import org.jspecify.annotations.NullMarked;
