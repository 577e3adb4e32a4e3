package dev.blockferry.control.worker;

import dev.blockferry.control.worker.Work.Observation;
import dev.blockferry.destination.DestinationError;
import dev.blockferry.engine.ExportContext;
import dev.blockferry.engine.ExportError;
import dev.blockferry.engine.Step;
import dev.blockferry.engine.TableState;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.error.Fault;
import dev.blockferry.source.Chain;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks around while an export's own thread is stuck or backing off: at the source, so that the lag stays true, and at
 * the destination, to tell one that hangs from a step that is merely long.
 */
final class StallWatch {
    private static final Logger LOG = LoggerFactory.getLogger(StallWatch.class);

    /** A step is left alone for this long, and a destination has as long to answer. */
    private static final Duration PATIENCE = Duration.ofSeconds(4);

    /** For a table that had caught up, whose steps are small. */
    private static final Duration LONGEST_STEP = Duration.ofSeconds(15);

    /** A warehouse may have to resume, and queues its statements. */
    private static final Duration LONGEST_STEP_WHERE_BILLED = Duration.ofMinutes(10);

    private final ExportContext table;
    private final Look atSource;
    private final Look atDestination = new Look(() -> PATIENCE);

    /** Null between steps. */
    private volatile @Nullable Long stepBegan;

    private volatile boolean destinationFailed;
    private volatile boolean closed;
    private volatile @Nullable Head head;

    private record Head(long block, long goal) {}

    StallWatch(ExportContext table) {
        this.table = table;
        // A bucket bills each listing, so it is asked no more often than the export would.
        atSource = new Look(() -> longer(Duration.ofSeconds(1), table.source().pollInterval()));
    }

    Step around(Supplier<Step> step) {
        stepBegan = System.nanoTime();
        try {
            Step next = step.get();
            destinationFailed = false;
            head = null;
            return next;
        } catch (BlockferryException e) {
            destinationFailed = e.code() instanceof DestinationError && e.code().isRetryable();
            throw e;
        } finally {
            stepBegan = null;
        }
    }

    /**
     * Never waits.
     *
     * @param mayAsk false while the export itself may hold a long lock on its table
     */
    Observation amend(Observation seen, boolean mayAsk) {
        if (closed) {
            return seen;
        }
        Duration stepping = since(stepBegan);
        boolean slow = stepping.compareTo(PATIENCE) > 0;
        boolean billed = table.traits().billedWhileAwake();
        boolean following = seen.state() == TableState.FOLLOWING;
        if (slow && mayAsk && !billed) {
            atDestination.take(table.target()::ledger);
        }
        boolean silent = slow && mayAsk && atDestination.pending().compareTo(PATIENCE) > 0;
        if (!destinationFailed && !silent && !(slow && following)) {
            return seen;
        }
        atSource.take(this::findHead);
        Head found = head;
        boolean newer = found != null && (seen.sourceHead() == null || found.block > seen.sourceHead());
        Long goal = found != null && newer ? Long.valueOf(found.goal) : seen.goal();
        Fault obstacle = seen.obstacle();
        Duration longest = longestStep();
        if (silent) {
            obstacle = new Fault(
                    ExportError.TABLE_STALLED,
                    "The destination does not answer. Look for locks on the table, and check the server and the network.");
        } else if (following && stepping.compareTo(longest) > 0 && goal != null && !goal.equals(seen.currentBlock())) {
            obstacle = new Fault(
                    ExportError.TABLE_STALLED,
                    "Blocks are waiting, and one step has taken more than %d s. Look for locks and load in the destination, and check the source."
                            .formatted(longest.toSeconds()));
        }
        return new Observation(
                seen.state(),
                seen.startBlock(),
                seen.floor(),
                seen.currentBlock(),
                found != null && newer ? Long.valueOf(found.block) : seen.sourceHead(),
                goal,
                seen.totals(),
                obstacle,
                seen.rebuild());
    }

    /** A run is still observed while it ends, and a look would open its source again. */
    void close() {
        closed = true;
    }

    /** With a commit interval, one step loads all the blocks of that time. */
    Duration longestStep() {
        return table.traits().billedWhileAwake()
                ? LONGEST_STEP_WHERE_BILLED
                : longer(LONGEST_STEP, table.spec().pace().commitInterval());
    }

    private static Duration longer(Duration one, Duration other) {
        return Collections.max(List.of(one, other));
    }

    private void findHead() {
        if (table.source().snapshot() instanceof Chain chain) {
            head = new Head(chain.blocks().last(), table.spec().bounds().target(chain));
        }
    }

    private static Duration since(@Nullable Long nanos) {
        return nanos == null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - nanos);
    }

    /** One question at a time, on a thread of its own, with a pause between them. */
    private static final class Look {
        private final Supplier<Duration> pause;
        private volatile @Nullable Long began;
        private volatile @Nullable Long ended;

        Look(Supplier<Duration> pause) {
            this.pause = pause;
        }

        synchronized void take(Runnable question) {
            if (began != null || (ended != null && since(ended).compareTo(pause.get()) < 0)) {
                return;
            }
            began = System.nanoTime();
            Thread.ofPlatform().daemon().name("stall-watch").start(() -> {
                try {
                    question.run();
                } catch (RuntimeException e) {
                    // The export meets the same, and reports it.
                    LOG.debug("A look beside a slow step failed", e);
                } finally {
                    ended = System.nanoTime();
                    began = null;
                }
            });
        }

        Duration pending() {
            return since(began);
        }
    }
}
