package dev.blockferry.api.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.blockferry.api.ApiError;
import dev.blockferry.control.job.Job;
import dev.blockferry.control.job.JobKind;
import dev.blockferry.control.job.JobStatus;
import dev.blockferry.control.job.TableRun;
import dev.blockferry.engine.TableState;
import dev.blockferry.engine.verify.FloorNotes;
import dev.blockferry.engine.verify.NotCompared;
import dev.blockferry.engine.verify.Report;
import dev.blockferry.source.SourceUsage;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Schema(name = "Operation")
public record OperationInfo(
        @Schema(example = "2") long id,
        @Schema(example = "1") long jobId,
        OperationKind kind,
        JobStatus status,
        Instant createdAt,
        Instant updatedAt,
        String createdBy,
        Map<String, TableReport> tables,

        @Schema(description = Wire.CALLS) @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
        Map<String, Long> calls) {

    public enum OperationKind {
        VERIFY,
        REPAIR,
        RESET,
        FLOOR,
        UNKNOWN;

        @JsonValue
        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public record OperationCreated(@Schema(example = "2") long operationId) {}

    public record OperationList(
            List<OperationInfo> operations,

            @Schema(description = "The last_operation_id for the next page. Absent only on an empty page.") @Nullable
            Long nextCursor) {}

    @Schema(
            description =
                    "What a verify has found so far, or a repair has found and fixed. A reset has only a state, and a floor operation a state and a floor.")
    public record TableReport(
            TableState state,
            @Nullable Long startBlock,
            @Nullable Long endBlock,

            @Schema(description = "The last block processed.") @Nullable
            Long currentBlock,

            @Schema(description = """
   differs from the first difference on. The others come at the end: equal only if all that was asked for was \
   compared, else incomplete.""") Report.@Nullable Verdict verdict,

            @Schema(description = "Whether the verdict is equal.") @Nullable
            Boolean equal,

            @Schema(example = "900") long sourceRows,
            @Schema(example = "903") long destinationRows,

            @Schema(description = "Rows of replaced blocks that the append policy keeps. They are not differences.")
            long replacedRows,

            @Schema(description = "How many blocks not_compared lists.")
            long blocksNotCompared,

            List<BlocksNotCompared> notCompared,

            List<BlockDifference> differences,

            @Schema(description = "Whether there are more differences than the 1000 listed.")
            boolean truncated,

            @Schema(description = "The table keeps no blocks below it.") @Nullable
            Long floor,

            @Schema(
                    description =
                            "Set by a verify that found only the oldest rows missing. If they were meant to go, raise the floor to this block.")
            @Nullable
            Long suggestedFloor,

            @Nullable ApiError error,
            @Nullable String workerId,

            @Schema(description = Wire.CHECKS) @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
            List<String> checks,

            @Schema(description = Wire.LOWERED_CHECKS) @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
            List<String> loweredChecks) {}

    public record BlocksNotCompared(long startBlock, long endBlock, NotCompared.Reason reason, String message) {}

    public record BlockDifference(
            @Schema(example = "7") long startBlock,
            @Schema(example = "7") long endBlock,

            @Schema(description = "Source rows that the table lacks.")
            long missing,

            @Schema(description = "Copies of a source row beyond the number that the source has.", example = "3")
            long duplicate,

            @Schema(description = "Rows that the source does not have at all.")
            long unexpected) {}

    static OperationInfo of(Job operation, List<TableRun> runs) {
        return new OperationInfo(
                operation.id(),
                operation.exportId(),
                OperationKind.valueOf(operation.kind().name()),
                operation.status(),
                operation.createdAt(),
                operation.updatedAt(),
                operation.createdBy(),
                Wire.byTable(runs, run -> run.plan().table(), run -> table(operation.kind(), run)),
                Wire.calls(runs));
    }

    private static TableReport table(JobKind kind, TableRun run) {
        SourceUsage usage = run.progress().usage();
        Report report = run.taskState() == null ? null : Report.fromJson(run.taskState());
        FloorNotes floor = report == null ? null : report.floor();
        if (report == null || kind == JobKind.FLOOR) {
            return new TableReport(
                    run.state(),
                    null,
                    null,
                    null,
                    null,
                    null,
                    0,
                    0,
                    0,
                    0,
                    List.of(),
                    List.of(),
                    false,
                    floor == null ? null : floor.block(),
                    null,
                    Wire.error(run),
                    run.workerId(),
                    usage.checks(),
                    usage.lowered());
        }
        // A repair that could not compare everything fails, and its verdict says why.
        boolean decided = run.state() == TableState.COMPLETED
                || report.verdict() == Report.Verdict.DIFFERS
                || (run.state() == TableState.FAILED && report.verdict() == Report.Verdict.INCOMPLETE);
        return new TableReport(
                run.state(),
                report.startBlock(),
                report.endBlock(),
                report.currentBlock(),
                decided ? report.verdict() : null,
                decided ? report.verdict() == Report.Verdict.EQUAL : null,
                report.sourceRows(),
                report.destinationRows(),
                report.replacedRows(),
                report.blocksNotCompared(),
                report.notCompared().stream()
                        .map(blocks -> new BlocksNotCompared(
                                blocks.startBlock(), blocks.endBlock(), blocks.reason(), blocks.describe()))
                        .toList(),
                report.differences().stream()
                        .map(found -> new BlockDifference(
                                found.startBlock(),
                                found.endBlock(),
                                found.missing(),
                                found.duplicate(),
                                found.unexpected()))
                        .toList(),
                report.truncated(),
                floor == null ? null : floor.block(),
                floor == null ? null : floor.suggested(),
                Wire.error(run),
                run.workerId(),
                usage.checks(),
                usage.lowered());
    }
}
