package dev.blockferry.control.job;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.blockferry.destination.Destination;
import dev.blockferry.destination.Membership;
import dev.blockferry.engine.Engine;
import dev.blockferry.engine.ExportSpec;
import dev.blockferry.engine.Retention;
import dev.blockferry.engine.Supervisor;
import dev.blockferry.engine.TableIdentity;
import dev.blockferry.engine.transition.ManagedExport;
import dev.blockferry.engine.transition.Transition;
import dev.blockferry.source.derived.Contract;
import dev.blockferry.source.derived.Derivation;
import dev.blockferry.source.derived.Shaping;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An export, with its dataset version and tables pinned. An operation carries the descriptor of its export.
 *
 * @param sharesFetches as its source said when the job was created
 */
public record Descriptor(
        String datasetNamespace,
        String datasetName,
        @Nullable String version,
        String manifestHash,
        String provider,
        List<TablePlan> tables,
        ExportOptions options,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Contract> contracts,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean sharesFetches) {
    public Descriptor {
        contracts = Objects.requireNonNullElse(contracts, Map.of());
    }

    Descriptor withTables(List<TablePlan> planned) {
        return new Descriptor(
                datasetNamespace,
                datasetName,
                version,
                manifestHash,
                provider,
                planned,
                options,
                contracts,
                sharesFetches);
    }

    public @Nullable Long startBlock(TablePlan table) {
        return table.startBlock() != null ? table.startBlock() : options.startBlock();
    }

    public String dataset() {
        return datasetNamespace + "/" + datasetName;
    }

    public List<String> tableNames() {
        return tables.stream().map(TablePlan::table).toList();
    }

    Derivation derivation(TablePlan table) {
        TablePlan.Event event = table.event();
        return new Derivation(
                event == null
                        ? null
                        : new Derivation.Event(requireNonNull(contracts.get(event.contract())), event.declaration()),
                new Shaping(table.where(), table.types(), options.binaryAsHex()));
    }

    String sourceTable(TablePlan table) {
        return sourceTable(table.table(), table.event());
    }

    String sourceTable(String table, TablePlan.@Nullable Event event) {
        return event == null
                ? table
                : requireNonNull(contracts.get(event.contract())).sourceTable();
    }

    public SharedReads sharedReads() {
        return new SharedReads(this);
    }

    /** The earliest job format that can hold it, so that older workers leave only the jobs that they must. */
    int format() {
        if (options.startBehindHead() != null
                || !options.retention().equals(Retention.FOREVER)
                || tables.stream()
                        .anyMatch(table -> table.partitionBlocks() != null
                                || !table.indexes().isEmpty())) {
            return JsonColumns.FORMAT;
        }
        if (options.verifyEverySecs() != null) {
            return JsonColumns.FORMAT_OF_EXPORTS;
        }
        return sharesFetches || options.confirmations().finality() != null
                ? JsonColumns.FORMAT_OF_NODES
                : JsonColumns.FORMAT_OF_FILES;
    }

    /** @param leastHeartbeat the default heartbeat, unless commits are further apart than that */
    public ManagedExport export(
            Engine engine,
            @Nullable String exportName,
            TablePlan table,
            Connectors.Pair ends,
            Duration leastHeartbeat,
            Supervisor supervisor) {
        return new ManagedExport(
                engine,
                spec(exportName, table, ends.destination().traits(), leastHeartbeat, ends.versionNames()),
                ends.from(),
                ends.destination(),
                ends.target(),
                new Transition(options.onVersionChange(), optional(table.adoptThroughBlock()), options.allowShrink()),
                supervisor);
    }

    ExportSpec spec(
            @Nullable String exportName,
            TablePlan table,
            Destination.Traits traits,
            Duration leastHeartbeat,
            UnaryOperator<String> versionNames) {
        Duration commitInterval = seconds(options.commitIntervalSecs(), traits.commitInterval());
        Duration heartbeat =
                seconds(options.stateHeartbeatSecs(), Collections.max(List.of(leastHeartbeat, commitInterval)));
        // Tables that share a read wait for each other between microbatches, where a second stream would hold a
        // connection.
        int streams = sharedReads().includes(table) ? 1 : options.maxStreams();
        return new ExportSpec(
                TableIdentity.derived(manifestHash, derivation(table).definition()),
                table.columns(),
                targetNames(),
                new Membership.Member(exportName),
                options.reorgPolicy(),
                new ExportSpec.Bounds(
                        optional(startBlock(table)),
                        optional(table.endBlock()),
                        options.confirmations(),
                        options.maxReorgDepth(),
                        table.startBlock() != null,
                        OptionalLong.empty()),
                new ExportSpec.Pace(heartbeat, commitInterval, streams, options.maxRowsPerSecond()),
                table.design(),
                options.retention(),
                versionNames);
    }

    boolean isSameExportAs(Descriptor other) {
        return dataset().equals(other.dataset())
                && manifestHash.equals(other.manifestHash)
                && provider.equals(other.provider)
                && tableNames().equals(other.tableNames())
                && targetNames().equals(other.targetNames());
    }

    List<String> targetNames() {
        return tables.stream().map(TablePlan::targetName).sorted().toList();
    }

    private static Duration seconds(@Nullable Long seconds, Duration otherwise) {
        return seconds == null ? otherwise : Duration.ofSeconds(seconds);
    }

    static OptionalLong optional(@Nullable Long block) {
        return block == null ? OptionalLong.empty() : OptionalLong.of(block);
    }
}
