package dev.blockferry.control.problem;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.blockferry.control.job.JobKind;
import dev.blockferry.engine.TableState;
import dev.blockferry.engine.verify.FloorNotes;
import dev.blockferry.engine.verify.OperationError;
import dev.blockferry.engine.verify.Report;
import dev.blockferry.rows.BlockRange;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The blocks of a table that a verify found to differ, and that nothing has made or found equal since.
 *
 * @param origin names the last verify that added some
 * @param suggestedFloor from that verify, if it found only the oldest rows missing
 */
public record Differences(
        Alarm.Origin origin,
        List<BlockRange> blocks,
        @Nullable Long suggestedFloor) {
    private static final long LAST_BLOCK = Long.MAX_VALUE - 1;
    private static final int RANGES_NAMED = 3;

    /** Returns what differs after an operation, or null for nothing. */
    static @Nullable Differences after(@Nullable Differences before, TableNews.Run run, Report report) {
        RangeSet<Long> open = before == null ? TreeRangeSet.create() : before.asSet();
        FloorNotes floor = report.floor();
        if (run.kind() == JobKind.FLOOR) {
            open.remove(Range.lessThan(floor == null ? 0 : floor.block()));
            return before == null ? null : of(before.origin, open, before.suggestedFloor);
        }
        // A verify that began earlier may have passed these blocks before they went wrong.
        if (before != null && (run.kind() == JobKind.REPAIR || run.origin().workId() >= before.origin.workId())) {
            open.removeAll(compared(run, report));
        }
        if (run.kind() == JobKind.VERIFY && !report.differences().isEmpty()) {
            report.differences().forEach(found -> open.add(range(found.startBlock(), found.endBlock())));
            if (report.truncated()) {
                open.add(range(report.differences().getLast().endBlock(), report.currentBlock()));
            }
            return of(
                    before != null && before.origin.workId() > run.origin().workId() ? before.origin : run.origin(),
                    open,
                    floor == null ? null : floor.suggested());
        }
        return before == null ? null : of(before.origin, open, before.suggestedFloor);
    }

    /** Some checks come last, so work that was cut short vouches for nothing. */
    private static RangeSet<Long> compared(TableNews.Run run, Report report) {
        RangeSet<Long> blocks = TreeRangeSet.create();
        boolean finished = run.state() == TableState.COMPLETED
                || (run.state() == TableState.FAILED
                        && run.cause().code().equals(OperationError.REPAIR_INCOMPLETE.name()));
        if (!finished || report.startBlock() > report.endBlock()) {
            return blocks;
        }
        if (report.blocksNotCompared() == 0) {
            // It has also looked for rows below the table's floor and past its position.
            blocks.add(range(
                    Objects.requireNonNullElse(run.limits().first(), 0L),
                    Objects.requireNonNullElse(run.limits().last(), LAST_BLOCK)));
        } else if (!report.notCompared().isEmpty()) {
            blocks.add(range(report.startBlock(), report.endBlock()));
            report.notCompared().forEach(skipped -> blocks.remove(range(skipped.startBlock(), skipped.endBlock())));
        }
        return blocks;
    }

    @Nullable
    Differences below(long block) {
        RangeSet<Long> open = asSet();
        open.remove(Range.atLeast(block));
        return of(origin, open, suggestedFloor);
    }

    /** The job that has the table now is the one to repair it with. */
    Differences under(Alarm.Origin export) {
        return export.jobId() <= origin.jobId()
                ? this
                : new Differences(
                        new Alarm.Origin(
                                origin.target(), export.table(), export.export(), export.jobId(), origin.operationId()),
                        blocks,
                        suggestedFloor);
    }

    Alarm alarm() {
        String named = blocks.stream()
                .limit(RANGES_NAMED)
                .map(range -> range.size() == 1 ? Long.toString(range.first()) : range.toString())
                .collect(Collectors.joining(", "));
        String more = blocks.size() > RANGES_NAMED ? " and %d more ranges".formatted(blocks.size() - RANGES_NAMED) : "";
        String advice = suggestedFloor != null && blocks.getLast().last() < suggestedFloor
                ? "Only the oldest blocks are missing. If they were meant to go, raise the floor: blockferry job floor %d."
                        .formatted(origin.jobId())
                : "A repair rewrites only what differs.";
        return new Alarm(
                Alarm.Kind.DIFFERS,
                "TABLE_DIFFERS",
                Alarm.Severity.CRITICAL,
                origin,
                "Verify %d found differences. Not yet mended: blocks %s%s. %s"
                        .formatted(origin.workId(), named, more, advice));
    }

    private RangeSet<Long> asSet() {
        return TreeRangeSet.create(
                blocks.stream().map(range -> range(range.first(), range.last())).toList());
    }

    private static Range<Long> range(long first, long last) {
        return Range.closedOpen(first, Math.max(first, last + 1));
    }

    private static @Nullable Differences of(Alarm.Origin origin, RangeSet<Long> open, @Nullable Long suggestedFloor) {
        return open.isEmpty()
                ? null
                : new Differences(
                        origin,
                        open.asRanges().stream()
                                .map(range -> new BlockRange(range.lowerEndpoint(), range.upperEndpoint() - 1))
                                .toList(),
                        suggestedFloor);
    }
}
