package dev.blockferry.control.worker;

import dev.blockferry.control.catalog.CatalogError;
import dev.blockferry.control.job.Job;
import dev.blockferry.control.job.JobKind;
import dev.blockferry.control.job.TableRun;
import dev.blockferry.control.lease.Lease;
import dev.blockferry.control.lease.Leases;
import dev.blockferry.control.worker.Mailbox.Order;
import dev.blockferry.control.worker.Work.Observation;
import dev.blockferry.engine.ExportContext;
import dev.blockferry.engine.Retries;
import dev.blockferry.engine.Step;
import dev.blockferry.engine.TableState;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.springframework.dao.DataAccessException;

/** Steps one leased table run on a thread of its own, until it ends or is ordered to. */
final class Runner {
    private static final Logger LOG = LoggerFactory.getLogger(Runner.class);

    /** How long a table may catch up without a slot, so that neither a follower nor a small table ever queues. */
    private static final Duration FREE_BURST = Duration.ofSeconds(1);

    private static final Duration RECHECK = Duration.ofMillis(200);

    private final Services services;
    private final Surroundings worker;
    private final Lease lease;
    private final Job job;
    private final TableRun run;
    private final Reporter reporter;

    private final Mailbox mailbox = new Mailbox();
    private final Thread thread;

    private final boolean sharesRead;

    /** Tables that share a read catch up together, in one slot. */
    private final Object slotHolder;

    private volatile @Nullable Work work;
    private volatile boolean ended;
    private volatile boolean outOfTouch;
    private volatile Retries retries;
    private @Nullable Long catchingUpSince;

    /** What a runner needs of its worker. */
    interface Surroundings {
        /** Whether the control database has renewed the worker's leases within their term. */
        boolean leasesAreValid();

        BackfillSlots slots();

        @Nullable
        Runner runnerOf(long runId);

        /** Keeps the worker from taking the run again for a while. */
        void decline(Lease lease);
    }

    Runner(Services services, Surroundings worker, Lease lease, Job job, TableRun run) {
        this.services = services;
        this.worker = worker;
        this.lease = lease;
        this.job = job;
        this.run = run;
        sharesRead = job.descriptor().sharedReads().includes(run.plan());
        slotHolder = sharesRead ? job.identity() : this;
        reporter = new Reporter(services, lease, job, run);
        retries = services.engine().retries();
        thread = Thread.ofPlatform().daemon().name("table-run-" + run.id()).unstarted(this::run);
    }

    void start() {
        thread.start();
    }

    Lease lease() {
        return lease;
    }

    /** Its thread has done all that it will. If the lease is still held, it crashed or a failover lost its end. */
    boolean hasEnded() {
        return ended;
    }

    boolean mayStillWrite() {
        return reporter.doubt().mayStillWrite();
    }

    /** Whether it has the id or the metrics of that run, which after a failover may be another one. */
    boolean clashesWith(TableRun other) {
        return run.id() == other.id()
                || (run.jobId() == other.jobId()
                        && run.plan().table().equals(other.plan().table()));
    }

    /** Others may have had the table meanwhile, and a failover may have lost all trace of that. */
    void wasOutOfTouch() {
        outOfTouch = true;
    }

    void order(Order order) {
        mailbox.order(order);
    }

    /** Operations are short, and an export stays while it hosts one, or with the tables whose read it shares. */
    boolean canMove(Collection<Runner> neighbours) {
        return job.kind() == JobKind.EXPORT
                && !sharesRead
                && mailbox.order() == null
                && neighbours.stream().noneMatch(other -> Long.valueOf(run.id()).equals(other.run.hostId()));
    }

    void handOverTo(String workerId) {
        mailbox.handOverTo(workerId);
    }

    /** Called once the lease has ended. A step that is stuck ends by itself, and its commit is fenced. */
    void abandon() {
        mailbox.order(Order.ABANDON);
        reporter.close();
    }

    void awaitEnd(Duration atMost) throws InterruptedException {
        thread.join(atMost);
    }

    Leases.Report report() {
        collectUsage(false);
        return reporter.report(observe());
    }

    private void run() {
        MDC.put("job", Long.toString(job.exportId()));
        Optional.ofNullable(job.exportName()).ifPresent(name -> MDC.put("export", name));
        MDC.put("table", run.plan().table());
        LOG.info(
                "Running {}",
                job.kind() == JobKind.EXPORT
                        ? "the export to " + job.descriptor().provider()
                        : job.label());
        try {
            Step last = stepUntilOver();
            closeWork();
            collectUsage(true);
            mailbox.close().forEach(Runnable::run);
            new RunOutcome(services, lease, job, run, reporter, mailbox).store(last, observe());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException | Error e) {
            reporter.doubt().interrupted();
            LOG.error("Unexpected failure; starting again from the destination's state", e);
            closeWork();
            mailbox.close().forEach(Runnable::run);
        } finally {
            ended = true;
            worker.slots().leave(slotHolder);
        }
    }

