package dev.blockferry.engine;

import dev.blockferry.destination.Correction;
import dev.blockferry.destination.Ledger;
import dev.blockferry.error.Fault;
import dev.blockferry.source.Chain;
import dev.blockferry.source.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Chooses what a claimed table does next, given one listing of its source. */
final class Follower {
    private final Engine engine;
    private final ExportContext context;
    private final ExportSpec spec;
    private final AtomicReference<ExportStatus> status;
    private final Reconciler reconciler;
    private final CommitPacer pacer;
    private final Throttle throttle;
    private final StreamTuner tuner = new StreamTuner();

    private MicrobatchPlanner planner;

    /** Whether the oldest microbatch carries a rewind or a new checkpoint, and so cannot be held. */
    private boolean reconciling;

    private boolean retireAlone;

    /** The listing that was found to be behind, so that its rows are not compared again at every poll. */
    private @Nullable Chain awaited;

    private Optional<Fault> awaitedFor = Optional.empty();

    Follower(Engine engine, ExportContext context, AtomicReference<ExportStatus> status) {
        this.engine = engine;
        this.context = context;
        this.status = status;
        spec = context.spec();
        planner = new MicrobatchPlanner(spec, engine.settings());
        reconciler = new Reconciler(context.target(), spec.bounds().maxReorgDepth());
        pacer = new CommitPacer(spec.pace().commitInterval(), context.traits().billedWhileAwake());
        throttle = new Throttle(spec.pace().maxRowsPerSecond());
    }

    /** @param designed the job's, with the design that the table turns out to have */
    void planFor(ExportSpec designed) {
        planner = new MicrobatchPlanner(designed, engine.settings());
    }

    /** A new claim may have another position. */
    void forgetListing() {
        awaited = null;
    }

    /** While new rows wait for their parents, the old ones must go first, or the parents' own reorg could not. */
    void retireAloneNextTime() {
        retireAlone = true;
    }

    /** @param draining whether to begin no microbatch beside another */
    Step step(ClaimedTable table, Chain chain, boolean draining) {
        if (table.uncommittedTip().filter(tip -> !isIntact(chain.check(tip))).isPresent()) {
            table.dropUncommitted();
        }
        Instant start = engine.clock().instant();
        if (table.loading() == 0) {
            tuner.paused();
            Optional<Step> instead = beginFirst(table, chain, start);
            if (instead.isPresent()) {
                return instead.get();
            }
        }
        int streams = draining ? 1 : streams();
        boolean begun = true;
        while (begun && table.loading() < streams) {
            begun = table.tryBeginNext(planner, chain, microbatchBytes());
        }
        return finishOldest(table, start);
    }

    private int streams() {
        if (throttle.isOn()) {
            return 1;
        }
        if (spec.pace().streams() != ExportSpec.Pace.AUTOMATIC) {
            return spec.pace().streams();
        }
        // Where time is billed, the warehouse's size is the user's choice, and a trial would cost money.
        return context.traits().billedWhileAwake() ? StreamTuner.LEAST : tuner.streams();
    }

    /** Begins a microbatch, or returns the step to take because there is none to begin. */
    private Optional<Step> beginFirst(ClaimedTable table, Chain chain, Instant now) {
        Optional<Ledger> known = table.held().map(HeldProgress::ledger).or(table::recorded);
        if (known.isEmpty()) {
            return beginFresh(table, chain);
        }
        if (chain.equals(awaited)) {
            return Optional.of(idle(table, TableState.SOURCE_BEHIND, awaitedFor, pollInterval()));
        }
        Ledger ledger = known.get();
        boolean intact = isIntact(chain.check(ledger.position()));
        Plan plan = plan(chain, ledger, Correction.NONE);

        if (intact && plan.checkpoint().equals(ledger.position())) {
            Duration heartbeat = table.held()
                    .map(held -> held.timeLeft(now, spec.pace().stateHeartbeat()))
                    .orElse(pollInterval());
            if (heartbeat.isPositive()) {
                return Optional.of(idle(table, TableState.FOLLOWING, chain.obstacle(), heartbeat));
            }
        }
        boolean urgent = isUrgent(plan);
        Duration throttled = throttle.delay(now);
        Duration delay = throttled.isPositive() || urgent ? throttled : pacer.delay(now);
        if (delay.isPositive()) {
            boolean behind = urgent || !pacer.hasCaughtUp();
            TableState state = awaited != null && !intact
                    ? TableState.SOURCE_BEHIND
                    : behind ? TableState.CATCHING_UP : TableState.FOLLOWING;
            return Optional.of(idle(table, state, chain.obstacle(), delay));
        }
        if (intact) {
            return begin(table, Reconciler.Resume.intact(ledger), plan, false);
        }
        return switch (reconciler.reconcile(engine.reader(chain, table.layout()), ledger)) {
            case Reconciler.Resume resume -> {
                Ledger resumed = resume.ledger();
                Correction correction = resume.correction();
                Plan next = retireAlone && correction instanceof Correction.Reorg
                        ? new Plan(chain, correction, Optional.empty(), resumed.position(), resumed.horizon(), false)
                        : plan(chain, resumed, correction);
                retireAlone = false;
                yield begin(table, resume, next, true);
            }
            case Reconciler.Stop(Fault cause) -> {
                // A fenced run compared its own ledger with its successor's digests, which proves nothing.
                table.requireCurrent();
                throw cause.exception();
            }
            case Reconciler.Await(Optional<Fault> reason) -> {
                // Likewise: it would wait for ever at a position that its successor has left.
                table.requireCurrent();
                awaited = chain;
                awaitedFor = reason;
                if (context.traits().billedWhileAwake()) {
                    // Comparing woke the warehouse as a commit would, and a source that is syncing again changes all
                    // the time.
                    pacer.committed(now, true);
                }
                yield Optional.of(idle(table, TableState.SOURCE_BEHIND, reason, pollInterval()));
            }
        };
    }

