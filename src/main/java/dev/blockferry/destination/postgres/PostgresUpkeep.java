package dev.blockferry.destination.postgres;

import dev.blockferry.destination.DestinationError;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.Membership;
import dev.blockferry.destination.TableDesign;
import dev.blockferry.destination.Target;
import dev.blockferry.destination.Upkeep;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.error.Fault;
import dev.blockferry.rows.BlockRange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Works in passes, on a thread that lasts for one. A pass finds in the catalog what is left to do. */
final class PostgresUpkeep implements Upkeep {
    private static final Logger LOG = LoggerFactory.getLogger(PostgresUpkeep.class);

    /** A lock is often busy for a moment, which is nobody's concern. */
    private static final int FAILURES_BEFORE_TELLING = 3;

    private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
    private static final Duration PAUSE_WHILE_BUSY = Duration.ofSeconds(2);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    private final Database database;
    private final Target target;
    private final Optional<PartitionMark> mark;
    private final Indexes indexes;
    private final PartitionMaker maker;
    private final boolean hasReaders;
    private final Chore chore;

    // Guarded by this.
    private @Nullable Goal wanted;
    private @Nullable Goal reached;
    private @Nullable Thread worker;
    private @Nullable BlockferryException failure;
    private final Set<String> told = new HashSet<>();
    private final List<String> news = new ArrayList<>();
    /** Whether the table may have changed since the running pass began. */
    private boolean outdated;

    private int failures;
    private long nextAttempt = System.nanoTime();

    /** By their columns. Each would take a scan of the table to be refused again. Only a pass uses them. */
    private final Map<List<String>, BlockferryException> refusedIndexes = new HashMap<>();

    /**
     * @param floor rises when partitions expire
     * @param next a block of each of the partitions that the head is in and will reach next
     */
    private record Goal(long floor, List<Long> next, boolean indexed) {}

    PostgresUpkeep(
            Database database, Target target, TableDesign design, Membership membership, Optional<PartitionMark> mark) {
        this.database = database;
        this.target = target;
        this.mark = mark;
        indexes = new Indexes(database.settings().dataSchema(), target.table(), design);
        maker = new PartitionMaker(database, target, new PartitionReader());
        // A rebuilt table gets its indexes in a quicker way, just before its switch.
        hasReaders = !(membership instanceof Membership.Shadow);
        chore = new Chore(database);
    }

    @Override
    public synchronized void pursue(Ledger recorded, Stage stage) {
        List<Long> next = mark.filter(_ -> stage == Stage.FOLLOWING && hasReaders)
                .map(known -> BlockRange.aligned(
                        Math.max(
                                recorded.position().block() + 1,
                                recorded.origin().floor()),
                        known.blocks()))
                .map(head -> List.of(Math.max(head.first(), recorded.origin().floor()), head.last() + 1))
                .orElse(List.of());
        // A table that falls behind for a moment does not put off its indexes again.
        boolean indexed = hasReaders && (stage != Stage.BACKFILLING || (wanted != null && wanted.indexed));
        wanted = new Goal(mark.isPresent() ? recorded.origin().floor() : 0, next, indexed);
        if (worker == null && !wanted.equals(reached) && System.nanoTime() - nextAttempt >= 0) {
            Goal goal = wanted;
            outdated = false;
            worker = Thread.ofPlatform().daemon().name("postgres-upkeep").start(() -> pass(goal));
        }
    }

    @Override
    public synchronized void lookAgain() {
        reached = null;
        outdated = true;
    }

    @Override
    public synchronized boolean await(Duration atMost) {
        if (worker != null || (!isDone() && !isFailing())) {
            try {
                TimeUnit.NANOSECONDS.timedWait(this, atMost.toNanos());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancellationException();
            }
        }
        if (worker == null && failure != null && isFailing()) {
            // The caller backs off instead.
            nextAttempt = System.nanoTime();
            throw failure;
        }
        return isDone();
    }

    @Override
    public synchronized Optional<Fault> failure() {
        return Optional.ofNullable(failure).filter(_ -> isFailing()).map(BlockferryException::fault);
    }

    @Override
    public synchronized List<String> takeNews() {
        List<String> taken = List.copyOf(news);
        news.clear();
        return taken;
    }

