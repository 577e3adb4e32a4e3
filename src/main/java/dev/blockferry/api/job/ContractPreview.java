package dev.blockferry.api.job;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record ContractPreview(
        @Schema(description = "Every event of the ABIs, chosen or not.")
        List<EventPreview> events) {

    public record EventPreview(
            @Schema(example = "usdc") String contract,
            @Schema(example = "Transfer") String name,

            @Schema(description = "With its parameters' names. A contract's events may name it so.")
            String declaration,

            boolean anonymous,

            @Schema(description = "Whether the contract, as given, would export it.")
            boolean chosen,

            @Schema(example = "usdc_transfer") String table,
            List<EventColumn> columns) {}

    public record EventColumn(
            @Schema(example = "value") String name,

            @Schema(description = "Absent for the columns that every event table has.", example = "uint256") @Nullable
            String abiType) {}
}
