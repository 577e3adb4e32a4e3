package dev.blockferry.api.job;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Schema(name = "Worker")
public record WorkerInfo(
        @Schema(example = "blockferry-worker-0-3f9a1c") String nodeId,
        String version,
        Instant registeredAt,
        Instant heartbeatAt,

        @Schema(description = "Whether its last heartbeat is less than a lease old.")
        boolean alive,

        int tableRuns,

        @Schema(description = "The tables that it runs. For a dead worker, those that it ran when it died.")
        List<WorkerTable> tables) {

    public record WorkerTable(
            long jobId,

            @Schema(description = "Present if it runs a verify, repair or reset of the job's table.") @Nullable
            Long operationId,

            @Schema(description = "The name of the job's export, if it has one.") @Nullable
            String export,

            @Schema(example = "logs") String table,

            @Schema(description = "The worker that took it from this dead one. Null while it waits for one.") @Nullable
            String takenBy,

            @Nullable Instant takenAt) {}

    public record WorkerList(List<WorkerInfo> workers) {}
}
