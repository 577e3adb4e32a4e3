package dev.blockferry.engine;

import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.BlockTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Where a retention window begins in one listing of the source. That decides what is worth loading. What is removed is
 * decided from the table's own rows, by {@link Expiry}.
 */
public record Window(ExportSpec spec, SourceReader source, Instant now) {
    /** How far times may be out of order. Bitcoin's, the loosest in use, stay within about this. */
    private static final Duration DISORDER = Duration.ofHours(3);

    /** The first block from {@code lowest} on that a table which ends with {@code last} would keep. */
    public long firstBlock(long lowest, long last) {
        return firstBlock(lowest, last, DISORDER);
    }

    /** The same from far fewer reads. It may be a little higher where times are out of order. */
    public long estimatedFirstBlock(long lowest, long last) {
        return firstBlock(lowest, last, Duration.ZERO);
    }

    /**
     * The floor that gives up the blocks from {@code first} on that are both outside the window and below a table's rows.
     * Empty if there are none. Of a sparse table it may read much of the source.
     *
     * @param stored from the table's first to its last block with rows
     */
    public OptionalLong pastAbsentRows(long first, Optional<BlockRange> stored, long last) {
        long firstStored = stored.map(BlockRange::first).orElse(Long.MAX_VALUE);
        long floor = firstStored > first ? Math.min(firstStored, estimatedFirstBlock(first, last)) : first;
        return floor > first ? OptionalLong.of(floor) : OptionalLong.empty();
    }

    /** For a fresh table, so that it does not load what it would remove at once. */
    ExportSpec narrowedSpec() {
        return narrowedSpec(DISORDER);
    }

    ExportSpec estimatedSpec() {
        return narrowedSpec(Duration.ZERO);
    }

    private ExportSpec narrowedSpec(Duration disorder) {
        long start = spec.bounds().startBlock().orElse(0);
        long first = firstBlock(start, spec.bounds().target(source.chain()), disorder);
        return first > start ? spec.givingUp(Ledgers.firstBlock(spec, source.chain()), first) : spec;
    }

    private long firstBlock(long lowest, long last, Duration disorder) {
        long highest = spec.retention().highestFloor(last);
        if (spec.retention().age().isEmpty() || highest <= lowest) {
            return Math.max(lowest, highest);
        }
        BlockTime time = BlockTime.in(source.layout().schema()).orElseThrow();
        return search(time, lowest, last)
                .flatMap(TimeSearch::newest)
                .flatMap(newest -> search(time, lowest, Math.min(highest, newest.block()) - 1)
                        .flatMap(older -> older.lastBefore(spec.retention().cutoff(now, newest.second()), disorder)))
                .map(block -> block + 1)
                .orElse(lowest);
    }

    private Optional<TimeSearch> search(BlockTime time, long first, long last) {
        return BlockRange.of(first, last)
                .flatMap(source.chain().blocks()::within)
                .map(blocks -> new TimeSearch(source, time, blocks));
    }
}
