package dev.blockferry.control.worker;

import dev.blockferry.boot.Role;
import dev.blockferry.boot.Version;
import dev.blockferry.boot.WorkerSettings;
import dev.blockferry.control.job.Job;
import dev.blockferry.control.job.JobStore;
import dev.blockferry.control.job.PeriodicTask;
import dev.blockferry.control.job.Problem;
import dev.blockferry.control.job.Progress;
import dev.blockferry.control.job.RunStore;
import dev.blockferry.control.job.RunsAdded;
import dev.blockferry.control.job.TableRun;
import dev.blockferry.control.lease.Fencing;
import dev.blockferry.control.lease.Fleet;
import dev.blockferry.control.lease.Lease;
import dev.blockferry.control.lease.Leases;
import dev.blockferry.control.lease.Stops;
import dev.blockferry.control.worker.Mailbox.Order;
import dev.blockferry.engine.TableState;
import dev.blockferry.error.BlockferryException;
import io.micrometer.core.instrument.Gauge;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Profile;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;
import org.springframework.transaction.event.TransactionalEventListener;

/**
 * Keeps this process's runners equal to the leases that the control database says it holds. Since every heartbeat
 * starts from the database's word, a lost reply, a freeze, an outage and a failover to an older copy are all handled the same
 * way. Nothing that it remembers of the database outlives a heartbeat that says otherwise.
 */
@Component
@Profile(Role.WORKER)
class Worker implements SmartLifecycle, Runner.Surroundings {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    /** Polling, because LISTEN does not work through a transaction pooler. */
    private static final Duration POLL = Duration.ofMillis(100);

    private static final Duration LONGEST_BEAT = Duration.ofMillis(500);

    /** After this, a table's open transaction is left to end with the process. */
    private static final Duration HANDOVER = Duration.ofSeconds(2);

    /** For how many leases a run that this worker cannot read is left to others, before it looks again. */
    private static final int DECLINED_LEASES = 4;

    private final Services services;
    private final JobStore jobs;
    private final RunStore runs;
    private final Fleet fleet;
    private final WorkerSettings settings;
    private final String id;
    private final BackfillSlots slots;
    private final Map<Long, Runner> runners = new ConcurrentHashMap<>();
    private final Map<Lease, Sent> reported = new HashMap<>();
    private final Map<UUID, Long> declinedUntil = new ConcurrentHashMap<>();
    private long reports;
    private long lastBeat = System.nanoTime();
    private volatile long validUntil = System.nanoTime();
    private long nextBeat = System.nanoTime();
    private long nextBalance = System.nanoTime();
    private volatile @Nullable PeriodicTask loop;

    private record Sent(Leases.Report report, long number) {}

    Worker(Services services, JobStore jobs, RunStore runs, Fleet fleet, WorkerSettings settings) {
        this.fleet = fleet;
        this.services = services;
        this.jobs = jobs;
        this.runs = runs;
        this.settings = settings;
        // Unique to the process: a restarted container must not pass for its predecessor, which may only be frozen.
        id = Objects.requireNonNullElse(settings.id(), "worker") + "-"
                + UUID.randomUUID().toString().substring(0, 8);
        slots = new BackfillSlots(settings.backfillSlots(), System::nanoTime);
        Gauge.builder("blockferry.worker.table.runs", runners::size)
                .description("Tables that this worker holds")
                .register(services.registry());
        Gauge.builder("blockferry.worker.lease.valid", () -> leasesAreValid() ? 1 : 0)
                .description("0 while the worker cannot renew its leases, and so writes nothing")
                .register(services.registry());
    }

    @Override
    public void start() {
        LOG.info("Working as {}", id);
        loop = PeriodicTask.every(POLL, "worker-heartbeat", this::poll);
    }

