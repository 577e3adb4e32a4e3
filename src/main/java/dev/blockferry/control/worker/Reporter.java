package dev.blockferry.control.worker;

import dev.blockferry.control.job.Events;
import dev.blockferry.control.job.Job;
import dev.blockferry.control.job.JobKind;
import dev.blockferry.control.job.TableRun;
import dev.blockferry.control.lease.Lease;
import dev.blockferry.control.lease.Leases;
import dev.blockferry.destination.LoggedReorg;
import dev.blockferry.engine.Loaded;
import dev.blockferry.engine.Step;
import dev.blockferry.engine.Supervisor;
import dev.blockferry.engine.TableState;
import dev.blockferry.error.ErrorCode;
import dev.blockferry.error.Fault;
import dev.blockferry.source.SourceUsage;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;

/** Tells the world about one table run: its progress, events, metrics and log lines. */
final class Reporter implements Supervisor, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Reporter.class);

    /** How long retries with the same cause go without another event or warning, unless it works between. */
    private static final Duration REMINDER = Duration.ofMinutes(10);

    private final Services services;
    private final Lease lease;
    private final String table;
    private final Tracker tracker;
    private final @Nullable TableMeters meters;
    private final CallMeters calls;
    private final Map<ErrorCode, Instant> announced = new HashMap<>();
    private boolean warned;
    private boolean usageComplete;
    private final PendingWrite doubt = new PendingWrite();
    private final AtomicBoolean closed = new AtomicBoolean();

    Reporter(Services services, Lease lease, Job job, TableRun run) {
        this.services = services;
        this.lease = lease;
        table = run.plan().table();
        tracker = new Tracker(InstantSource.system(), lease, run.progress());
        Tags tags = TableMeters.tags(job, table);
        meters = job.kind() == JobKind.EXPORT ? new TableMeters(services.registry(), lease, tags) : null;
        calls = new CallMeters(services.registry(), tags);
    }

    @Override
    public boolean holdsLease() {
        try {
            // After a failover, this worker's next runner of the table may have the very same lease.
            boolean held = !closed.get() && services.leases().mayWrite(lease);
            if (held) {
                doubt.permitted();
            }
            return held;
        } catch (DataAccessException e) {
            LOG.debug("Could not confirm the lease", e);
            return false;
        }
    }

    @Override
    public void claimed() {
        doubt.settle();
    }

    @Override
    public void commitInDoubt() {
        doubt.raise();
    }

    @Override
    public void committed(Loaded loaded, Duration commitTime) {
        if (meters != null) {
            meters.committed(loaded, commitTime);
        }
    }

    @Override
    public void reorged(LoggedReorg reorg) {
        tracker.reorged(reorg);
        if (meters != null) {
            meters.reorged();
        }
        String message = "Reorg from block %d, %d deep: %d rows retired."
                .formatted(reorg.forkBlock(), reorg.depth(), reorg.rowsRetired());
        LOG.info("{}", message);
        note(Events.Type.REORG, new Events.Detail(table, message, null, reorg));
    }

    @Override
    public void indexing(String message) {
        LOG.info("{}", message);
        note(Events.Type.INDEX, new Events.Detail(table, message, null, null));
    }

    void paced(Duration plannedWait) {
        if (meters != null) {
            meters.paced(plannedWait);
        }
    }

    void stepping() {
        doubt.stepping();
        tracker.stepping();
    }

    void stepped(Step step) {
        switch (step) {
            case Step.Retry retry -> retrying(retry);
            case Step.Failed(Fault cause) -> {
                doubt.failed(cause.code());
                tracker.failed(cause, Duration.ZERO);
            }
            case Step.Continue _, Step.Wait _, Step.Completed _ -> {
                doubt.succeeded();
                tracker.succeeded();
                if (warned) {
                    LOG.info("Working again");
                    warned = false;
                }
            }
        }
    }

    /** Called just before the run's end is stored, so that the job's own last event follows this one. */
    void ending(Step last, Work.Observation seen) {
        if (last instanceof Step.Failed(Fault cause)) {
            LOG.error("Failed with {}: {}", cause.code().name(), cause.message());
            note(Events.Type.TABLE_FAILED, detail(cause));
        } else {
            String message = seen.currentBlock() == null
                    ? "Completed."
                    : "Completed at block %d.".formatted(seen.currentBlock());
            LOG.info("{}", message);
            note(Events.Type.TABLE_COMPLETED, new Events.Detail(table, message, null, null));
        }
    }

    PendingWrite doubt() {
        return doubt;
    }

    /**
     * Counts the work's calls so far. Tables that share a read take each other's, so none may be taken that will not be
     * stored.
     *
     * @param last whether the run's last report is next
     */
    synchronized void collectUsage(Work work, boolean last) {
        if (usageComplete || closed.get()) {
            return;
        }
        usageComplete = last;
        SourceUsage taken = work.takeUsage();
        calls.add(taken.calls());
        // Mostly on the heartbeat's thread, whose log lines name no table.
        tracker.used(taken)
                .forEach(sentence ->
                        LOG.warn("A check of table {} of job {} is lowered. {}", table, lease.jobId(), sentence));
    }

    Leases.Report report(Work.Observation seen) {
        Leases.Report report;
        synchronized (announced) {
            report = tracker.read(seen);
            // Its job is then shown as running, so the next error needs a cause of its own.
            if (report.state() != TableState.RETRYING) {
                announced.clear();
            }
        }
        if (meters != null) {
            meters.show(report);
        }
        return report;
    }

    Leases.Report lastReport(TableState state, Work.Observation seen) {
        return new Leases.Report(lease, state, tracker.read(seen).progress().atRest());
    }

    @Override
    public void close() {
        calls.close();
        // Once only: meters are removed by name, and a successor has the same names.
        if (!closed.getAndSet(true) && meters != null) {
            meters.close();
        }
    }

    private void retrying(Step.Retry retry) {
        Fault cause = retry.cause();
        doubt.failed(cause.code());
        tracker.failed(cause, retry.delay());
        if (meters != null) {
            meters.retried();
        }
        if (announces(cause.code())) {
            warned = true;
            LOG.warn("Retrying after {}: {}", cause.code().name(), cause.message());
            note(Events.Type.TABLE_RETRYING, detail(cause));
        } else {
            LOG.debug("Retrying after {}: {}", cause.code().name(), cause.message());
        }
    }

    private boolean announces(ErrorCode cause) {
        Instant now = Instant.now();
        synchronized (announced) {
            boolean due = announced.getOrDefault(cause, Instant.MIN).isBefore(now.minus(REMINDER));
            if (due) {
                announced.put(cause, now);
            }
            return due;
        }
    }

    private Events.Detail detail(Fault fault) {
        return new Events.Detail(table, fault.message(), fault.code().name(), null);
    }

    /** An event is only an observation, and losing one must not fail the export. */
    private void note(Events.Type type, Events.Detail detail) {
        try {
            services.events().byWorker(lease.workerId(), lease.runId(), lease.runUid(), type, detail);
        } catch (DataAccessException e) {
            LOG.debug("Could not record the event {}", type, e);
        }
    }
}
