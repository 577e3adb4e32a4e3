package dev.blockferry.api.job;

import dev.blockferry.control.job.Events;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record JobEvent(
        long id,
        Instant createdAt,
        @Schema(example = "REORG", description = """
                A job status, or TABLE_RETRYING, TABLE_FAILED, TABLE_COMPLETED, TAKEOVER, REORG, SWITCHED, INDEX, OPERATION, \
                STOP_FORCED, PROBLEM_BEGAN or PROBLEM_ENDED.""") String eventType,

        @Schema(description = "The worker that reported it.") @Nullable
        String nodeId,

        @Schema(description = "Who asked for it.") @Nullable String actor,
        @Nullable String table,
        @Nullable String message,
        @Nullable String errorCode,
        @Nullable Reorg reorg) {

    public record JobEventList(long jobId, List<JobEvent> events) {}

    static JobEvent of(Events.Event event) {
        Events.Detail detail = event.detail();
        return new JobEvent(
                event.id(),
                event.createdAt(),
                event.type(),
                event.nodeId(),
                event.actor(),
                detail.table(),
                detail.message(),
                detail.errorCode(),
                Reorg.of(detail.reorg()));
    }
}
