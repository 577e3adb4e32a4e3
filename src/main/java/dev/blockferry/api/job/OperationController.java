package dev.blockferry.api.job;

import dev.blockferry.api.Actor;
import dev.blockferry.api.Refuses;
import dev.blockferry.api.job.OperationInfo.OperationCreated;
import dev.blockferry.api.job.OperationInfo.OperationList;
import dev.blockferry.api.job.OperationRequest.FloorRequest;
import dev.blockferry.api.job.OperationRequest.ResetRequest;
import dev.blockferry.boot.Role;
import dev.blockferry.control.job.Exports;
import dev.blockferry.control.job.Job;
import dev.blockferry.control.job.JobKind;
import dev.blockferry.control.job.JobStore;
import dev.blockferry.control.job.Operations;
import dev.blockferry.control.job.RunStore;
import dev.blockferry.control.lease.RelatedRuns;
import dev.blockferry.control.lease.Stops;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Profile;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Profile(Role.API)
@Tag(name = "Operations")
class OperationController {
    private final Operations operations;
    private final Stops stops;
    private final JobStore jobs;
    private final RunStore runs;
    private final Exports exports;
    private final RelatedRuns relatedRuns;

    OperationController(
            Operations operations,
            Stops stops,
            JobStore jobs,
            RunStore runs,
            Exports exports,
            RelatedRuns relatedRuns) {
        this.exports = exports;
        this.relatedRuns = relatedRuns;
        this.operations = operations;
        this.stops = stops;
        this.jobs = jobs;
        this.runs = runs;
    }

    @PostMapping("/jobs/{id}/verify")
    @ResponseStatus(HttpStatus.ACCEPTED)
    @Operation(
            summary = "Compare a job's tables with their source",
            description = "Only reads. The job may be running.")
    @Refuses({
        "INVALID_JOB_ID",
        "ADBC_START_AFTER_END_BLOCK",
        "JOB_NOT_FOUND",
        "TABLE_NOT_FOUND",
        "PROVIDER_NOT_FOUND",
        "DATASET_NOT_FOUND",
        "PROVIDER_CHANGED"
    })
    OperationCreated verifyJob(
            @JobId @PathVariable String id, @Valid @RequestBody(required = false) @Nullable OperationRequest request) {
        return create(id, JobKind.VERIFY, request);
    }

    @PostMapping("/jobs/{id}/repair")
    @ResponseStatus(HttpStatus.ACCEPTED)
    @Operation(summary = "Rewrite the ranges that differ from the source", description = """
            While the job runs, the repair takes turns with its microbatches. Refused while another job writes the table.""")
    @Refuses({
        "INVALID_JOB_ID",
        "ADBC_START_AFTER_END_BLOCK",
        "JOB_NOT_FOUND",
        "TABLE_NOT_FOUND",
        "PROVIDER_NOT_FOUND",
        "DATASET_NOT_FOUND",
        "PROVIDER_CHANGED",
        "ADBC_TABLE_IN_USE"
    })
    OperationCreated repairJob(
            @JobId @PathVariable String id, @Valid @RequestBody(required = false) @Nullable OperationRequest request) {
        return create(id, JobKind.REPAIR, request);
    }

    @PostMapping("/jobs/{id}/reset")
    @ResponseStatus(HttpStatus.ACCEPTED)
    @Operation(summary = "Empty a job's tables and forget their positions", description = """
            Views, grants and indexes stay, and abandoned rebuilds go. Refused while any job writes the table.""")
    @Refuses({
        "INVALID_JOB_ID",
        "JOB_NOT_FOUND",
        "TABLE_NOT_FOUND",
        "PROVIDER_NOT_FOUND",
        "DATASET_NOT_FOUND",
        "PROVIDER_CHANGED",
        "ADBC_TABLE_IN_USE"
    })
    OperationCreated resetJob(
            @JobId @PathVariable String id, @Valid @RequestBody(required = false) @Nullable ResetRequest request) {
        return create(id, JobKind.RESET, request == null ? null : new OperationRequest(request.tables(), null, null));
    }

    @PostMapping("/jobs/{id}/floor")
    @ResponseStatus(HttpStatus.ACCEPTED)
    @Operation(summary = "Raise the floor of a job's tables past rows that were deleted by hand", description = """
            Verify and repair then leave those blocks out. Deletes nothing: the operation fails for a table that still \
            has rows below the new floor. The job may be running. Refused while another job writes the table.""")
    @Refuses({
        "INVALID_JOB_ID",
        "JOB_NOT_FOUND",
        "TABLE_NOT_FOUND",
        "PROVIDER_NOT_FOUND",
        "DATASET_NOT_FOUND",
        "PROVIDER_CHANGED",
        "ADBC_TABLE_IN_USE"
    })
    OperationCreated raiseJobFloor(
            @JobId @PathVariable String id, @Valid @RequestBody(required = false) @Nullable FloorRequest request) {
        return create(
                id,
                JobKind.FLOOR,
                request == null ? null : new OperationRequest(request.tables(), request.block(), null));
    }

    @GetMapping("/jobs/{id}/targets")
    @Operation(
            summary = "Get the tables that a reset of the job would empty",
            description = "Sends nothing to the destination.")
    @Refuses({"INVALID_JOB_ID", "JOB_NOT_FOUND", "PROVIDER_NOT_FOUND"})
    JobTargets getJobTargets(@JobId @PathVariable String id) {
        Job job = exports.get(Parameters.jobId(id));
        return JobTargets.of(job, relatedRuns.tablesOf(job));
    }

    @GetMapping("/operations")
    @Operation(summary = "List operations, newest first")
    @Refuses({"LIMIT_INVALID", "LIMIT_TOO_LARGE"})
    OperationList listOperations(
            @RequestParam(name = "job_id", required = false) @Nullable Long jobId,
            @Parameter(description = Parameters.STATUS) @RequestParam(name = "status", defaultValue = "all")
                    String status,
            @Parameter(description = Parameters.LIMIT) @RequestParam(name = "limit", defaultValue = "50") int limit,
            @RequestParam(name = "last_operation_id", required = false) @Nullable Long lastOperationId) {
        List<OperationInfo> page = jobs.operations(jobId, Parameters.page(status, lastOperationId, limit)).stream()
                .map(this::describe)
                .toList();
        return new OperationList(page, page.isEmpty() ? null : page.getLast().id());
    }

    @GetMapping("/operations/{id}")
    @Operation(summary = "Get an operation, with its progress and findings")
    @Refuses("OPERATION_NOT_FOUND")
    OperationInfo getOperation(@PathVariable long id) {
        return describe(operations.get(id));
    }

    @PutMapping("/operations/{id}/stop")
    @Operation(summary = "Stop an operation", description = "Ranges that a repair has already rewritten are kept.")
    @Refuses("OPERATION_NOT_FOUND")
    void stopOperation(
            @PathVariable long id,
            @Parameter(description = JobController.FORCE) @RequestParam(name = "force", defaultValue = "false")
                    boolean force) {
        if (force) {
            stops.force(operations.get(id), Actor.current());
        } else {
            stops.request(operations.get(id), Actor.current());
        }
    }

    private OperationCreated create(String jobId, JobKind kind, @Nullable OperationRequest request) {
        return new OperationCreated(operations.create(
                Parameters.jobId(jobId),
                Objects.requireNonNullElse(request, OperationRequest.WHOLE).as(kind),
                Actor.current()));
    }

    private OperationInfo describe(Job operation) {
        return OperationInfo.of(operation, runs.ofJob(operation.id()));
    }
}