    @Override
    public synchronized void close() {
        chore.cancel();
        if (worker != null) {
            // It may be waiting for its turn.
            worker.interrupt();
        }
    }

    private boolean isDone() {
        return worker == null && wanted != null && wanted.equals(reached);
    }

    private boolean isFailing() {
        return failure != null
                && (failures >= FAILURES_BEFORE_TELLING || !failure.code().isRetryable());
    }

    private void pass(Goal goal) {
        // A long pass gives way when the head needs its next partition.
        BooleanSupplier goOn = () -> isWanted(goal);
        List<BlockferryException> failed = new ArrayList<>();
        boolean whole = false;
        try {
            if (!goal.next.isEmpty()) {
                attempt(() -> provide(goal.next), failed);
            }
            if (mark.isPresent()) {
                Leftovers leftovers = Leftovers.of(database.settings(), target);
                var expired = new ExpiredPartitions(database, target.table(), leftovers);
                attempt(() -> dropping(() -> leftovers.drop(chore)), failed);
                attempt(() -> dropping(() -> expired.drop(chore, goOn)), failed);
            }
            if (goal.indexed) {
                attempt(() -> buildIndexes(goOn), failed);
            }
            whole = isWanted(goal);
        } catch (CancellationException | Chore.Busy _) {
            // Neither done nor failed.
        } finally {
            finish(goal, whole, failed);
        }
    }

    private void provide(List<Long> blocks) {
        try {
            maker.provide(blocks, true, _ -> {});
        } catch (BlockferryException e) {
            // The table's comment was replaced. The load that needs the partition claims the table, which mends that.
            if (e.code() != DestinationError.DESTINATION_FENCED) {
                throw e;
            }
        }
    }

    private void dropping(Runnable drop) {
        try {
            drop.run();
        } catch (BlockferryException e) {
            throw new BlockferryException(
                    e.code(),
                    "Old partitions of %s are not dropped yet. %s".formatted(target.table(), e.getMessage()),
                    e);
        }
    }

    private void buildIndexes(BooleanSupplier goOn) {
        List<List<String>> missing = indexes.missing(chore);
        for (List<String> columns : missing) {
            if (!refusedIndexes.containsKey(columns)) {
                buildIndex(columns, goOn);
                if (!goOn.getAsBoolean()) {
                    return;
                }
            }
        }
        for (List<String> columns : missing) {
            BlockferryException refusal = refusedIndexes.get(columns);
            if (refusal != null) {
                throw refusal;
            }
        }
    }

    /** A refusal ends the pass, so that it shows at once. The next pass goes on with the other indexes. */
    private void buildIndex(List<String> columns, BooleanSupplier goOn) {
        try {
            indexes.build(chore, columns, goOn, this::tell);
        } catch (BlockferryException e) {
            if (!e.code().isRetryable()) {
                refusedIndexes.put(columns, e);
            }
            throw e;
        }
    }

    private void attempt(Runnable task, List<BlockferryException> failed) {
        try {
            task.run();
        } catch (BlockferryException e) {
            if (chore.isCancelled()) {
                throw new CancellationException();
            }
            LOG.debug("The upkeep of {} failed", target.table(), e);
            failed.add(e);
        }
    }

    /** A build may take many passes. */
    private synchronized void tell(String message) {
        if (told.add(message)) {
            news.add(message);
        }
    }

    private synchronized boolean isWanted(Goal goal) {
        return goal.equals(wanted);
    }

    private synchronized void finish(Goal goal, boolean whole, List<BlockferryException> failed) {
        worker = null;
        if (!failed.isEmpty()) {
            failure = failed.stream()
                    .min(Comparator.comparing(e -> e.code().isRetryable()))
                    .orElseThrow();
            long pause = FIRST_PAUSE.toNanos() << Math.min(failures++, 10);
            nextAttempt = System.nanoTime() + Math.min(pause, LONGEST_PAUSE.toNanos());
        } else if (whole) {
            reached = outdated ? null : goal;
            failure = null;
            failures = 0;
        } else if (isWanted(goal)) {
            nextAttempt = System.nanoTime() + PAUSE_WHILE_BUSY.toNanos();
        }
        notifyAll();
    }
}
