package dev.blockferry.control.job;

import dev.blockferry.source.derived.ColumnType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * @param revision a manifest hash, a version or {@code latest}
 * @param tables empty for all of them or, with contracts, for none
 */
public record ExportRequest(
        String datasetNamespace,
        String datasetName,
        String revision,
        String provider,
        List<String> tables,
        Map<String, Choice> choices,
        ExportOptions options,
        Map<String, ContractRequest> contracts) {

    ExportRequest at(String otherRevision) {
        return new ExportRequest(
                datasetNamespace, datasetName, otherRevision, provider, tables, choices, options, contracts);
    }

    /** @param columns empty for all of them */
    public record Choice(
            List<String> columns,
            @Nullable String targetName,
            @Nullable Long adoptThroughBlock,
            Map<String, List<String>> where,
            Map<String, ColumnType> types,
            @Nullable Long partitionBlocks,
            List<List<String>> indexes) {
        static final Choice NONE = new Choice(List.of(), null, null, Map.of(), Map.of(), null, List.of());
    }
}
