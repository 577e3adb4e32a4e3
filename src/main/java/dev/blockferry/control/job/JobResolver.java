package dev.blockferry.control.job;

import com.google.common.collect.Maps;
import dev.blockferry.control.catalog.CatalogError;
import dev.blockferry.control.catalog.Dataset;
import dev.blockferry.control.catalog.Datasets;
import dev.blockferry.control.catalog.Provider;
import dev.blockferry.control.catalog.Providers;
import dev.blockferry.engine.Columns;
import dev.blockferry.engine.ExportError;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.error.RequestError;
import dev.blockferry.source.Chain;
import dev.blockferry.source.Source;
import dev.blockferry.source.TableRef;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Resolves a request against the catalog and the source, and refuses what is already known not to work. */
@Component
class JobResolver {
    private final Datasets datasets;
    private final Providers providers;
    private final KnownChildren children;

    JobResolver(Datasets datasets, Providers providers, KnownChildren children) {
        this.children = children;
        this.datasets = datasets;
        this.providers = providers;
    }

    Descriptor plan(ExportRequest request) {
        return plan(request, null);
    }

    /** @param earlier the job that this one succeeds */
    Descriptor plan(ExportRequest request, @Nullable Descriptor earlier) {
        return plan(request, earlier, List.of());
    }

    /** A request that was planned before keeps the end blocks that it got then. */
    Descriptor planAgain(ExportRequest request, Descriptor before) {
        return plan(request.at(before.manifestHash()), before, before.tables());
    }

    /** @param settled the tables whose end blocks are not resolved again */
    private Descriptor plan(ExportRequest request, @Nullable Descriptor earlier, List<TablePlan> settled) {
        ExportOptions options = request.options();
        BlockBound end = options.endBlock();
        if (end != null && !end.fromHead()) {
            requireOrder(options.startBlock(), end.blocks());
        }
        requireSupported(request, providers.find(request.provider()));
        Dataset dataset = datasets.find(request.datasetNamespace(), request.datasetName(), request.revision());
        Map<String, TableRef> available = Maps.uniqueIndex(datasets.tables(dataset), TableRef::name);
        String label = "Dataset " + dataset.qualifiedName();
        if (available.isEmpty()) {
            throw CatalogError.TABLE_NOT_FOUND.because(
                    label + " has no tables yet. Check its location, or wait for its first files.");
        }
        boolean needsHeads = options.startBehindHead() != null || (end != null && end.fromHead());
        try (Source source = datasets.open(dataset);
                Listings listings = new Listings(source, available, needsHeads, options.confirmations())) {
            var contracts = new ContractResolver(
                    request.contracts(),
                    List.copyOf(available.keySet()),
                    table -> listings.of(table).stream()
                            .mapToLong(chain -> chain.blocks().first())
                            .findAny(),
                    contract -> children.has(dataset, contract));
            Descriptor outline = new Descriptor(
                    dataset.namespace(),
                    dataset.name(),
                    dataset.version(),
                    dataset.manifestHash(),
                    request.provider(),
                    List.of(),
                    options,
                    contracts.contracts(),
                    source.sharesFetches());
            List<String> names =
                    choose(request, available.keySet(), contracts.tables().keySet(), label);
            Function<String, TablePlan.@Nullable Event> events = contracts.tables()::get;
            RelativeStart start = options.startBehindHead() == null
                    ? null
                    : new RelativeStart(
                            outline,
                            names,
                            name -> listings.of(outline.sourceTable(name, events.apply(name))),
                            earlier);
            Map<String, TablePlan> before = Maps.uniqueIndex(settled, TablePlan::table);
            return outline.withTables(names.stream()
                    .map(name -> plan(
                            request,
                            outline,
                            name,
                            events.apply(name),
                            start == null ? null : start.of(name),
                            before.get(name),
                            listings))
                    .toList());
        }
    }

    static void requireOrder(@Nullable Long startBlock, @Nullable Long endBlock) {
        if (startBlock != null && endBlock != null && startBlock > endBlock) {
            throw JobError.ADBC_START_AFTER_END_BLOCK.because(
                    "start_block %d is past end_block %d. Both are inclusive; lower the first or raise the second."
                            .formatted(startBlock, endBlock));
        }
    }

