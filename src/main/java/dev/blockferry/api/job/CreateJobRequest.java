package dev.blockferry.api.job;

import com.google.common.collect.Maps;
import dev.blockferry.control.job.BlockBound;
import dev.blockferry.control.job.ExportOptions;
import dev.blockferry.control.job.ExportRequest;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.engine.Confirmations;
import dev.blockferry.engine.ExportSpec;
import dev.blockferry.engine.transition.Transition.OnVersionChange;
import dev.blockferry.error.RequestError;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

@Schema(description = "An export of some tables of one dataset through one provider.")
public record CreateJobRequest(
        @Schema(allowableValues = KIND, example = KIND) @Pattern(regexp = KIND, message = "must be " + KIND) @Nullable
        String kind,

        @Schema(example = "acme") String datasetNamespace,
        @Schema(example = "eth_mainnet") String datasetName,

        @Schema(description = "The dataset version by its hash. Give this or version.") @Nullable
        String manifestHash,

        @Schema(description = "The dataset version, or latest.", example = "1.0.0") @Nullable
        String version,

        @Schema(example = "warehouse") String provider,

        @Schema(
                description =
                        "All of the dataset's tables if absent or empty, but none of them if there are contracts.",
                example = "[\"blocks\"]")
        @Nullable
        List<@NotNull String> tables,

        @Schema(description = "Options by source table.") @Nullable
        Map<String, @NotNull @Valid TableOptions> tableOptions,

        @Schema(implementation = Object.class, example = "24000050", description = """
                The first block: a number, or one of the strings "123", "latest" and "-1000" (that far behind the head \
                when the job is created). Ignored for a table that already has a position.""") @Nullable
        StartBlock startBlock,

        @Schema(type = "string", implementation = String.class, example = "24000099", description = """
                The last block, inclusive: a number, or one of the strings "123", "latest" and "-100" (that far \
                behind each table's head when the job is created). If absent, the job follows the source for ever.""") @Nullable
        BlockBound endBlock,

        @Schema(description = "What happens to the rows of replaced blocks. Default: replace.") @Nullable
        ReorgPolicy reorgPolicy,

        @Schema(description = """
                Under append, how often the position is saved while blocks have no rows. Default: 10, or the commit \
                interval if that is longer.""") @Min(0) @Max(MAX_SECS) @Nullable
        Long stateHeartbeatSecs,

        @Schema(implementation = Object.class, description = """
                How many blocks to stay behind the source's head: a number or, for a node, one of the strings "safe" \
                and "finalized". Default: 0.""") @Nullable
        Confirmations confirmations,

        @Schema(
                description =
                        "The least time between two commits of a table that has caught up. Default: the destination's.")
        @Min(0)
        @Max(MAX_SECS)
        @Nullable
        Long commitIntervalSecs,

        @Schema(description = "A deeper reorg stops the table. Default: 10000.") @Min(0) @Max(MAX_REORG_DEPTH) @Nullable
        Long maxReorgDepth,

        @Schema(description = """
                How many microbatches of a table's backfill may load at once. Default: 0, which begins with 2 and, on \
                PostgreSQL, adds more while they raise the throughput.""") @Min(0) @Max(16) @Nullable
        Integer maxStreams,

        @Schema(description = "A throttle on each table. Default: 0, which is none.") @Min(0) @Nullable
        Long maxRowsPerSecond,

        @Schema(description = """
                For a table filled from another version of the dataset: refuse (default), continue with columns \
                added or widened, or rebuild beside it and switch over.""") @Nullable OnVersionChange onVersionChange,

        @Schema(description = """
    Lets a rebuild switch to a table that lacks blocks which the old one has rows of. The dry run lists them. \
    Default: false.""") @Nullable Boolean allowShrink,

        @Schema(description = "Contracts whose events are decoded into tables, by a name of your choice.") @Nullable
        Map<String, @NotNull @Valid ContractOptions> contracts,

        @Schema(description = "How binary columns are exported: as bytes (default), or as lower-case 0x text.")
        @Nullable
        BinaryAs binaryAs,

        @Schema(description = """
                Verifies the tables that have caught up this often. Each verify reads all of them again, which costs \
                calls at a node and credits on Snowflake. Default: never.""") @Min(1) @Max(MAX_SECS) @Nullable
        Long verifyEverySecs,

        @Schema(description = "Keeps this many of the newest blocks, and removes older rows. Default: all.")
        @Min(1)
        @Max(MAX_BLOCK)
        @Nullable
        Long retainBlocks,

        @Schema(description = "Keeps the blocks of this many days, and removes older rows. Default: all.")
        @Min(1)
        @Max(MAX_DAYS)
        @Nullable
        Long retainDays) {

    static final String KIND = "adbc";
    /** Leaves room to add two block numbers. */
    static final long MAX_BLOCK = 999_999_999_999_999_999L;

    private static final long MAX_SECS = 365L * 24 * 3600;
    private static final long MAX_DAYS = 36_500;
    private static final long MAX_REORG_DEPTH = 1_000_000;

    ExportRequest toExport() {
        String revision = manifestHash == null ? version : manifestHash;
        if (revision == null || (manifestHash != null && version != null)) {
            throw RequestError.INVALID_BODY.because("Give either manifest_hash or version, which may be \"latest\".");
        }
        if (Boolean.TRUE.equals(allowShrink) && onVersionChange != OnVersionChange.REBUILD) {
            throw RequestError.INVALID_BODY.because("allow_shrink applies only with on_version_change set to rebuild.");
        }
        Map<String, ExportRequest.Choice> choices = new HashMap<>();
        if (tableOptions != null) {
            tableOptions.forEach((table, options) -> choices.put(table, options.toChoice(table)));
        }
        BlockBound start = startBlock == null ? null : startBlock.bound();
        return new ExportRequest(
                datasetNamespace,
                datasetName,
                revision,
                provider,
                Objects.requireNonNullElse(tables, List.of()),
                choices,
                new ExportOptions(
                        start == null || start.fromHead() ? null : start.blocks(),
                        endBlock,
                        Objects.requireNonNullElse(reorgPolicy, ReorgPolicy.REPLACE),
                        Objects.requireNonNullElse(confirmations, Confirmations.NONE),
                        Objects.requireNonNullElse(maxReorgDepth, 10_000L),
                        stateHeartbeatSecs,
                        commitIntervalSecs,
                        Objects.requireNonNullElse(maxStreams, ExportSpec.Pace.AUTOMATIC),
                        Objects.requireNonNullElse(maxRowsPerSecond, 0L),
                        Objects.requireNonNullElse(onVersionChange, OnVersionChange.REFUSE),
                        Boolean.TRUE.equals(allowShrink),
                        binaryAs == BinaryAs.HEX,
                        verifyEverySecs,
                        retainBlocks,
                        retainDays,
                        start != null && start.fromHead() ? start.blocks() : null),
                contracts == null
                        ? Map.of()
                        : Map.copyOf(Maps.transformEntries(contracts, (name, contract) -> contract.toRequest(name))));
    }
}
