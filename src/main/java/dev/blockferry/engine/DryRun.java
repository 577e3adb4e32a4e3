package dev.blockferry.engine;

import java.util.List;
import java.util.OptionalLong;

/**
 * @param ddl statements that the destination would run first
 * @param position the recorded position that the export would continue from, if any
 * @param firstBlock the first block that it would read; empty while the source covers no block
 * @param estimatedBytes decoded size of the rows from there to the end block or the head
 */
public record DryRun(
        List<String> ddl,
        OptionalLong position,
        OptionalLong firstBlock,
        OptionalLong sourceHead,
        long estimatedBytes) {}