    static void requireTables(List<String> wanted, List<String> known, String owner) {
        for (String name : wanted) {
            if (!known.contains(name)) {
                throw CatalogError.TABLE_NOT_FOUND.because(
                        "%s has no table %s. Its tables are: %s.".formatted(owner, name, String.join(", ", known)));
            }
        }
    }

    private static void requireSupported(ExportRequest request, Provider provider) {
        request.choices().forEach((table, choice) -> {
            if (!provider.takesTableDesign()
                    && (choice.partitionBlocks() != null || !choice.indexes().isEmpty())) {
                String message = choice.partitionBlocks() != null
                        ? "table_options.%s.partition_blocks applies only to PostgreSQL, not to provider %s."
                        : "table_options.%s.indexes applies only to PostgreSQL, not to provider %s.";
                throw RequestError.INVALID_BODY.because(message.formatted(table, request.provider()));
            }
        });
    }

    private static List<String> choose(
            ExportRequest request, Set<String> sourceTables, Set<String> eventTables, String dataset) {
        List<String> names = Stream.concat(sourceTables.stream(), eventTables.stream())
                .sorted()
                .toList();
        requireTables(request.tables(), names, dataset);
        boolean all = request.tables().isEmpty() && eventTables.isEmpty();
        List<String> chosen = names.stream()
                .filter(name ->
                        all || eventTables.contains(name) || request.tables().contains(name))
                .toList();
        for (String name : request.choices().keySet()) {
            if (!chosen.contains(name)) {
                throw RequestError.INVALID_BODY.because("table_options names %s, but the job's tables are: %s."
                        .formatted(name, String.join(", ", chosen)));
            }
        }
        return chosen;
    }

    private static TablePlan plan(
            ExportRequest request,
            Descriptor export,
            String name,
            TablePlan.@Nullable Event event,
            @Nullable Long relativeStart,
            @Nullable TablePlan settled,
            Listings listings) {
        ExportRequest.Choice choice = request.choices().getOrDefault(name, ExportRequest.Choice.NONE);
        ExportOptions options = request.options();
        BlockBound end = options.endBlock();
        Long startBlock = relativeStart != null ? relativeStart : options.startBlock();
        boolean bounded = startBlock != null || end != null;
        TableRef table = listings.table(export.sourceTable(name, event));
        boolean checked = bounded
                || options.confirmations().finality() != null
                || options.retention().isLimited()
                || event != null
                || !choice.columns().isEmpty()
                || !choice.where().isEmpty()
                || !choice.types().isEmpty()
                || !choice.indexes().isEmpty();
        Chain chain = checked ? listings.of(table.name()).orElse(null) : null;
        if (chain != null && bounded && chain.networks().size() > 1) {
            throw new BlockferryException(
                    ExportError.ADBC_BLOCK_BOUNDS_MULTI_NETWORK,
                    "Table %s spans the networks %s, whose block numbers cannot be compared. Leave out start_block and end_block."
                            .formatted(table.name(), String.join(", ", chain.networks())));
        }
        Long endBlock = settled != null ? settled.endBlock() : EndBlocks.resolve(end, table, chain);
        requireOrder(startBlock, endBlock);
        TablePlan plan = new TablePlan(
                name,
                table.revision(),
                Objects.requireNonNullElse(choice.targetName(), name),
                choice.columns(),
                endBlock,
                choice.adoptThroughBlock(),
                choice.where(),
                choice.types(),
                event,
                choice.partitionBlocks(),
                choice.indexes(),
                relativeStart);
        if (chain != null) {
            Schema schema = export.derivation(plan).schema(chain);
            requireColumns(name, choice.columns(), schema);
            Columns.requireIndexed("Table " + name, plan.design(), Columns.select(schema, choice.columns()));
            // An event table has a column for the time even if its logs have none to give it.
            options.retention().requireApplicable("Table " + table.name(), chain.networks(), chain.schema(), List.of());
            options.retention().requireApplicable("Table " + name, chain.networks(), schema, choice.columns());
        }
        return plan;
    }

    private static void requireColumns(String table, List<String> columns, Schema schema) {
        List<String> known = schema.getFields().stream().map(Field::getName).toList();
        for (String column : columns) {
            if (!known.contains(column)) {
                throw new BlockferryException(
                        ExportError.COLUMN_NOT_FOUND,
                        "Table %s has no column %s. Its columns are: %s."
                                .formatted(table, column, String.join(", ", known)));
            }
        }
    }
}
