package dev.blockferry.job;

import org.jspecify.annotations.Nullable;

/**
 * One table of one job: the unit that a worker leases.
 *
 * @param target the physical table
 * @param hostId the export run between whose microbatches this repair writes
 * @param workerId the live worker that holds the run or, once it has ended, the last one that did
 * @param taskState the JSON from which an operation resumes
 */
public record TableRun(
        long id,
        long jobId,
        TablePlan plan,
        String target,
        @Nullable Long hostId,
        TableState state,
        @Nullable String workerId,
        Progress progress,
        @Nullable Baseline baseline,
        @Nullable String taskState) {}
