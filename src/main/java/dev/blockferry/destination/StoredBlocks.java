package dev.blockferry.destination;

import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.BlockTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Which blocks of a table have rows, whatever its columns are. Rows retired under {@code soft-delete} do not count. */
public interface StoredBlocks {
    /** The lowest and the highest. */
    Optional<BlockRange> extent();

    /** The first {@code limit} of a range, ascending. */
    List<Long> list(BlockRange range, int limit);

    /** How many rows each block of a range has, if any. */
    Map<Long, Long> count(BlockRange range);

    /** The block of the row that follows the first {@code skip} of a range. Empty if it has no more. */
    OptionalLong blockOfRow(BlockRange range, long skip);

    /** The latest time among a block's rows, in seconds since 1970. */
    Optional<Long> latestSecond(long block, BlockTime time);

    /** The first block of a range with a row of this time or later. */
    OptionalLong firstSince(BlockRange range, BlockTime time, Instant cutoff);

    /** The last block of a range with a row from before this time. */
    OptionalLong lastBefore(BlockRange range, BlockTime time, Instant cutoff);
}
