package dev.blockferry.destination.postgres;

import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.Blocks;
import java.util.Arrays;
import org.apache.arrow.vector.VectorSchemaRoot;

/** The blocks of a stream's rows, since the server names a refused row by its number. */
final class RowBlocks {
    private static final int MAX_RUNS = 1 << 20;

    // For each run of rows of one block.
    private long[] runStarts = new long[16];
    private long[] runBlocks = new long[16];
    private int runs;
    private long rows;
    private long trackedRows;
    private long lowest = Long.MAX_VALUE;
    private long highest = Long.MIN_VALUE;

    void add(VectorSchemaRoot batch) {
        Blocks.forEachRun(batch, (block, from, to) -> add(block, to - from));
    }

    long rows() {
        return rows;
    }

    BlockRange range() {
        return new BlockRange(lowest, highest);
    }

    /** For a message, as closely as it is known. Rows count from 0. */
    String placeOf(long row) {
        if (row >= trackedRows) {
            return "a row of blocks " + lowest + " to " + highest;
        }
        int found = Arrays.binarySearch(runStarts, 0, runs, row);
        return "block " + runBlocks[found >= 0 ? found : -found - 2];
    }

    private void add(long block, int count) {
        lowest = Math.min(lowest, block);
        highest = Math.max(highest, block);
        if (runs < MAX_RUNS) {
            if (runs == runStarts.length) {
                runStarts = Arrays.copyOf(runStarts, runs * 2);
                runBlocks = Arrays.copyOf(runBlocks, runs * 2);
            }
            runStarts[runs] = rows;
            runBlocks[runs++] = block;
            trackedRows = rows + count;
        }
        rows += count;
    }
}
