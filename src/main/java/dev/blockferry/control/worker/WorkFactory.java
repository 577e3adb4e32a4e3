package dev.blockferry.control.worker;

import dev.blockferry.boot.Role;
import dev.blockferry.boot.WorkerSettings;
import dev.blockferry.control.job.Baseline;
import dev.blockferry.control.job.Connectors;
import dev.blockferry.control.job.Events;
import dev.blockferry.control.job.Job;
import dev.blockferry.control.job.TableRun;
import dev.blockferry.control.lease.Lease;
import dev.blockferry.control.lease.Leases;
import dev.blockferry.control.lease.RelatedRuns;
import dev.blockferry.engine.Engine;
import dev.blockferry.engine.ExportContext;
import dev.blockferry.engine.Retries;
import dev.blockferry.engine.Supervisor;
import dev.blockferry.engine.transition.ManagedExport;
import dev.blockferry.engine.transition.RebuildStatus;
import dev.blockferry.engine.transition.Siblings;
import dev.blockferry.engine.verify.Operation;
import dev.blockferry.engine.verify.Report;
import dev.blockferry.engine.verify.Scope;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** Builds the work of a table run from what the control database holds. */
@Component
@Profile(Role.WORKER)
class WorkFactory {
    private static final Logger LOG = LoggerFactory.getLogger(WorkFactory.class);

    private final Engine engine;
    private final Connectors connectors;
    private final Leases leases;
    private final RelatedRuns relatedRuns;
    private final Events events;
    private final WorkerSettings settings;

    WorkFactory(
            Engine engine,
            Connectors connectors,
            Leases leases,
            RelatedRuns relatedRuns,
            Events events,
            WorkerSettings settings) {
        this.relatedRuns = relatedRuns;
        this.events = events;
        this.engine = engine;
        this.connectors = connectors;
        this.leases = leases;
        this.settings = settings;
    }

    private Siblings siblingsOf(TableRun run) {
        return new Siblings() {
            @Override
            public Optional<String> notReady() {
                return relatedRuns.siblingNotReady(run);
            }

            @Override
            public boolean anyWaiting() {
                return relatedRuns.anySiblingWaiting(run);
            }
        };
    }

    /** @param retries paced for the destination, as is the planned wait */
    record Opened(Work work, Retries retries, Duration plannedWait) {}

    Opened open(Lease lease, Job job, TableRun run, Supervisor supervisor, Runnable onSourceChange) {
        Connectors.Pair pair = connectors.open(job.descriptor(), run.plan(), job.identity(), job.kind());
        try {
            ManagedExport export = job.descriptor()
                    .export(
                            engine,
                            job.exportName(),
                            run.plan(),
                            pair,
                            settings.events().progressInterval(),
                            supervisor);
            ExportContext table = export.context();
            Scope scope = job.scopeOf(run.plan());
            Optional<Report> resumeFrom = Optional.ofNullable(run.taskState()).map(Report::fromJson);
            Work work = switch (job.kind()) {
                case EXPORT -> {
                    pair.from().watch(onSourceChange);
                    export.switchTogetherWith(siblingsOf(run));
                    yield new ExportWork(pair, export, run, journal(lease, run));
                }
                case VERIFY ->
                    operating(
                            lease,
                            pair,
                            Operation.verify(engine, table, scope, () -> relatedRuns.isBeingExported(run), resumeFrom));
                case REPAIR -> operating(lease, pair, Operation.repair(engine, table, scope, resumeFrom));
                case RESET -> operating(lease, pair, Operation.reset(table, job.identity()));
                case FLOOR -> operating(lease, pair, Operation.raiseFloor(engine, table, scope.startBlock()));
                case UNKNOWN -> throw new IllegalArgumentException("not runnable: " + job.label());
            };
            return new Opened(
                    work,
                    engine.retries(table),
                    table.spec().pace().plannedWait(table.spec().policy()));
        } catch (RuntimeException e) {
            pair.close();
            throw e;
        }
    }

    private ExportWork.Journal journal(Lease lease, TableRun run) {
        return new ExportWork.Journal() {
            @Override
            public void saveBaseline(Baseline baseline) {
                require(leases.saveBaseline(lease, baseline));
            }

            @Override
            public void switched(RebuildStatus rebuild) {
                String message = "The rebuilt table %s has taken the place of %s."
                        .formatted(rebuild.table(), run.plan().targetName());
                events.byWorker(
                        lease.workerId(),
                        lease.runId(),
                        lease.runUid(),
                        Events.Type.SWITCHED,
                        new Events.Detail(run.plan().table(), message, null, null));
                LOG.info("{}", message);
            }
        };
    }

    /** For a question that the engine asks of the control database, and whose failure it must understand. */
    private Work operating(Lease lease, Connectors.Pair pair, Operation operation) {
        return new OperationWork(pair, operation, report -> require(leases.saveTaskState(lease, report.toJson())));
    }

    private static void require(boolean leaseHeld) {
        if (!leaseHeld) {
            throw ExportContext.leaseUnconfirmed();
        }
    }
}
