package dev.blockferry.engine;

import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.BlockTime;
import dev.blockferry.rows.Blocks;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.arrow.vector.types.pojo.Schema;

/** Finds a time among a source's blocks. It works back from the newest, since a node may not have the oldest. */
final class TimeSearch {
    /** So many blocks with rows must agree, lest one wrong time skip all before it. */
    private static final int WITNESSES = 4;

    private final SourceReader source;
    private final BlockTime time;
    private final BlockRange range;
    /** By block, the latest time of its rows. */
    private final NavigableMap<Long, Long> seconds = new TreeMap<>();

    TimeSearch(SourceReader source, BlockTime time, BlockRange range) {
        this.source = source.narrowedTo(new Schema(source.layout().schema().getFields().stream()
                .filter(field -> List.of(Blocks.COLUMN, time.name()).contains(field.getName()))
                .toList()));
        this.time = time;
        this.range = range;
    }

    record Timed(long block, long second) {}

    /** The last block that has a row with a time. */
    Optional<Timed> newest() {
        long low = range.first();
        long high = range.last() + 1;
        while (low < high) {
            long from = probe(low, high, !seconds.isEmpty());
            if (witnesses(from, high - 1, 1).isEmpty()) {
                high = from;
            } else {
                low = seconds.lastKey() + 1;
            }
        }
        return Optional.ofNullable(seconds.lastEntry()).map(last -> new Timed(last.getKey(), last.getValue()));
    }

    /**
     * The last block with rows before the first that has a row of the cutoff or later.
     *
     * @param disorder the blocks from this long before the cutoff are all read
     */
    Optional<Long> lastBefore(Instant cutoff, Duration disorder) {
        Optional<Long> last = bisect(cutoff.minus(disorder).getEpochSecond());
        long from = last.map(block -> block + 1).orElse(range.first());
        for (long span = 1; from <= range.last(); ) {
            seconds.clear();
            BlockRange piece = read(from, Math.min(range.last(), from + span - 1));
            for (Map.Entry<Long, Long> block : seconds.entrySet()) {
                if (block.getValue() >= cutoff.getEpochSecond()) {
                    return last;
                }
                last = Optional.of(block.getKey());
            }
            from = piece.last() + 1;
            span = 2 * piece.size();
        }
        return last;
    }

    /** One of the last blocks with rows that are older than a time. */
    private Optional<Long> bisect(long second) {
        Optional<Long> old = Optional.empty();
        long low = range.first();
        long high = range.last() + 1;
        while (low < high) {
            long from = probe(low, high, old.isPresent());
            List<Map.Entry<Long, Long>> witnesses = witnesses(from, high - 1, WITNESSES);
            if (witnesses.size() == WITNESSES && witnesses.stream().allMatch(block -> block.getValue() < second)) {
                old = Optional.of(witnesses.getFirst().getKey());
                low = witnesses.getFirst().getKey() + 1;
            } else {
                high = from;
            }
        }
        return old;
    }

    /** Steps back twice as far each time until the answer is bracketed, and then halves. */
    private long probe(long low, long high, boolean bracketed) {
        return bracketed ? low + (high - low) / 2 : Math.max(low, high - (range.last() - high + 2));
    }

    /** The first blocks with rows from {@code first} on, and their times. Those after {@code last} are known from an earlier call. */
    private List<Map.Entry<Long, Long>> witnesses(long first, long last, int count) {
        long from = first;
        for (long span = count; from <= last && seconds.subMap(first, from).size() < count; ) {
            BlockRange piece = read(from, Math.min(last, from + span - 1));
            from = piece.last() + 1;
            span = 2 * piece.size();
        }
        return seconds.tailMap(first).entrySet().stream().limit(count).toList();
    }

    /** Returns how much of the blocks it has read. */
    private BlockRange read(long first, long last) {
        BlockRange piece = source.firstPiece(new BlockRange(first, last));
        source.forEachBatch(piece, batch -> {
            for (int row = 0; row < batch.getRowCount(); row++) {
                long block = Blocks.of(batch).get(row);
                time.epochSecond(batch, row).ifPresent(second -> seconds.merge(block, second, Math::max));
            }
        });
        return piece;
    }
}
