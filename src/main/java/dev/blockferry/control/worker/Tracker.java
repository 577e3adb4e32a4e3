package dev.blockferry.control.worker;

import dev.blockferry.control.job.Problem;
import dev.blockferry.control.job.Progress;
import dev.blockferry.control.lease.Lease;
import dev.blockferry.control.lease.Leases;
import dev.blockferry.control.worker.Work.Observation;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.LoggedReorg;
import dev.blockferry.engine.TableState;
import dev.blockferry.error.Fault;
import dev.blockferry.source.SourceUsage;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns successive observations of a table run into its progress, carrying on from what a predecessor reported. */
final class Tracker {
    /** A step that takes longer is shown as busy, and no longer counts against the backfill slots. */
    static final Duration LONG_STEP = Duration.ofSeconds(10);

    private static final Duration RATE_WINDOW = Duration.ofSeconds(10);
    private static final int MOST_WAITING_HEADS = 256;

    private final InstantSource clock;
    private final Lease lease;
    private final Deque<Point> recent = new ArrayDeque<>();
    private final Deque<Head> waiting = new ArrayDeque<>();
    private final UsageTally usage;
    private Progress last;
    private @Nullable LoggedReorg lastReorg;
    private @Nullable Problem failure;
    private @Nullable Instant failedAt;
    private @Nullable Instant nextRetryAt;
    private @Nullable Instant stepStartedAt;

    private record Point(Instant at, long rows, long block) {}

    /** A block that the table has yet to reach, and when it was first seen. */
    private record Head(long block, Instant seenAt) {}

    Tracker(InstantSource clock, Lease lease, Progress inherited) {
        this.lease = lease;
        this.clock = clock;
        last = inherited;
        usage = new UsageTally(inherited.usage());
        lastReorg = inherited.output().lastReorg();
        Progress.Position position = inherited.position();
        if (position.behindSince() != null && position.currentBlock() != null && position.blocksBehind() != null) {
            waiting.add(new Head(position.currentBlock() + position.blocksBehind(), position.behindSince()));
        }
    }

    synchronized void stepping() {
        stepStartedAt = now();
        nextRetryAt = null;
    }

    synchronized void succeeded() {
        stepStartedAt = null;
        failure = null;
    }

    synchronized void failed(Fault fault, Duration retryIn) {
        stepStartedAt = null;
        failure = Problem.of(fault);
        failedAt = now();
        nextRetryAt = failedAt.plus(retryIn);
    }

    synchronized void reorged(LoggedReorg reorg) {
        lastReorg = reorg;
    }

    /** See {@link UsageTally#add}. */
    List<String> used(SourceUsage taken) {
        return usage.add(taken);
    }

    synchronized Leases.Report read(Observation seen) {
        Instant now = now();
        Progress.Position position = position(seen, now);
        last = new Progress(
                position,
                output(seen, now),
                trouble(seen, now),
                seen.equals(Observation.NOTHING) ? last.rebuild() : seen.rebuild(),
                usage.total());
        return new Leases.Report(lease, failure == null ? seen.state() : TableState.RETRYING, last);
    }

    private Progress.Position position(Observation seen, Instant now) {
        Progress.Position before = last.position();
        Long start = either(seen.startBlock(), before.startBlock());
        Long current = either(seen.currentBlock(), before.currentBlock());
        Long head = either(seen.sourceHead(), before.sourceHead());
        Long reached = reached(current, start);
        Long behind = before.blocksBehind();
        if (seen.goal() != null && reached != null) {
            behind = Math.max(0, seen.goal() - reached);
            await(seen.goal(), reached, now);
        }
        return new Progress.Position(
                start,
                either(seen.floor(), before.floor()),
                current,
                head,
                behind,
                waiting.isEmpty() ? null : waiting.getFirst().seenAt,
                Objects.equals(head, before.sourceHead()) ? before.sourceAdvancedAt() : now,
                Objects.equals(current, before.currentBlock()) ? before.progressedAt() : now);
    }

    private void await(long goal, long reached, Instant now) {
        if (goal <= reached) {
            waiting.clear();
            return;
        }
        if (waiting.isEmpty() || goal > waiting.getLast().block) {
            // When the list is full, newer heads share the last entry's time, which overstates the lag but never hides
            // it.
            Instant seenAt = waiting.size() < MOST_WAITING_HEADS ? now : waiting.removeLast().seenAt;
            waiting.add(new Head(goal, seenAt));
        }
        waiting.removeIf(head -> head.block <= reached);
    }

    private Progress.Output output(Observation seen, Instant now) {
        Progress.Output before = last.output();
        Ledger.Totals totals = Objects.requireNonNullElse(
                seen.totals(),
                new Ledger.Totals(before.rows(), before.reorgs(), before.retiredRows(), before.losses()));
        Long reached = reached(seen.currentBlock(), seen.startBlock());
        double rowRate = 0;
        double blockRate = 0;
        if (reached != null) {
            while (!recent.isEmpty() && recent.getFirst().at.isBefore(now.minus(RATE_WINDOW))) {
                recent.removeFirst();
            }
            recent.add(new Point(now, totals.rows(), reached));
            Point first = recent.getFirst();
            Duration span = Duration.between(first.at, now);
            rowRate = rate(totals.rows() - first.rows, span);
            blockRate = rate(reached - first.block, span);
        }
        return new Progress.Output(
                totals.rows(), totals.losses(), totals.reorgs(), totals.retiredRows(), lastReorg, rowRate, blockRate);
    }

    private Progress.Trouble trouble(Observation seen, Instant now) {
        Progress.Trouble before = last.trouble();
        Problem error = failure != null || seen.obstacle() == null ? failure : Problem.of(seen.obstacle());
        Problem lastError = before.lastError();
        Instant lastErrorAt = before.lastErrorAt();
        if (error != null) {
            lastError = error;
            if (failure != null) {
                lastErrorAt = failedAt;
            } else if (!error.equals(before.error())) {
                lastErrorAt = now;
            }
        }
        boolean busy = stepStartedAt != null && stepStartedAt.plus(LONG_STEP).isBefore(now);
        return new Progress.Trouble(error, lastError, lastErrorAt, nextRetryAt, busy ? stepStartedAt : null);
    }

    private Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.MILLIS);
    }

    private static @Nullable Long reached(@Nullable Long current, @Nullable Long start) {
        if (current != null) {
            return current;
        }
        return start == null ? null : start - 1;
    }

    private static @Nullable Long either(@Nullable Long preferred, @Nullable Long otherwise) {
        return preferred == null ? otherwise : preferred;
    }

    private static double rate(long amount, Duration span) {
        return amount <= 0 || !span.isPositive() ? 0 : Math.round(amount * 10_000.0 / span.toMillis()) / 10.0;
    }
}
