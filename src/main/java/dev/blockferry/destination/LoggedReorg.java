package dev.blockferry.destination;

import dev.blockferry.rows.BlockRange;
import java.time.Instant;

public record LoggedReorg(long forkBlock, long depth, long rowsRetired, Instant at) {
    public BlockRange replacedBlocks() {
        return new BlockRange(forkBlock, forkBlock + depth - 1);
    }
}
