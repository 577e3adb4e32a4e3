/** Block-numbered Arrow batches: what sources produce and destinations consume. */
@NullMarked
package dev.blockferry.rows;

import org.jspecify.annotations.NullMarked;
