package dev.blockferry.api.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.blockferry.api.ApiError;
import dev.blockferry.control.job.DryRuns;
import dev.blockferry.control.job.Problem;
import dev.blockferry.control.job.TablePlan;
import dev.blockferry.engine.DryRun;
import dev.blockferry.engine.transition.TransitionPlan;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record DryRunReport(
        @Schema(description = "Whether no table has an error.")
        boolean runnable,

        Map<String, TableDryRun> tables,

        @Schema(description = "Calls to a node by method, to bring all tables up to date. Absent for other sources.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @Nullable
        Map<String, Long> estimatedCalls) {

    public record TableDryRun(
            String targetName,

            @Schema(description = "What the destination would run first.")
            List<String> ddl,

            @Schema(description = "Those statements of ddl that only concern Blockferry's own state.")
            List<String> stateDdl,

            @Schema(description = "The recorded position that the export would continue from.") @Nullable
            Long position,

            @Schema(description = "The first block that it would read.") @Nullable
            Long firstBlock,

            @Nullable Long endBlock,
            @Nullable Long sourceHead,

            @Schema(description = "Decoded size of the source's rows that there are to read, before any filter.")
            @Nullable
            Long estimatedBytes,

            @Nullable Rebuild rebuild,

            @Schema(
                    description =
                            "Blocks whose rows a rebuild would drop, up to about 100 ranges. Dropping them requires allow_shrink.")
            List<DroppedBlocks> wouldDrop,

            @Schema(
                    description =
                            "Blocks from start_block on that lie before the table's first, and so are not exported.")
            @Nullable
            SkippedBlocks skippedBlocks,

            @Schema(description = "Whether the table continues from its position, though start_block lies beyond it.")
            boolean startsEarlier,

            @Schema(description = "Warnings, such as an option that would be ignored.")
            List<String> notes,

            @Schema(description = "The error that would refuse or stop the table.") @Nullable
            ApiError error) {}

    public record SkippedBlocks(long startBlock, long endBlock) {}

    public record DroppedBlocks(
            long startBlock,
            long endBlock,

            @Schema(example = "the source begins at block 200")
            String cause) {}

    static DryRunReport of(DryRuns.Outlooks outlooks) {
        List<DryRuns.Result> results = outlooks.tables();
        return new DryRunReport(
                results.stream().allMatch(result -> result.refusal() == null),
                Wire.byTable(results, result -> result.table().table(), DryRunReport::table),
                outlooks.estimatedCalls());
    }

    private static TableDryRun table(DryRuns.Result result) {
        TablePlan plan = result.table();
        TransitionPlan outlook = result.outlook();
        ApiError error = result.refusal() == null ? null : Wire.error(Problem.of(result.refusal()));
        if (outlook == null) {
            return new TableDryRun(
                    plan.targetName(),
                    List.of(),
                    List.of(),
                    null,
                    null,
                    plan.endBlock(),
                    null,
                    null,
                    null,
                    List.of(),
                    null,
                    false,
                    List.of(),
                    error);
        }
        DryRun export = outlook.export();
        return new TableDryRun(
                plan.targetName(),
                export.ddl().statements(),
                export.ddl().stateStatements(),
                Wire.orNull(export.position()),
                Wire.orNull(export.firstBlock()),
                plan.endBlock(),
                Wire.orNull(export.sourceHead()),
                result.estimatedBytes(),
                Rebuild.of(outlook.rebuild().orElse(null)),
                outlook.losses().stream()
                        .map(loss -> new DroppedBlocks(
                                loss.blocks().first(), loss.blocks().last(), loss.cause()))
                        .toList(),
                export.ignoredStart()
                        .skipped()
                        .map(blocks -> new SkippedBlocks(blocks.first(), blocks.last()))
                        .orElse(null),
                export.ignoredStart().isAhead(),
                export.notes(),
                error);
    }
}
