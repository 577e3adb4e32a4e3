package dev.blockferry.api.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.blockferry.api.ApiError;
import dev.blockferry.control.job.Job;
import dev.blockferry.control.job.JobStatus;
import dev.blockferry.control.job.Progress;
import dev.blockferry.control.job.TableRun;
import dev.blockferry.engine.TableState;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record JobProgress(
        @Schema(example = "1") long jobId,
        JobStatus jobStatus,
        Map<String, TableProgress> tables,

        @Schema(description = Wire.CALLS) @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
        Map<String, Long> calls) {

    public record TableProgress(
            TableState state,
            @Schema(example = "blocks") String targetName,

            @Schema(description = "Where the table's export really began.", example = "24000050") @Nullable
            Long startBlock,

            @Schema(description = "The table keeps no blocks below it. Retention raises it.", example = "24000000")
            @Nullable
            Long floor,

            @Schema(
                    description = "The position that the destination has recorded, at most two seconds stale.",
                    example = "24000099")
            @Nullable
            Long currentBlock,

            @Nullable Long endBlock,
            @Schema(example = "24000099") @Nullable Long sourceHead,

            @Schema(description = "Up to the last block that has the job's confirmations, or up to the end block.")
            @Nullable
            Long blocksBehind,

            @Schema(description = "How long the oldest block that still waits has been known.") @Nullable
            Long secondsBehind,

            @Schema(description = "By this job.", example = "50")
            long rowsWritten,

            @Schema(description = "Deleted or flagged by this job's reorgs, whichever job wrote them.")
            long rowsRetired,

            @Schema(description = "Over the last ten seconds.")
            double rowsPerSecond,

            double blocksPerSecond,

            @Schema(description = "NUL characters that became U+FFFD.")
            long nulCharactersReplaced,

            @Schema(description = "Times that lost digits below a microsecond.")
            long timestampsTruncated,

            @Schema(
                    description =
                            "Logs whose data did not decode. Their rows have null parameters and a `decode_error`.")
            long decodeErrors,

            long reorgs,
            @Nullable Reorg lastReorg,

            @Schema(description = "The error that blocks the table now.") @Nullable
            ApiError error,

            @Schema(description = "Kept after the table has recovered.") @Nullable
            ApiError lastError,

            @Nullable Instant lastErrorAt,
            @Nullable Instant nextRetryAt,

            @Schema(description = "When the source's head was last seen to move.") @Nullable
            Instant sourceAdvancedAt,

            @Schema(description = "When the position last moved.") @Nullable
            Instant progressedAt,

            @Schema(description = "Set while one step has been under way for more than ten seconds.") @Nullable
            Instant busySince,

            @Schema(
                    description =
                            "The reset that has since emptied the table. It then has no position, counts or errors.")
            @Nullable
            Long resetByOperation,

            @Nullable String workerId,
            @Nullable Rebuild rebuild,

            @Schema(description = Wire.CHECKS) @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
            List<String> checks,

            @Schema(description = Wire.LOWERED_CHECKS) @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
            List<String> loweredChecks) {}

    static JobProgress of(Job job, List<TableRun> runs, Map<String, Long> resets, Map<String, Long> floors) {
        return new JobProgress(
                job.id(),
                job.status(),
                Wire.byTable(
                        runs,
                        run -> run.plan().table(),
                        run -> table(
                                run,
                                resets.get(run.plan().table()),
                                floors.get(run.plan().table()))),
                Wire.calls(runs));
    }

    private static TableProgress table(TableRun run, @Nullable Long reset, @Nullable Long laterFloor) {
        Progress progress = reset == null ? run.progress() : run.progress().emptied();
        Progress.Position position = progress.position();
        Progress.Output output = progress.output();
        Progress.Trouble trouble = progress.trouble();
        return new TableProgress(
                run.state(),
                run.plan().targetName(),
                position.startBlock(),
                laterFloor == null || reset != null ? position.floor() : laterFloor,
                position.currentBlock(),
                run.plan().endBlock(),
                position.sourceHead(),
                position.blocksBehind(),
                run.state().isActive() ? secondsBehind(position) : null,
                output.rows(),
                output.retiredRows(),
                output.rowsPerSecond(),
                output.blocksPerSecond(),
                output.losses().nulCharacters(),
                output.losses().truncatedTimestamps(),
                output.losses().decodeErrors(),
                output.reorgs(),
                Reorg.of(output.lastReorg()),
                reset == null ? Wire.error(run) : null,
                Wire.error(trouble.lastError()),
                trouble.lastErrorAt(),
                trouble.nextRetryAt(),
                position.sourceAdvancedAt(),
                position.progressedAt(),
                trouble.busySince(),
                reset,
                run.workerId(),
                Rebuild.of(progress.rebuild()),
                progress.usage().checks(),
                progress.usage().lowered());
    }

    private static @Nullable Long secondsBehind(Progress.Position position) {
        if (position.blocksBehind() == null) {
            return null;
        }
        Instant since = position.behindSince();
        return since == null
                ? 0
                : Math.max(0, Duration.between(since, Instant.now()).toSeconds());
    }
}