    @Override
    public void stop() {
        PeriodicTask running = loop;
        loop = null;
        if (running == null) {
            return;
        }
        running.close();
        runners.values().forEach(runner -> runner.order(Order.HAND_OVER));
        try {
            long deadline = System.nanoTime() + HANDOVER.toNanos();
            for (Runner runner : runners.values()) {
                runner.awaitEnd(Duration.ofNanos(deadline - System.nanoTime()));
            }
            services.leases().retire(id);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (DataAccessException e) {
            LOG.warn("The control database did not answer, so this worker's tables move when its lease ends");
        }
        runners.values().forEach(Runner::abandon);
    }

    @Override
    public boolean isRunning() {
        return loop != null;
    }

    @Override
    public boolean leasesAreValid() {
        return validUntil - System.nanoTime() > 0;
    }

    @Override
    public BackfillSlots slots() {
        return slots;
    }

    @Override
    public @Nullable Runner runnerOf(long runId) {
        return runners.get(runId);
    }

    @Override
    public void decline(Lease lease) {
        declinedUntil.put(
                lease.runUid(),
                System.nanoTime() + DECLINED_LEASES * settings.lease().toNanos());
    }

    @TransactionalEventListener(RunsAdded.class)
    void pollNow() {
        PeriodicTask running = loop;
        if (running != null) {
            running.hurry();
        }
    }

    private void poll() {
        long now = System.nanoTime();
        declinedUntil.values().removeIf(until -> until - now < 0);
        if (now - nextBeat >= 0) {
            beat(now);
            acquire();
            reportProgress();
            if (now - nextBalance >= 0) {
                nextBalance = now + settings.lease().toNanos();
                Balance.of(id, fleet.members()).ifPresent(this::shed);
            }
            nextBeat = now + Math.min(LONGEST_BEAT.toNanos(), settings.lease().toNanos() / 5);
        } else if (leasesAreValid() && services.leases().anyUnassigned(declinedUntil.keySet())) {
            acquire();
        }
    }

    private void beat(long now) {
        // Noted first, since the reply cannot yet know of a runner that ends while it is on its way.
        List<Runner> ended = runners.values().stream().filter(Runner::hasEnded).toList();
        List<Leases.Assignment> held = services.leases().heartbeat(id, Version.current(), settings.lease());
        Set<Lease> leases = held.stream().map(Leases.Assignment::lease).collect(Collectors.toSet());
        ended.forEach(this::drop);
        runners.values().stream()
                .filter(runner -> !leases.contains(runner.lease()))
                .toList()
                .forEach(this::drop);
        if (System.nanoTime() - lastBeat > Stops.GRACE.toNanos()) {
            runners.values().forEach(Runner::wasOutOfTouch);
        }
        lastBeat = now;
        // Counted from before the request, so that it ends no later than the database's own term.
        validUntil = now + settings.lease().toNanos();
        follow(held);
    }

    private void follow(List<Leases.Assignment> held) {
        Set<Long> acknowledged = new HashSet<>();
        Map<Long, Optional<Job>> read = new HashMap<>();
        for (Leases.Assignment assignment : held) {
            Lease lease = assignment.lease();
            reported.computeIfPresent(lease, (_, sent) -> sent.number() == assignment.reportNumber() ? sent : null);
            if (assignment.stopUnacknowledged() && acknowledged.add(lease.jobId())) {
                services.statuses().acknowledgeStop(lease.jobId(), id);
            }
            if (!runners.containsKey(lease.runId())) {
                prepare(lease, read).ifPresent(Runner::start);
            }
            Runner runner = runners.get(lease.runId());
            if (runner != null && assignment.stopRequested()) {
                runner.order(Order.STOP);
            }
        }
    }

    private void acquire() {
        int room = settings.maxTables() - runners.size();
        if (room <= 0) {
            return;
        }
        List<Runner> taken = new ArrayList<>();
        Map<Long, Optional<Job>> read = new HashMap<>();
        try {
            for (Lease lease : services.leases().acquire(id, room, slots.areTaken(), declinedUntil.keySet())) {
                prepare(lease, read).ifPresent(taken::add);
            }
            services.statuses()
                    .refresh(
                            taken.stream().map(runner -> runner.lease().jobId()).collect(Collectors.toSet()), id);
        } finally {
            taken.forEach(Runner::start);
        }
    }

    private void shed(Balance balance) {
        runners.values().stream()
                .filter(runner -> runner.canMove(runners.values()))
                .limit(balance.tables())
                .forEach(runner -> runner.handOverTo(balance.heir()));
    }

    /**
     * A runner that is yet to be started. Empty if the run is gone, or has been given back as unreadable.
     *
     * @param read jobs that were read since the lease was. Their tables share them, since one can take megabytes.
     */
    private Optional<Runner> prepare(Lease lease, Map<Long, Optional<Job>> read) {
        // The run is read last, so that its uid also vouches for the job across a failover.
        Job job = read.computeIfAbsent(lease.jobId(), jobs::find).orElse(null);
        TableRun run = runs.find(lease.runId()).orElse(null);
        if (job == null || run == null || !run.uid().equals(lease.runUid())) {
            return Optional.empty();
        }
        runners.values().stream()
                .filter(other -> other.clashesWith(run))
                .toList()
                .forEach(this::drop);
        try {
            run.requireReadable(job);
        } catch (BlockferryException e) {
            giveBack(lease, run, Problem.of(e.fault()));
            return Optional.empty();
        }
        Runner runner = new Runner(services, this, lease, job, run);
        runners.put(lease.runId(), runner);
        return Optional.of(runner);
    }

    private void giveBack(Lease lease, TableRun run, Problem problem) {
        decline(lease);
        if (!problem.equals(run.progress().trouble().error())) {
            LOG.warn("{}", problem.message());
        }
        Progress progress = run.progress().with(new Progress.Trouble(problem, problem, Instant.now(), null, null));
        services.leases().report(List.of(new Leases.Report(lease, TableState.PENDING, progress)), 0);
        services.leases().release(lease, null, Fencing.UNCLAIMED);
    }

    private void drop(Runner runner) {
        runner.abandon();
        // The database may not know: the runner crashed, or a failover lost its lease or its release.
        if (runner.mayStillWrite()) {
            services.leases().leaveWriterAtLarge(runner.lease());
        }
        runners.remove(runner.lease().runId());
        reported.remove(runner.lease());
    }

    private void reportProgress() {
        List<Leases.Report> changed = new ArrayList<>();
        Set<Long> jobsAffected = new HashSet<>();
        for (Runner runner : runners.values()) {
            Leases.Report report = runner.report();
            Sent before = reported.get(runner.lease());
            if (before == null || !before.report().equals(report)) {
                changed.add(report);
            }
            if (before == null || before.report().state() != report.state()) {
                jobsAffected.add(runner.lease().jobId());
            }
        }
        if (!changed.isEmpty()) {
            long number = ++reports;
            services.leases().report(changed, number);
            changed.forEach(report -> reported.put(report.lease(), new Sent(report, number)));
            services.statuses().refresh(jobsAffected, id);
        }
    }
}
