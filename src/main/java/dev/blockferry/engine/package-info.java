/** The microbatch engine: keeps one destination table equal to one source table, one step at a time. */
@NullMarked
package dev.blockferry.engine;

import org.jspecify.annotations.NullMarked;
