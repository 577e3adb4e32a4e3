package dev.blockferry.api.job;

import dev.blockferry.control.job.Job;
import dev.blockferry.control.job.JobKind;
import dev.blockferry.control.job.Operations;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

record OperationRequest(
        @Schema(description = TABLES, example = "[\"logs\"]") @Nullable
        List<@NotNull String> tables,

        @Schema(
                description =
                        "Default: the table's floor. A repair from an earlier block backfills that history, as far as retention keeps it.")
        @Min(0)
        @Max(CreateJobRequest.MAX_BLOCK)
        @Nullable
        Long startBlock,

        @Schema(description = "Inclusive. Default: the table's position, and any rows past it.")
        @Min(0)
        @Max(CreateJobRequest.MAX_BLOCK)
        @Nullable
        Long endBlock) {

    static final OperationRequest WHOLE = new OperationRequest(null, null, null);
    private static final String TABLES = "All of the job's tables if absent or empty.";

    record ResetRequest(
            @Schema(description = TABLES, example = "[\"logs\"]") @Nullable
            List<@NotNull String> tables) {}

    record FloorRequest(
            @Schema(description = TABLES, example = "[\"logs\"]") @Nullable
            List<@NotNull String> tables,

            @Schema(description = "The new floor. Default: for each table, right after the rows that were deleted.")
            @Min(0)
            @Max(CreateJobRequest.MAX_BLOCK)
            @Nullable
            Long block) {}

    Operations.Request as(JobKind kind) {
        return new Operations.Request(
                kind, Objects.requireNonNullElse(tables, List.of()), new Job.Limits(startBlock, endBlock));
    }
}
