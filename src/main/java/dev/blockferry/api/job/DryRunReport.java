package dev.blockferry.api.job;

import dev.blockferry.api.ApiError;
import dev.blockferry.engine.DryRun;
import dev.blockferry.job.DryRuns;
import dev.blockferry.job.TablePlan;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

record DryRunReport(
        @Schema(description = "Whether no table has an error.")
        boolean runnable,

        Map<String, TableDryRun> tables) {

    record TableDryRun(
            String targetName,

            @Schema(description = "What the destination would run first.")
            List<String> ddl,

            @Schema(description = "The recorded position that the export would continue from.") @Nullable
            Long position,

            @Schema(description = "The first block that it would read.") @Nullable
            Long firstBlock,

            @Nullable Long endBlock,
            @Nullable Long sourceHead,

            @Schema(description = "Decoded size of the rows that there are to export.") @Nullable
            Long estimatedBytes,

            @Schema(description = "What would refuse or stop the table.") @Nullable
            ApiError error) {}

    static DryRunReport of(List<DryRuns.Result> results) {
        return new DryRunReport(
                results.stream().allMatch(result -> result.refusal() == null),
                Wire.byTable(results, result -> result.table().table(), DryRunReport::table));
    }

    private static TableDryRun table(DryRuns.Result result) {
        TablePlan plan = result.table();
        DryRun outlook = result.outlook();
        ApiError error = Wire.error(result.refusal());
        if (outlook == null) {
            return new TableDryRun(plan.targetName(), List.of(), null, null, plan.endBlock(), null, null, error);
        }
        return new TableDryRun(
                plan.targetName(),
                outlook.ddl(),
                Wire.orNull(outlook.position()),
                Wire.orNull(outlook.firstBlock()),
                plan.endBlock(),
                Wire.orNull(outlook.sourceHead()),
                outlook.estimatedBytes(),
                error);
    }
}
