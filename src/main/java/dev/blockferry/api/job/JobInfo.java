package dev.blockferry.api.job;

import com.google.common.collect.Maps;
import dev.blockferry.api.ApiError;
import dev.blockferry.control.job.Descriptor;
import dev.blockferry.control.job.ExportOptions;
import dev.blockferry.control.job.Job;
import dev.blockferry.control.job.JobStatus;
import dev.blockferry.control.job.TablePlan;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.engine.transition.Transition.OnVersionChange;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

@Schema(name = "Job")
public record JobInfo(
        @Schema(example = "1") long id,

        @Schema(description = "The named export that it is or was part of.") @Nullable
        String export,

        JobStatus status,
        Instant createdAt,
        Instant updatedAt,
        String createdBy,
        JobDescriptor descriptor,

        @Schema(description = "Set if this release cannot read the job. The descriptor is then incomplete.") @Nullable
        ApiError error) {

    public record JobCreated(@Schema(example = "1") long jobId) {}

    public record JobList(
            List<JobInfo> jobs,

            @Schema(description = "The last_job_id for the next page. Absent only on an empty page.") @Nullable
            Long nextCursor) {}

    @Schema(description = "The job's request, with its dataset version, tables and defaults filled in.")
    public record JobDescriptor(
            String kind,
            String datasetNamespace,
            String datasetName,
            @Nullable String version,
            String manifestHash,
            String provider,
            List<String> tables,
            Map<String, TableOptions> tableOptions,

            @Schema(description = "For a start relative to the head, the block that it came to.") @Nullable
            Long startBlock,

            @Schema(description = "As requested. Progress gives each table's block.") @Nullable
            String endBlock,

            ReorgPolicy reorgPolicy,
            @Nullable Long stateHeartbeatSecs,

            @Schema(description = "A number of blocks, or one of the strings \"safe\" and \"finalized\".")
            Object confirmations,

            @Nullable Long commitIntervalSecs,
            long maxReorgDepth,
            int maxStreams,
            long maxRowsPerSecond,
            OnVersionChange onVersionChange,
            boolean allowShrink,
            @Nullable Map<String, ContractOptions> contracts,
            @Nullable BinaryAs binaryAs,
            @Nullable Long verifyEverySecs,
            @Nullable Long retainBlocks,
            @Nullable Long retainDays) {}

    static JobInfo of(Job job) {
        Descriptor export = job.descriptor();
        ExportOptions options = export.options();
        return new JobInfo(
                job.id(),
                job.exportName(),
                job.status(),
                job.createdAt(),
                job.updatedAt(),
                job.createdBy(),
                new JobDescriptor(
                        CreateJobRequest.KIND,
                        export.datasetNamespace(),
                        export.datasetName(),
                        export.version(),
                        export.manifestHash(),
                        export.provider(),
                        export.tableNames(),
                        Wire.byTable(export.tables(), TablePlan::table, TableOptions::of),
                        export.tables().stream()
                                .map(export::startBlock)
                                .filter(Objects::nonNull)
                                .min(Long::compare)
                                .orElse(options.startBlock()),
                        Objects.toString(options.endBlock(), null),
                        options.reorgPolicy(),
                        options.stateHeartbeatSecs(),
                        options.confirmations().value(),
                        options.commitIntervalSecs(),
                        options.maxReorgDepth(),
                        options.maxStreams(),
                        options.maxRowsPerSecond(),
                        options.onVersionChange(),
                        options.allowShrink(),
                        Maps.transformEntries(
                                export.contracts(), (name, contract) -> ContractOptions.of(export, name, contract)),
                        options.binaryAsHex() ? BinaryAs.HEX : BinaryAs.BYTES,
                        options.verifyEverySecs(),
                        options.retainBlocks(),
                        options.retainDays()),
                Wire.error(job.unreadable()));
    }
}
