package dev.blockferry.api.catalog;

import dev.blockferry.control.catalog.Dataset;
import dev.blockferry.control.connector.SourceDefinition;
import dev.blockferry.source.Contents;
import dev.blockferry.source.TableRef;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shaped like the replies of Amp's admin API. Lists of versions are given from the highest down. */
public final class DatasetReplies {
    private static final String HASH = "429dc6fc6e9bb3098ddb7e58be857f5f8e00e6f049001cd9ffa7609bdb9597be";

    private DatasetReplies() {}

    @Schema(name = "Dataset")
    public record Details(
            @Schema(example = "acme") String namespace,
            @Schema(example = "eth_mainnet") String name,
            @Schema(example = "1.0.0") String version,

            @Schema(
                    description = "Amp's hash of the manifest, or else one of the name, version and kind.",
                    example = HASH)
            String manifestHash,

            SourceDefinition source,

            @Schema(description = "The manifest's first block.") @Nullable
            Long startBlock,

            @Schema(description = "The tables seen so far. Creating a job looks for new ones.")
            List<String> tables,

            @Schema(description = "The pinned revision folder of each table that has one.")
            Map<String, String> revisions,

            @Schema(description = "Only in the reply to a registration.") @Nullable
            DatasetContents contents) {
        static Details of(Dataset dataset, List<TableRef> tables, @Nullable DatasetContents contents) {
            Map<String, String> revisions = new LinkedHashMap<>();
            for (TableRef table : tables) {
                if (table.revision() != null) {
                    revisions.put(table.name(), table.revision());
                }
            }
            return new Details(
                    dataset.namespace(),
                    dataset.name(),
                    dataset.version(),
                    dataset.manifestHash(),
                    dataset.source(),
                    dataset.startBlock(),
                    tables.stream().map(TableRef::name).toList(),
                    revisions,
                    contents);
        }
    }

    public record DatasetContents(
            List<String> tables,

            @Schema(description = "Whether the location has no data file yet.")
            boolean empty,

            @Schema(description = "The files that no table reads, by reason. Hidden folders are not searched.")
            List<PassedOverFiles> passedOver,

            @Schema(description = "What would stop or delay the export of a table.")
            List<String> warnings) {
        static DatasetContents of(Contents contents) {
            return new DatasetContents(
                    contents.tables(),
                    contents.empty(),
                    contents.passedOver().stream()
                            .map(group -> new PassedOverFiles(group.reason(), group.count(), group.files()))
                            .toList(),
                    contents.warnings());
        }
    }

    public record PassedOverFiles(
            @Schema(example = "not named like a Parquet file")
            String reason,

            @Schema(example = "1") long count,

            @Schema(description = "The first 20, by their paths below the location.")
            List<String> files) {}

    public record DatasetList(List<DatasetSummary> datasets) {}

    public record DatasetSummary(
            @Schema(example = "acme") String namespace,
            @Schema(example = "eth_mainnet") String name,
            @Schema(description = "Highest first.") List<String> versions,
            @Schema(example = "1.0.0") String latestVersion,
            @Schema(description = "The latest version's.") SourceDefinition source,

            @Schema(description = "The latest version's tables that have been seen so far.")
            List<String> tables) {
        static DatasetSummary of(List<Dataset> versions, List<TableRef> tables) {
            Dataset latest = versions.getFirst();
            return new DatasetSummary(
                    latest.namespace(),
                    latest.name(),
                    versions.stream().map(Dataset::version).toList(),
                    latest.version(),
                    latest.source(),
                    tables.stream().map(TableRef::name).toList());
        }
    }

    public record DatasetVersionList(
            @Schema(example = "acme") String namespace,
            @Schema(example = "eth_mainnet") String name,
            @Schema(description = "Highest first.") List<DatasetVersion> versions,
            SpecialTags specialTags) {
        static DatasetVersionList of(List<Dataset> versions) {
            Dataset latest = versions.getFirst();
            return new DatasetVersionList(
                    latest.namespace(),
                    latest.name(),
                    versions.stream().map(DatasetVersion::of).toList(),
                    new SpecialTags(latest.version()));
        }
    }

    public record DatasetVersion(
            @Schema(example = "1.0.0") String version,
            @Schema(example = HASH) String manifestHash,
            Instant createdAt,
            Instant updatedAt) {
        static DatasetVersion of(Dataset dataset) {
            return new DatasetVersion(
                    dataset.version(), dataset.manifestHash(), dataset.createdAt(), dataset.updatedAt());
        }
    }

    public record SpecialTags(
            @Schema(description = "The highest version.", example = "1.0.0")
            String latest) {}
}
