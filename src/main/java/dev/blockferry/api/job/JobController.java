package dev.blockferry.api.job;

import dev.blockferry.api.Actor;
import dev.blockferry.api.Refuses;
import dev.blockferry.api.job.JobEvent.JobEventList;
import dev.blockferry.api.job.JobInfo.JobCreated;
import dev.blockferry.api.job.JobInfo.JobList;
import dev.blockferry.boot.Role;
import dev.blockferry.control.job.DryRuns;
import dev.blockferry.control.job.Events;
import dev.blockferry.control.job.Exports;
import dev.blockferry.control.job.Job;
import dev.blockferry.control.job.JobError;
import dev.blockferry.control.job.JobStatus;
import dev.blockferry.control.job.JobStore;
import dev.blockferry.control.job.ProgressHistory;
import dev.blockferry.control.job.RunStore;
import dev.blockferry.control.lease.Stops;
import dev.blockferry.error.RequestError;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Profile;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Profile(Role.API)
@RequestMapping("/jobs")
@Tag(name = "Jobs")
class JobController {
    static final String FORCE = """
            Ends it without waiting until its last worker is fenced in the destination. Only for a destination that \
            is gone for good.""";

    private final Exports exports;
    private final DryRuns dryRuns;
    private final Stops stops;
    private final JobStore jobs;
    private final RunStore runs;
    private final Events events;
    private final ProgressHistory history;

    JobController(
            Exports exports,
            DryRuns dryRuns,
            Stops stops,
            JobStore jobs,
            RunStore runs,
            Events events,
            ProgressHistory history) {
        this.exports = exports;
        this.dryRuns = dryRuns;
        this.stops = stops;
        this.jobs = jobs;
        this.runs = runs;
        this.events = events;
        this.history = history;
    }

    @PostMapping
    @ResponseStatus(HttpStatus.ACCEPTED)
    @Operation(summary = "Start an export", description = "A table that already has a position continues from it.")
    @Refuses({
        "ADBC_START_AFTER_END_BLOCK",
        "START_BLOCK_UNRESOLVED",
        "END_BLOCK_UNRESOLVED",
        "ADBC_BLOCK_BOUNDS_MULTI_NETWORK",
        "COLUMN_NOT_FOUND",
        "RETENTION_NOT_SUPPORTED",
        "FINALITY_UNKNOWN",
        "PROVIDER_NOT_FOUND",
        "DATASET_NOT_FOUND",
        "TABLE_NOT_FOUND",
        "ACTIVE_JOB_CONFLICT",
        "ADBC_TABLE_IN_USE"
    })
    JobCreated createJob(@Valid @RequestBody CreateJobRequest request) {
        return new JobCreated(exports.create(request.toExport(), Actor.current()));
    }

    @PostMapping("/dry-run")
    @Operation(summary = "Show what an export would do, and write nothing")
    @Refuses({
        "ADBC_START_AFTER_END_BLOCK",
        "START_BLOCK_UNRESOLVED",
        "END_BLOCK_UNRESOLVED",
        "ADBC_BLOCK_BOUNDS_MULTI_NETWORK",
        "COLUMN_NOT_FOUND",
        "RETENTION_NOT_SUPPORTED",
        "FINALITY_UNKNOWN",
        "PROVIDER_NOT_FOUND",
        "DATASET_NOT_FOUND",
        "TABLE_NOT_FOUND"
    })
    DryRunReport dryRunJob(@Valid @RequestBody CreateJobRequest request) {
        return DryRunReport.of(dryRuns.of(request.toExport()));
    }

    @GetMapping
    @Operation(summary = "List jobs, newest first")
    @Refuses({"LIMIT_INVALID", "LIMIT_TOO_LARGE"})
    JobList listJobs(
            @Parameter(description = Parameters.STATUS) @RequestParam(name = "status", defaultValue = "active")
                    String status,
            @Parameter(description = Parameters.LIMIT) @RequestParam(name = "limit", defaultValue = "50") int limit,
            @RequestParam(name = "last_job_id", required = false) @Nullable Long lastJobId,
            @Parameter(description = "Only the jobs of this named export.")
                    @RequestParam(name = "export", required = false)
                    @Nullable
                    String export) {
        List<JobInfo> page = jobs.exports(export, Parameters.page(status, lastJobId, limit)).stream()
                .map(JobInfo::of)
                .toList();
        return new JobList(page, page.isEmpty() ? null : page.getLast().id());
    }

