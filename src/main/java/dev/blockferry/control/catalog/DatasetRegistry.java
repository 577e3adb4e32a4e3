package dev.blockferry.control.catalog;

import static dev.blockferry.control.catalog.CatalogError.DATASET_IN_USE;
import static dev.blockferry.control.catalog.CatalogError.DATASET_VERSION_EXISTS;
import static dev.blockferry.error.RequestError.INVALID_BODY;

import dev.blockferry.control.connector.ConnectorFactory;
import dev.blockferry.control.connector.SourceDefinition;
import dev.blockferry.control.connector.SourceKind;
import dev.blockferry.control.secret.Sealer;
import dev.blockferry.source.Contents;
import dev.blockferry.source.Source;
import dev.blockferry.source.TableRef;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Registers and deletes datasets. Neither touches a source's files or a destination's tables. */
@Service
public final class DatasetRegistry {
    private final DatasetRepository repository;
    private final Datasets datasets;
    private final Versions versions;
    private final Pins pins;
    private final Sealer sealer;
    private final ConnectorFactory factory;
    private final TransactionTemplate transaction;

    DatasetRegistry(
            DatasetRepository repository,
            Datasets datasets,
            Versions versions,
            Pins pins,
            Sealer sealer,
            ConnectorFactory factory,
            TransactionTemplate transaction) {
        this.repository = repository;
        this.datasets = datasets;
        this.versions = versions;
        this.pins = pins;
        this.sealer = sealer;
        this.factory = factory;
        this.transaction = transaction;
    }

    public record Registration(Dataset dataset, Contents contents) {}

    /** Registering a version again moves its source or names other revisions. Its hash cannot change. */
    public Registration register(DatasetDefinition definition, ActiveJobs jobs) {
        // The source may be slow, so it is asked before the transaction begins.
        Examined examined = examine(definition);
        SourceDiscovery found = examined.found();
        Dataset dataset = Objects.requireNonNull(transaction.execute(_ -> {
            repository.lockName(definition.qualifiedName());
            requireSameHash(definition, found.manifestHash());
            store(definition, found, jobs);
            return datasets.find(definition.namespace(), definition.name(), definition.version());
        }));
        return new Registration(dataset, examined.contents());
    }

    public record Preview(String kind, Contents contents, List<TablePreview> tables) {}

    /** Refuses what registering would refuse, unless for a job that uses the dataset, and stores nothing. */
    public Preview preview(DatasetDefinition definition) {
        Examined examined = examine(definition);
        SourceDiscovery found = examined.found();
        requireSameHash(definition, found.manifestHash());
        try (Source source = found.connector().open(found.origin())) {
            return new Preview(
                    found.source().knownKind().label(),
                    examined.contents(),
                    TablePreview.of(source, examined.tables()));
        }
    }

    public void delete(String namespace, String name, ActiveJobs jobs) {
        remove(jobs, namespace, name, () -> datasets.versions(namespace, name));
    }

    public void deleteVersion(String namespace, String name, String revision, ActiveJobs jobs) {
        remove(jobs, namespace, name, () -> List.of(datasets.find(namespace, name, revision)));
    }

    /** @param tables each with the revision that would be pinned */
    private record Examined(SourceDiscovery found, Contents contents, List<TableRef> tables) {}

    private Examined examine(DatasetDefinition definition) {
        Names.requireNamespace(definition.namespace());
        Names.requireName(definition.name());
        if (!SemanticVersion.isValid(definition.version())) {
            throw INVALID_BODY.because("version must be a semantic version, such as 1.0.0.");
        }
        SourceDiscovery found = SourceDiscovery.of(definition, kindSoFar(definition), factory);
        Contents contents = SourceDiscovery.contents(found.source().knownKind(), found.connector(), found.tables());
        List<TableRef> pinned = repository
                .withHash(definition.namespace(), definition.name(), found.manifestHash())
                .map(old -> pins.of(old.storedId()))
                .orElse(List.of());
        found.requirePresent(pinned);
        return new Examined(found, contents, found.tablesKeeping(pinned));
    }

    private Optional<SourceKind> kindSoFar(DatasetDefinition definition) {
        return versions.of(definition.namespace(), definition.name()).stream()
                .filter(known -> known.version().equals(definition.version()))
                .map(known -> known.source().knownKind())
                .findFirst();
    }

    private void requireSameHash(DatasetDefinition definition, String hash) {
        for (Dataset known : versions.of(definition.namespace(), definition.name())) {
            if (known.version().equals(definition.version())
                    && !known.manifestHash().equals(hash)) {
                throw DATASET_VERSION_EXISTS.because(
                        "%s exists with another manifest or kind of source (hash %s). Register a new version, or delete that one first."
                                .formatted(definition.reference(), known.manifestHash()));
            }
        }
    }

    private void store(DatasetDefinition definition, SourceDiscovery found, ActiveJobs jobs) {
        String namespace = definition.namespace();
        String name = definition.name();
        Optional<DatasetRow> old = repository.lock(namespace, name, found.manifestHash());
        List<TableRef> pinned = old.map(row -> pins.of(row.storedId())).orElse(List.of());
        List<TableRef> tables = found.tablesKeeping(pinned);
        if (old.isPresent() && (moves(old.get(), found.source()) || !tables.containsAll(pinned))) {
            requireIdle(jobs, old.get(), "change its source or revisions");
        }
        Instant now = Instant.now();
        DatasetRow row = repository.save(new DatasetRow(
                old.map(DatasetRow::id).orElse(null),
                namespace,
                name,
                found.manifestHash(),
                Optional.ofNullable(definition.manifest())
                        .map(StoredJson::write)
                        .or(() -> old.map(DatasetRow::manifest))
                        .orElse(null),
                found.startBlock(),
                StoredJson.write(found.source().withoutSecrets()),
                sealer.seal(DatasetRow.owner(namespace, name, found.manifestHash()), StoredJson.write(found.source())),
                old.map(DatasetRow::createdAt).orElse(now),
                now));
        versions.add(row.storedId(), definition.version());
        pins.replace(row.storedId(), tables);
    }

    private static boolean moves(DatasetRow old, SourceDefinition source) {
        return !StoredJson.read(old.shown(), SourceDefinition.class).isSameSourceAs(source);
    }

    private void remove(ActiveJobs jobs, String namespace, String name, Supplier<List<Dataset>> chosen) {
        transaction.executeWithoutResult(_ -> {
            repository.lockName(namespace + "/" + name);
            for (Dataset dataset : chosen.get()) {
                String hash = dataset.manifestHash();
                DatasetRow row = repository.lock(namespace, name, hash).orElseThrow();
                versions.remove(row.storedId(), dataset.version());
                if (versions.of(namespace, name).stream()
                        .noneMatch(other -> other.manifestHash().equals(hash))) {
                    requireIdle(jobs, row, "be deleted");
                    repository.remove(row.storedId());
                }
            }
        });
    }

    private static void requireIdle(ActiveJobs jobs, DatasetRow row, String change) {
        List<Long> ids = jobs.ofDataset(row.namespace(), row.name(), row.manifestHash());
        if (!ids.isEmpty()) {
            throw DATASET_IN_USE.because("Dataset %s/%s cannot %s while the jobs %s use it. Stop them first."
                    .formatted(row.namespace(), row.name(), change, ids));
        }
    }
}