    private Step stepUntilOver() throws InterruptedException {
        Step step = new Step.Continue();
        while (mailbox.order() == null && !isFinal(step)) {
            if (!worker.leasesAreValid() || !hasTurn()) {
                release();
                pause(RECHECK, false);
                continue;
            }
            // A table that is writing learns from its next commit whether its claim still holds.
            if (outOfTouch && step instanceof Step.Wait) {
                outOfTouch = false;
                release();
            }
            mailbox.forgetSourceChange();
            reporter.stepping();
            Runner host = run.hostId() == null ? null : worker.runnerOf(run.hostId());
            step = host == null ? attempt() : host.betweenMicrobatches(this::attempt);
            reporter.stepped(step);
            if (step instanceof Step.Retry retry && retry.cause().code() == CatalogError.DEFINITION_UNSUPPORTED) {
                worker.decline(lease);
                mailbox.order(Order.HAND_OVER);
            }
            noteWhetherCatchingUp(step instanceof Step.Continue && observe().state() == TableState.CATCHING_UP);
            switch (step) {
                case Step.Continue _ -> pause(Duration.ZERO, false);
                case Step.Wait wait -> pause(wait.delay(), true);
                case Step.Retry retry -> pause(retry.delay(), false);
                case Step.Completed _, Step.Failed _ -> {}
            }
        }
        worker.slots().leave(slotHolder);
        return step;
    }

    private Step attempt() {
        if (mailbox.order() != null) {
            return new Step.Continue();
        }
        return retries.attempt(this::stepWork);
    }

    private Step stepWork() {
        try {
            Work open = work;
            if (open != null) {
                return open.step();
            }
            WorkFactory.Opened opened = services.workFactory().open(lease, job, run, reporter, mailbox::sourceChanged);
            work = opened.work();
            retries = opened.retries();
            reporter.paced(opened.plannedWait());
            return new Step.Continue();
        } catch (DataAccessException e) {
            LOG.debug("The control database failed", e);
            throw ExportContext.leaseUnconfirmed();
        } catch (Error e) {
            // Out of memory, most likely, which calls for the same backoff and report as any other failure.
            release();
            throw new IllegalStateException(e);
        }
    }

    /** Has this runner's thread give up its claim and take another's step. Once it has ended, the caller takes it. */
    private Step betweenMicrobatches(Supplier<Step> step) {
        return CompletableFuture.supplyAsync(step, task -> {
                    if (!mailbox.offer(task)) {
                        task.run();
                    }
                })
                .join();
    }

    private void pause(Duration delay, boolean untilSourceChanges) throws InterruptedException {
        long deadline = System.nanoTime() + delay.toNanos();
        do {
            Runnable task = mailbox.await(Duration.ofNanos(deadline - System.nanoTime()), untilSourceChanges);
            if (task != null) {
                release();
                task.run();
            }
        } while (!mailbox.isDue(deadline, untilSourceChanges));
    }

    private boolean hasTurn() {
        return catchingUpSince == null
                || System.nanoTime() - catchingUpSince < FREE_BURST.toNanos()
                || run.hostId() != null
                || worker.slots().tryStep(slotHolder);
    }

    private void noteWhetherCatchingUp(boolean catchingUp) {
        if (catchingUp && catchingUpSince == null) {
            catchingUpSince = System.nanoTime();
        } else if (!catchingUp && catchingUpSince != null) {
            catchingUpSince = null;
            worker.slots().leave(slotHolder);
        }
    }

    private Observation observe() {
        Work open = work;
        return open == null ? Observation.NOTHING : open.observe();
    }

    private void collectUsage(boolean last) {
        Work open = work;
        if (open != null) {
            reporter.collectUsage(open, last);
        }
    }

    private void release() {
        withWork(Work::release);
    }

    private void closeWork() {
        withWork(Work::close);
    }

    private void withWork(Consumer<Work> action) {
        Work open = work;
        try {
            if (open != null) {
                action.accept(open);
            }
        } catch (RuntimeException e) {
            LOG.warn("Could not let go of the table cleanly", e);
        }
    }

    static boolean isFinal(Step step) {
        return step instanceof Step.Completed || step instanceof Step.Failed;
    }
}