    @GetMapping("/{id}")
    @Operation(summary = "Get a job")
    @Refuses({"INVALID_JOB_ID", "JOB_NOT_FOUND"})
    JobInfo getJob(@JobId @PathVariable String id) {
        return JobInfo.of(job(id));
    }

    @PutMapping("/{id}/stop")
    @Operation(summary = "Stop a job", description = """
            Returns at once. When the job's status is STOPPED, it writes nothing more. Stopping a finished job \
            changes nothing.""")
    @Refuses({"INVALID_JOB_ID", "JOB_NOT_FOUND"})
    void stopJob(
            @JobId @PathVariable String id,
            @Parameter(description = FORCE) @RequestParam(name = "force", defaultValue = "false") boolean force) {
        if (force) {
            stops.force(job(id), Actor.current());
        } else {
            stops.request(job(id), Actor.current());
        }
    }

    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(summary = "Delete a finished job", description = "Its tables and their positions stay.")
    @Refuses({"INVALID_JOB_ID", "JOB_CONFLICT"})
    void deleteJob(@JobId @PathVariable String id) {
        exports.delete(Parameters.jobId(id));
    }

    @DeleteMapping
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(summary = "Delete finished jobs", description = "Their tables and positions stay.")
    void pruneJobs(
            @Parameter(description = "terminal, or a comma-separated list of completed, stopped and fatal.")
                    @RequestParam(name = "status", defaultValue = "terminal")
                    String status) {
        List<JobStatus> statuses = Parameters.statuses(status);
        if (statuses.stream().anyMatch(JobStatus::isActive)) {
            throw RequestError.INVALID_QUERY_PARAMETERS.because(
                    "status must be terminal, completed, stopped or fatal. Other jobs, ERROR included, are active: stop them first.");
        }
        exports.prune(statuses);
    }

    @GetMapping("/{id}/progress")
    @Operation(summary = "Get each table's progress", description = "Sends nothing to the destination.")
    @Refuses({"INVALID_JOB_ID", "JOB_NOT_FOUND"})
    JobProgress getJobProgress(@JobId @PathVariable String id) {
        Job job = job(id);
        return JobProgress.of(job, runs.ofJob(job.id()), runs.resetsAfter(job.id()), runs.floorsAfter(job.id()));
    }

    @GetMapping("/{id}/history")
    @Operation(summary = "Get each table's lag and throughput over time")
    @Refuses({"INVALID_JOB_ID", "JOB_NOT_FOUND"})
    JobHistory getJobHistory(@JobId @PathVariable String id) {
        Job job = job(id);
        return JobHistory.of(job, history.ofJob(job.id()));
    }

    @GetMapping("/{id}/events")
    @Operation(summary = "List a job's events, oldest first", description = "About the last 1000 are kept.")
    @Refuses({"INVALID_JOB_ID", "JOB_NOT_FOUND"})
    JobEventList listJobEvents(@JobId @PathVariable String id) {
        long jobId = job(id).id();
        return new JobEventList(
                jobId, events.ofJob(jobId).stream().map(JobEvent::of).toList());
    }

    @GetMapping("/{id}/events/{event_id}")
    @Operation(summary = "Get one of a job's events")
    @Refuses({"INVALID_JOB_ID", "JOB_NOT_FOUND", "EVENT_NOT_FOUND"})
    JobEvent getJobEvent(@JobId @PathVariable String id, @PathVariable("event_id") long eventId) {
        return listJobEvents(id).events().stream()
                .filter(event -> event.id() == eventId)
                .findAny()
                .orElseThrow(() -> JobError.EVENT_NOT_FOUND.because(
                        "Job %s has no event %d. Old events are dropped.".formatted(id, eventId)));
    }

    private Job job(String id) {
        return exports.get(Parameters.jobId(id));
    }
}
