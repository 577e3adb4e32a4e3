package dev.blockferry.api.catalog;

import dev.blockferry.api.ApiError;
import dev.blockferry.api.catalog.DatasetReplies.DatasetContents;
import dev.blockferry.control.catalog.DatasetRegistry;
import dev.blockferry.control.catalog.TablePreview;
import dev.blockferry.error.Fault;
import dev.blockferry.rows.BlockRange;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record DatasetPreview(
        @Schema(description = "The kind of source that it would be registered as.", example = "amp")
        String kind,

        DatasetContents contents,
        List<PreviewedTable> tables) {

    public record PreviewedTable(
            @Schema(example = "logs") String name,
            @Nullable Long firstBlock,
            @Nullable Long lastBlock,

            @Schema(description = "Empty if the table has no block yet, or cannot be read.")
            List<PreviewedColumn> columns,

            @Schema(description = "Why it cannot be read, or what hides its later blocks.") @Nullable
            ApiError error) {}

    public record PreviewedColumn(
            @Schema(example = "_block_num") String name,

            @Schema(description = "The source's type, not the destination's.", example = "uint64")
            String type) {}

    static DatasetPreview of(DatasetRegistry.Preview preview) {
        return new DatasetPreview(
                preview.kind(),
                DatasetContents.of(preview.contents()),
                preview.tables().stream().map(DatasetPreview::table).toList());
    }

    private static PreviewedTable table(TablePreview table) {
        BlockRange blocks = table.blocks();
        Fault fault = table.fault();
        return new PreviewedTable(
                table.name(),
                blocks == null ? null : blocks.first(),
                blocks == null ? null : blocks.last(),
                table.columns().stream()
                        .map(column -> new PreviewedColumn(column.name(), column.type()))
                        .toList(),
                fault == null ? null : ApiError.of(fault));
    }
}
