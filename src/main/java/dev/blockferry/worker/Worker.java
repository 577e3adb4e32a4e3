package dev.blockferry.worker;

import dev.blockferry.app.Role;
import dev.blockferry.app.Version;
import dev.blockferry.job.Chore;
import dev.blockferry.job.Fleet;
import dev.blockferry.job.JobStore;
import dev.blockferry.job.Lease;
import dev.blockferry.job.Leases;
import dev.blockferry.job.RunStore;
import dev.blockferry.worker.Mailbox.Order;
import io.micrometer.core.instrument.Gauge;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

/**
 * Keeps this process's runners equal to the leases that the control database says it holds. Since every heartbeat
 * starts from the database's word, a lost reply, a freeze and an outage all mend the same way.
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

    private static final int LEASES_PER_POLL = 32;

    private final Services services;
    private final JobStore jobs;
    private final RunStore runs;
    private final Fleet fleet;
    private final WorkerSettings settings;
    private final String id;
    private final BackfillSlots slots;
    private final Map<Long, Runner> runners = new ConcurrentHashMap<>();
    private final Map<Lease, Leases.Report> reported = new HashMap<>();
    private final Set<Long> stoppingJobs = new HashSet<>();
    private volatile long validUntil = System.nanoTime();
    private long nextBeat = System.nanoTime();
    private long nextBalance = System.nanoTime();
    private volatile @Nullable Chore loop;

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
        loop = Chore.every(POLL, "worker-heartbeat", this::poll);
    }

    @Override
    public void stop() {
        Chore running = loop;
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

    private void poll() {
        long now = System.nanoTime();
        if (now - nextBeat >= 0) {

            List<Leases.Assignment> held = services.leases().heartbeat(id, Version.current(), settings.lease());
            dropAllBut(held);
            // Counted from before the request, so that it ends no later than the database's own term.
            validUntil = now + settings.lease().toNanos();
            follow(held);
            acquire();
            reportProgress();
            if (now - nextBalance >= 0) {
                nextBalance = now + settings.lease().toNanos();
                Balance.of(id, fleet.members()).ifPresent(this::shed);
            }
            nextBeat = now + Math.min(LONGEST_BEAT.toNanos(), settings.lease().toNanos() / 5);
        } else if (leasesAreValid() && services.leases().anyUnassigned()) {
            acquire();
        }
    }

    private void dropAllBut(List<Leases.Assignment> held) {
        Set<Lease> leases = held.stream().map(Leases.Assignment::lease).collect(Collectors.toSet());
        for (Runner runner : runners.values()) {
            if (!leases.contains(runner.lease()) || runner.hasCrashed()) {
                drop(runner);
            }
        }
    }

    private void follow(List<Leases.Assignment> held) {
        Set<Long> stopping = new HashSet<>();
        for (Leases.Assignment assignment : held) {
            Lease lease = assignment.lease();
            if (!runners.containsKey(lease.runId())) {
                begin(lease);
            }
            if (assignment.stopRequested()) {
                if (stopping.add(lease.jobId()) && !stoppingJobs.contains(lease.jobId())) {
                    services.statuses().acknowledgeStop(lease.jobId(), id);
                }
                Runner runner = runners.get(lease.runId());
                if (runner != null) {
                    runner.order(Order.STOP);
                }
            }
        }
        stoppingJobs.clear();
        stoppingJobs.addAll(stopping);
    }

    private void acquire() {
        int room = Math.min(LEASES_PER_POLL, settings.maxTables() - runners.size());
        if (room > 0) {
            List<Lease> taken = services.leases().acquire(id, room, slots.areTaken());
            services.statuses().refresh(taken.stream().map(Lease::jobId).collect(Collectors.toSet()), id);
            taken.forEach(this::begin);
        }
    }

    private void shed(Balance balance) {
        runners.values().stream()
                .filter(runner -> runner.canMove(runners.values()))
                .limit(balance.tables())
                .forEach(runner -> runner.handOverTo(balance.heir()));
    }

    private void begin(Lease lease) {
        Runner earlier = runners.get(lease.runId());
        if (earlier != null) {
            drop(earlier);
        }
        runs.find(lease.runId())
                .flatMap(run -> jobs.find(lease.jobId()).map(job -> new Runner(services, this, lease, job, run)))
                .ifPresent(runner -> {
                    runners.put(lease.runId(), runner);
                    runner.start();
                });
    }

    private void drop(Runner runner) {
        runner.abandon();
        runners.remove(runner.lease().runId());
        reported.remove(runner.lease());
    }

    private void reportProgress() {
        List<Leases.Report> changed = runners.values().stream()
                .map(Runner::report)
                .filter(report -> !report.equals(reported.get(report.lease())))
                .toList();
        if (changed.isEmpty()) {
            return;
        }
        services.leases().report(changed);
        Set<Long> jobsAffected = new HashSet<>();
        for (Leases.Report report : changed) {
            Leases.Report before = reported.put(report.lease(), report);
            if (before == null || before.state() != report.state()) {
                jobsAffected.add(report.lease().jobId());
            }
        }
        services.statuses().refresh(jobsAffected, id);
    }
}
