package dev.blockferry.control.job;

import dev.blockferry.control.job.RunStore.Access;
import dev.blockferry.error.BlockferryException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Creates and finds the operations on an export's tables. Workers lease them as they do exports. */
@Service
public class Operations {
    private final Exports exports;
    private final TableReservations reservations;
    private final JobStore jobs;
    private final RunStore runs;
    private final Events events;
    private final TransactionTemplate transaction;

    Operations(
            Exports exports,
            TableReservations reservations,
            JobStore jobs,
            RunStore runs,
            Events events,
            TransactionTemplate transaction) {
        this.exports = exports;
        this.reservations = reservations;
        this.jobs = jobs;
        this.runs = runs;
        this.events = events;
        this.transaction = transaction;
    }

    /** @param tables empty for all of the export's */
    public record Request(JobKind kind, List<String> tables, Job.Limits blocks) {}

    public long create(long exportId, Request request, String actor) {
        JobResolver.requireOrder(request.blocks().first(), request.blocks().last());
        return transaction.execute(_ -> {
            jobs.lock(exportId);
            Job host = exports.get(exportId);
            runs.ofJob(exportId).forEach(run -> run.requireReadable(host));
            Descriptor export = host.descriptor();
            JobResolver.requireTables(request.tables(), export.tableNames(), "Job " + exportId);
            Set<String> targets =
                    TableReservations.targets(export, reservations.hold(export)).keySet();
            long id = jobs.insert(request.kind(), exportId, host.exportName(), export, request.blocks(), actor);
            List<TableRun> chosen = runs.ofJob(exportId).stream()
                    .filter(run -> request.tables().isEmpty()
                            || request.tables().contains(run.plan().table()))
                    .sorted(Comparator.comparing(TableRun::target))
                    .toList();
            for (TableRun run : chosen) {
                if (!targets.contains(run.target())) {
                    throw JobError.PROVIDER_CHANGED.because(
                            "Provider %s no longer leads to the tables of job %d. Use a job that ran since it changed."
                                    .formatted(export.provider(), exportId));
                }
                if (!admit(id, request.kind(), run)) {
                    throw refusal(request.kind(), run, reservations.rivalOf(id, run.target()));
                }
            }
            runs.place(id, export);
            events.byActor(id, JobStatus.SCHEDULED, actor, Events.Detail.NONE);
            // Such events never expire, so a schedule's would crowd out all the export's others.
            if (actor.equals(VerifySchedule.ACTOR)) {
                return id;
            }
            String names = String.join(
                    ", ", chosen.stream().map(run -> run.plan().table()).toList());
            events.byActor(
                    exportId,
                    Events.Type.OPERATION,
                    actor,
                    Events.Detail.saying("Requested %s: %s.".formatted(get(id).label(), names)));
            return id;
        });
    }

    public Job get(long id) {
        return jobs.find(id)
                .filter(job -> job.kind() != JobKind.EXPORT)
                .orElseThrow(() -> JobError.OPERATION_NOT_FOUND.because(
                        "There is no operation %d. GET /operations lists them.".formatted(id)));
    }

    private static BlockferryException refusal(JobKind kind, TableRun export, Optional<Job> rival) {
        // A job is in the way of its own guest only while it waits for its predecessor, as right after an edit.
        if (isGuest(kind) && rival.filter(job -> job.id() == export.jobId()).isPresent()) {
            return JobError.ADBC_TABLE_IN_USE.because(
                    "Job %d has not yet taken table %s over from the job before it. Try again in a few seconds."
                            .formatted(export.jobId(), export.plan().targetName()));
        }
        return TableReservations.inUse(export.plan(), rival);
    }

    private static boolean isGuest(JobKind kind) {
        return kind == JobKind.REPAIR || kind == JobKind.FLOOR;
    }

    private boolean admit(long id, JobKind kind, TableRun export) {
        if (kind == JobKind.VERIFY) {
            return runs.insert(id, export.plan(), export.target(), Access.READER, null);
        }
        if (isGuest(kind) && runs.keepActive(export.id())) {
            return runs.insert(id, export.plan(), export.target(), Access.GUEST, export.id());
        }
        return reservations.admitWriter(id, export.plan(), export.target());
    }
}
