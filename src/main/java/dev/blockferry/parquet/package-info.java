/** Parquet files that Amp did not write: a folder per table, or cryo's output. */
@NullMarked
package dev.blockferry.parquet;

import org.jspecify.annotations.NullMarked;
