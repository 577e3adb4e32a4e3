package dev.blockferry.control.catalog;

import static dev.blockferry.control.catalog.CatalogError.DATASET_NOT_FOUND;
import static dev.blockferry.control.catalog.CatalogError.MANIFEST_NOT_FOUND;

import dev.blockferry.control.connector.ConnectorFactory;
import dev.blockferry.control.connector.SourceDefinition;
import dev.blockferry.control.secret.Sealer;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.source.Contents;
import dev.blockferry.source.ReadGroup;
import dev.blockferry.source.Source;
import dev.blockferry.source.SourceConnector;
import dev.blockferry.source.SourceConnector.Origin;
import dev.blockferry.source.SourceTable;
import dev.blockferry.source.TableRef;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Service;
import tools.jackson.databind.JsonNode;

/** Finds registered datasets and opens them. {@link DatasetRegistry} changes them. */
@Service
public final class Datasets {
    private static final String LATEST = "latest";

    private final DatasetRepository repository;
    private final Versions versions;
    private final Pins pins;
    private final Sealer sealer;
    private final ConnectorFactory factory;
    private final Shared<Source> sources = new Shared<>(Source::close);

    Datasets(DatasetRepository repository, Versions versions, Pins pins, Sealer sealer, ConnectorFactory factory) {
        this.repository = repository;
        this.versions = versions;
        this.pins = pins;
        this.sealer = sealer;
        this.factory = factory;
    }

    /** Every version, ordered by dataset and then from the highest version down. */
    public List<Dataset> list() {
        return versions.all();
    }

    /** From the highest down; never empty. */
    public List<Dataset> versions(String namespace, String name) {
        List<Dataset> found = versions.of(namespace, name);
        if (found.isEmpty()) {
            throw DATASET_NOT_FOUND.because(
                    "There is no dataset %s/%s. GET /datasets lists them.".formatted(namespace, name));
        }
        return found;
    }

    /** @param revision a manifest hash, a version, or {@code latest} for the highest version */
    public Dataset find(String namespace, String name, String revision) {
        return versions(namespace, name).stream()
                .filter(dataset -> revision.equals(LATEST)
                        || revision.equals(dataset.version())
                        || revision.equalsIgnoreCase(dataset.manifestHash()))
                .findFirst()
                .orElseThrow(() -> notFound(namespace, name, revision));
    }

    /** Keeps the dataset from being deleted or moved until the caller's transaction ends. */
    public void hold(Dataset dataset) {
        if (repository
                .hold(dataset.namespace(), dataset.name(), dataset.manifestHash())
                .isEmpty()) {
            throw notFound(dataset.namespace(), dataset.name(), dataset.manifestHash());
        }
    }

    /** Asks the source for its tables, pins those seen for the first time, and returns all that are pinned, by name. */
    public List<TableRef> tables(Dataset dataset) {
        DatasetRow row = row(dataset);
        List<TableRef> pinned = pins.of(row.storedId());
        List<TableRef> unpinned = offered(connector(row), origin(row, dataset.version(), pinned)).stream()
                .filter(table -> pinned.stream().noneMatch(pin -> pin.name().equals(table.name())))
                .toList();
        pins.add(row.storedId(), unpinned);
        return unpinned.isEmpty() ? pinned : pins.of(row.storedId());
    }

    /** Asks the source what it holds now. Pins nothing. */
    public Contents contents(Dataset dataset) {
        DatasetRow row = row(dataset);
        SourceConnector connector = connector(row);
        List<TableRef> tables = offered(connector, origin(row, dataset.version(), pins.of(row.storedId())));
        return SourceDiscovery.contents(dataset.source().knownKind(), connector, tables);
    }

    /** The tables that have been seen so far, without asking the source. None if it has just been deleted. */
    public List<TableRef> pinnedTables(Dataset dataset) {
        return repository
                .withHash(dataset.namespace(), dataset.name(), dataset.manifestHash())
                .map(row -> pins.of(row.storedId()))
                .orElse(List.of());
    }

    /** The manifest that it was registered with. */
    public JsonNode manifest(Dataset dataset) {
        return Optional.ofNullable(row(dataset).manifest())
                .map(stored -> Manifest.parse(stored).json())
                .orElseThrow(() -> MANIFEST_NOT_FOUND.because("%s@%s was registered without a manifest."
                        .formatted(dataset.qualifiedName(), dataset.version())));
    }

    /** The one source that this process has for the dataset. Closing it gives up the caller's share. */
    public Source open(Dataset dataset) {
        DatasetRow row = row(dataset);
        List<TableRef> pinned = pins.of(row.storedId());
        SourceConnector connector = connector(row);
        Origin origin = origin(row, dataset.version(), pinned);
        // Not by id, which a failover of the control database can give to another dataset.
        return new SharedSource(sources.use(List.of(row.owner(), row.shown(), pinned), () -> connector.open(origin)));
    }

    /** A publisher named all tables at registration, so it need not be running. */
    private static List<TableRef> offered(SourceConnector connector, Origin origin) {
        return connector.publisher().isPresent() ? origin.known() : SourceDiscovery.tables(connector, origin);
    }

    private SourceConnector connector(DatasetRow row) {
        SourceDefinition source = source(row);
        return factory.source(new Latest<>(
                source,
                () -> repository
                        .withHash(row.namespace(), row.name(), row.manifestHash())
                        .map(this::source)
                        .filter(source::isSameSourceAs)));
    }

    private static Origin origin(DatasetRow row, String version, List<TableRef> pinned) {
        return new Origin(
                row.namespace() + "/" + row.name() + "@" + version,
                row.manifestHash(),
                Optional.ofNullable(row.manifest())
                        .map(stored -> Manifest.parse(stored).tables()),
                SourceDiscovery.optional(row.startBlock()),
                pinned);
    }

    private SourceDefinition source(DatasetRow row) {
        return StoredJson.unseal(sealer, row.owner(), row.sealed(), SourceDefinition.class);
    }

    private DatasetRow row(Dataset dataset) {
        return repository
                .withHash(dataset.namespace(), dataset.name(), dataset.manifestHash())
                .orElseThrow(() -> notFound(dataset.namespace(), dataset.name(), dataset.manifestHash()));
    }

    private static BlockferryException notFound(String namespace, String name, String revision) {
        return DATASET_NOT_FOUND.because(
                "There is no dataset %1$s/%2$s@%3$s. GET /datasets/%1$s/%2$s/versions lists its versions."
                        .formatted(namespace, name, revision));
    }

    private record SharedSource(Shared.Use<Source> use) implements Source {
        @Override
        public List<TableRef> tables() {
            return use.value().tables();
        }

        @Override
        public SourceTable open(TableRef table) {
            return use.value().open(table);
        }

        @Override
        public SourceTable open(TableRef table, ReadGroup group) {
            return use.value().open(table, group);
        }

        @Override
        public boolean sharesFetches() {
            return use.value().sharesFetches();
        }

        @Override
        public void close() {
            use.release().run();
        }
    }
}