    private Optional<Step> beginFresh(ClaimedTable table, Chain chain) {
        ExportSpec kept = engine.window(spec, chain, table.layout()).narrowedSpec();
        long first = Ledgers.firstBlock(kept, chain);
        long target = planner.target(chain);
        status.updateAndGet(seen -> seen.beginningAt(first));
        if (first > target && !planner.isEnd(target)) {
            return Optional.of(idle(table, TableState.FOLLOWING, chain.obstacle(), pollInterval()));
        }
        Ledger ledger = Ledgers.fresh(kept, table.layout(), chain, Math.min(first - 1, target), engine.newDigestKey());
        return begin(table, Reconciler.Resume.intact(ledger), plan(chain, ledger, Correction.NONE), false);
    }

    private Optional<Step> begin(ClaimedTable table, Reconciler.Resume from, Plan plan, boolean reconciled) {
        reconciling = reconciled;
        awaited = null;
        TableState state = pacer.hasCaughtUp() && plan.reachesTarget() ? TableState.FOLLOWING : TableState.CATCHING_UP;
        status.updateAndGet(seen -> seen.in(state, seen.obstacle()));
        table.begin(from, plan);
        return Optional.empty();
    }

    private Step finishOldest(ClaimedTable table, Instant start) {
        Plan plan = table.oldestPlan();
        boolean isEnd = planner.isEnd(plan.checkpoint().block());
        int loading = table.loading();
        ClaimedTable.Finished finished =
                table.finishOldest(!reconciling && !isEnd && plan.blocks().isPresent());
        reconciling = false;
        throttle.loaded(start, finished.loaded());
        long bytes = finished.loaded().bytes();
        tuner.finished(
                loading, bytes, engine.addLoadedBytes(bytes), engine.clock().instant());
        if (finished.committed()) {
            pacer.committed(engine.clock().instant(), plan.reachesTarget());
        } else {
            pacer.held(plan.reachesTarget());
        }
        boolean caughtUp = plan.reachesTarget() && !isEnd;
        status.updateAndGet(seen -> seen.recording(table.recorded())
                .in(
                        caughtUp ? TableState.FOLLOWING : TableState.CATCHING_UP,
                        caughtUp ? plan.chain().obstacle() : Optional.empty()));
        return isEnd ? new Step.Completed() : new Step.Continue();
    }

    /** The commit interval neither slows a backfill nor delays completion. */
    private boolean isUrgent(Plan plan) {
        return !plan.reachesTarget() || planner.isEnd(plan.checkpoint().block());
    }

    private Plan plan(Chain chain, Ledger ledger, Correction correction) {
        return planner.after(
                chain, ledger.origin(), ledger.position(), ledger.horizon(), correction, microbatchBytes());
    }

    private long microbatchBytes() {
        return throttle.microbatchBytes(context.traits().microbatchBytes());
    }

    private Step idle(ClaimedTable table, TableState state, Optional<Fault> reason, Duration atMost) {
        table.checkWhileIdle();
        status.updateAndGet(seen -> seen.in(state, reason));
        return new Step.Wait(atMost.compareTo(pollInterval()) < 0 ? atMost : pollInterval());
    }

    private Duration pollInterval() {
        return context.source().pollInterval();
    }

    private static boolean isIntact(Verdict verdict) {
        return verdict instanceof Verdict.Intact;
    }
}
