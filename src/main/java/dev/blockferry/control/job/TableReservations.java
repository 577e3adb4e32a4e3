package dev.blockferry.control.job;

import dev.blockferry.control.catalog.Datasets;
import dev.blockferry.control.catalog.Provider;
import dev.blockferry.control.catalog.Providers;
import dev.blockferry.control.job.RunStore.Access;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.error.RequestError;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Lets one job or operation at a time write a physical table. A unique index decides between simultaneous requests. */
@Component
class TableReservations {
    private final JobStore jobs;
    private final RunStore runs;
    private final Datasets datasets;
    private final Providers providers;

    TableReservations(JobStore jobs, RunStore runs, Datasets datasets, Providers providers) {
        this.jobs = jobs;
        this.runs = runs;
        this.datasets = datasets;
        this.providers = providers;
    }

    /** Keeps the export's provider and dataset from being deleted until the transaction ends. */
    Provider hold(Descriptor export) {
        Provider provider = providers.hold(export.provider());
        datasets.hold(datasets.find(export.datasetNamespace(), export.datasetName(), export.manifestHash()));
        return provider;
    }

    /** Each table under its physical name. Requests take tables in this order, so they cannot deadlock. */
    static SortedMap<String, TablePlan> targets(Descriptor export, Provider provider) {
        SortedMap<String, TablePlan> targets = new TreeMap<>();

        for (TablePlan table : export.tables()) {
            String name = provider.physicalName(table.targetName());
            TablePlan other = targets.put(provider.targetKey() + "/" + name, table);
            if (other != null) {
                throw RequestError.INVALID_BODY.because(
                        "Tables %s and %s would both be written to %s. Give one of them another target_name."
                                .formatted(other.table(), table.table(), name));
            }
        }
        return targets;
    }

    /** A repair may outlive the export that hosted it, so a free place for a writer is not enough. */
    boolean admitWriter(long jobId, TablePlan table, String target) {
        return runs.insert(jobId, table, target, Access.WRITER, null)
                && runs.rivalsOf(jobId, target).isEmpty();
    }

    /** If the table's only writers are stopping, the run waits for them, and keeps others away meanwhile. */
    boolean admitSuccessor(long jobId, TablePlan table, String target) {
        if (runs.rivalsOf(jobId, target).isEmpty()) {
            return admitWriter(jobId, table, target);
        }
        return runs.insert(jobId, table, target, Access.SUCCESSOR, null)
                && rivalsOf(jobId, target)
                        .allMatch(job ->
                                job.kind() == JobKind.EXPORT && job.status().isStopping());
    }

    Stream<Job> rivalsOf(long jobId, String target) {
        return runs.rivalsOf(jobId, target).stream().flatMap(id -> jobs.find(id).stream());
    }

    Optional<Job> rivalOf(long jobId, String target) {
        return rivalsOf(jobId, target).findFirst();
    }

    static BlockferryException inUse(TablePlan table, Optional<Job> rival) {
        return JobError.ADBC_TABLE_IN_USE.because(
                "Table %s is being written by %s. Stop that or wait for it to end, then try again."
                        .formatted(table.targetName(), rival.map(Job::label).orElse("another job")));
    }

    static BlockferryException refusal(Descriptor export, TablePlan table, Optional<Job> rival) {
        return rival.filter(
                        job -> job.kind() == JobKind.EXPORT && job.descriptor().isSameExportAs(export))
                .map(job -> JobError.ACTIVE_JOB_CONFLICT.because(
                        "Job %d is already running this export. Stop it first to run it with other options."
                                .formatted(job.id())))
                .orElseGet(() -> inUse(table, rival));
    }
}
