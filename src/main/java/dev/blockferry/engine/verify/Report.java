package dev.blockferry.engine.verify;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.blockferry.engine.BlockTally;
import dev.blockferry.engine.Difference;
import dev.blockferry.rows.BlockRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/**
 * What a verify or repair has found so far, and all that it needs to resume on another worker. A repair's differences
 * are those that it found and then fixed.
 *
 * @param endBlock the position when the work began, or the requested end
 * @param currentBlock the last block dealt with
 * @param replacedRows rows that {@code append} keeps from replaced blocks, which are no fault
 * @param notCompared the blocks that {@code blocksNotCompared} counts
 * @param truncated whether there were more than {@link #MOST_DIFFERENCES} differences
 * @param lastDifferenceOpen whether no equal block has followed the last difference, so that it can still grow
 * @param floor null in a report of an earlier release, and before the first step
 */
public record Report(
        long startBlock,
        long endBlock,
        long currentBlock,
        long sourceRows,
        long destinationRows,
        long replacedRows,
        long blocksNotCompared,
        List<NotCompared> notCompared,
        List<Difference> differences,
        boolean truncated,
        boolean lastDifferenceOpen,
        Resumption resumption,
        @Nullable FloorNotes floor) {
    public static final int MOST_DIFFERENCES = 1000;

    private static final JsonMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .build();

    // Stored reports may lack the fields that are given defaults here.
    public Report {
        differences = List.copyOf(differences);
        notCompared = List.copyOf(Objects.requireNonNullElse(notCompared, List.of()));
        resumption = Objects.requireNonNullElse(resumption, new Resumption(endBlock, CheckedRange.NONE));
    }

    public enum Verdict {
        /** Everything that was asked for was compared, and nothing differs. */
        EQUAL,
        DIFFERS,
        /** Nothing that was compared differs, but not everything was compared, or there was nothing to compare. */
        INCOMPLETE;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** @param position when the work began, which a repair brings the table back to after a reorg */
    record Resumption(long position, CheckedRange trail) {}

    /** @param firstBlock where the work begins, which is below the range if the table has rows there */
    static Report begin(long startBlock, long endBlock, long firstBlock, long position) {
        return new Report(
                startBlock,
                endBlock,
                firstBlock - 1,
                0,
                0,
                0,
                0,
                List.of(),
                List.of(),
                false,
                false,
                new Resumption(position, CheckedRange.NONE),
                null);
    }

    public static Report fromJson(String json) {
        return JSON.readValue(json, Report.class);
    }

    public String toJson() {
        return JSON.writeValueAsString(this);
    }

    /** Of work that has ended. */
    public Verdict verdict() {
        if (!differences.isEmpty()) {
            return Verdict.DIFFERS;
        }
        return isComplete() ? Verdict.EQUAL : Verdict.INCOMPLETE;
    }

    boolean isComplete() {
        return blocksNotCompared == 0 && startBlock <= endBlock;
    }

    /** Passes the blocks up to {@code block} without comparing them. */
    Report skipping(long block, NotCompared.Reason reason) {
        return BlockRange.of(currentBlock + 1, block)
                .map(blocks -> notComparing(blocks, reason).plus(block, List.of()))
                .orElse(this);
    }

    Report notComparing(BlockRange blocks, NotCompared.Reason reason) {
        return with(next -> {
            List<NotCompared> all = next.notCompared;
            boolean continues = !all.isEmpty()
                    && all.getLast().reason() == reason
                    && all.getLast().endBlock() + 1 == blocks.first();
            all.add(new NotCompared(continues ? all.removeLast().startBlock() : blocks.first(), blocks.last(), reason));
            next.blocksNotCompared += blocks.last() - blocks.first() + 1;
            next.lastDifferenceOpen = false;
        });
    }

    /** For a table that a reorg has made shorter since the work began. */
    Report endingBy(long block) {
        return with(next -> {
            next.currentBlock = block < endBlock ? Math.min(currentBlock, block) : currentBlock;
            next.endBlock = Math.min(endBlock, block);
        });
    }

    Report withFloor(FloorNotes notes) {
        return with(next -> next.floor = notes);
    }

    /** If the floor has risen since the last step, what lies below it no longer counts. */
    Report atFloor(long block) {
        if (floor == null || block <= floor.block()) {
            return withFloor(new FloorNotes(block, floor == null ? 0 : floor.keptFrom(), null));
        }
        return with(next -> {
            next.floor = new FloorNotes(block, block, null);
            next.startBlock = Math.max(startBlock, block);
            next.currentBlock = Math.max(currentBlock, block - 1);
            next.differences.removeIf(found -> found.endBlock() < block);
            next.lastDifferenceOpen &= !next.differences.isEmpty();
            if (truncated && next.differences.isEmpty()) {
                // Those that were not listed may lie above the floor, so they must be found again.
                next.truncated = false;
                next.currentBlock = next.startBlock - 1;
                next.sourceRows = 0;
                next.destinationRows = 0;
                next.replacedRows = 0;
                next.notCompared.clear();
            }
            next.notCompared.removeIf(skipped -> skipped.endBlock() < block);
            next.notCompared.replaceAll(skipped ->
                    new NotCompared(Math.max(block, skipped.startBlock()), skipped.endBlock(), skipped.reason()));
            next.blocksNotCompared = next.notCompared.stream()
                    .mapToLong(skipped -> skipped.endBlock() - skipped.startBlock() + 1)
                    .sum();
        });
    }

    /** Whether the floor has risen past the whole range. */
    boolean hasExpired() {
        return floor != null && floor.keptFrom() > endBlock;
    }

    Report withTrail(CheckedRange trail) {
        return with(next -> next.resumption = new Resumption(resumption.position(), trail));
    }

    /** With the tallies of the blocks up to {@code block}. */
    Report plus(long block, List<BlockTally> tallies) {
        return with(next -> {
            next.currentBlock = block;
            tallies.forEach(next::add);
        });
    }

    /** With rows that lie past the table's position. */
    Report plusSurplus(Difference surplus) {
        return with(next -> {
            next.destinationRows += surplus.unexpected();
            next.begin(surplus);
            next.lastDifferenceOpen = false;
        });
    }

    private Report with(Consumer<Builder> change) {
        Builder next = new Builder();
        change.accept(next);
        return new Report(
                next.startBlock,
                next.endBlock,
                next.currentBlock,
                next.sourceRows,
                next.destinationRows,
                next.replacedRows,
                next.blocksNotCompared,
                next.notCompared,
                next.differences,
                next.truncated,
                next.lastDifferenceOpen,
                next.resumption,
                next.floor);
    }

    private final class Builder {
        long startBlock = startBlock();
        long endBlock = endBlock();
        long currentBlock = currentBlock();
        long sourceRows = sourceRows();
        long destinationRows = destinationRows();
        long replacedRows = replacedRows();
        long blocksNotCompared = blocksNotCompared();
        final List<NotCompared> notCompared = new ArrayList<>(notCompared());
        final List<Difference> differences = new ArrayList<>(differences());
        boolean truncated = truncated();
        boolean lastDifferenceOpen = lastDifferenceOpen();
        Resumption resumption = resumption();

        @Nullable
        FloorNotes floor = floor();

        void add(BlockTally tally) {
            sourceRows += tally.sourceRows();
            destinationRows += tally.storedRows();
            replacedRows += tally.replaced();
            if (!tally.differs()) {
                lastDifferenceOpen = false;
            } else if (lastDifferenceOpen) {
                differences.add(differences.removeLast().merge(tally.difference()));
            } else {
                begin(tally.difference());
            }
        }

        void begin(Difference difference) {
            lastDifferenceOpen = differences.size() < MOST_DIFFERENCES && differences.add(difference);
            truncated |= !lastDifferenceOpen;
        }
    }
}
