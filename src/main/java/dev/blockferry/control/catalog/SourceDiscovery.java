package dev.blockferry.control.catalog;

import static dev.blockferry.control.catalog.CatalogError.INVALID_MANIFEST;
import static dev.blockferry.control.catalog.CatalogError.TABLE_NOT_FOUND;
import static dev.blockferry.control.connector.ConnectorFactory.validated;
import static dev.blockferry.error.RequestError.INVALID_BODY;

import dev.blockferry.control.connector.ConnectorFactory;
import dev.blockferry.control.connector.SourceDefinition;
import dev.blockferry.control.connector.SourceKind;
import dev.blockferry.source.Contents;
import dev.blockferry.source.PublishedDataset;
import dev.blockferry.source.Source;
import dev.blockferry.source.SourceConnector;
import dev.blockferry.source.SourceConnector.Origin;
import dev.blockferry.source.TableRef;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What a dataset's definition and its source say at registration.
 *
 * @param tables each with the revision that the source, or its publisher, proposes
 * @param named the revisions that the request names, by table
 */
record SourceDiscovery(
        SourceDefinition source,
        SourceConnector connector,
        Origin origin,
        List<TableRef> tables,
        Map<String, String> named) {

    /** @param kindSoFar for a source that names no kind and has no file to show it */
    static SourceDiscovery of(DatasetDefinition definition, Optional<SourceKind> kindSoFar, ConnectorFactory factory) {
        Optional<Manifest> manifest = Optional.ofNullable(definition.manifest()).map(Manifest::new);
        Map<String, String> named = Objects.requireNonNullElse(definition.revisions(), Map.of());
        SourceKind kind = Optional.ofNullable(definition.source().kind())
                .orElseGet(
                        () -> factory.detect(definition.source(), manifest.isPresent() || !named.isEmpty(), kindSoFar));
        SourceDefinition source = factory.check(definition.source(), kind);
        SourceConnector connector = factory.source(() -> source);
        if (!named.isEmpty() && connector.revisions().isEmpty()) {
            throw INVALID_BODY.because("revisions does not apply to a source of kind %s.".formatted(kind.label()));
        }
        String hash =
                manifest.map(Manifest::hash).orElseGet(() -> Names.hash(definition.reference(), List.of(kind.label())));
        PublishedDataset known = connector
                .publisher()
                .map(publisher -> validated(() -> publisher.apply(definition.reference())))
                .orElseGet(() -> new PublishedDataset(
                        hash, optional(manifest.map(Manifest::startBlock).orElse(null)), List.of()));
        if (manifest.isPresent() && !hash.equals(known.manifestHash())) {
            throw INVALID_MANIFEST.because("manifest has the hash %s, but Amp has %s for this version. Leave it out."
                    .formatted(hash, known.manifestHash()));
        }
        var origin = new Origin(
                definition.reference(),
                known.manifestHash(),
                manifest.map(Manifest::tables),
                known.startBlock(),
                known.tables());
        var found = new SourceDiscovery(source, connector, origin, tables(connector, origin), named);
        named.forEach(found::requireExists);
        return found;
    }

    /** Asks the source itself, which also shows that it can be reached. */
    static List<TableRef> tables(SourceConnector connector, Origin origin) {
        try (Source source = validated(() -> connector.open(origin))) {
            return connector.offered(source.tables(), origin);
        }
    }

    /** Throws if the location has files but no table. */
    static Contents contents(SourceKind kind, SourceConnector connector, List<TableRef> tables) {
        Contents found = connector.contents(tables.stream().map(TableRef::name).toList());
        return found.empty()
                ? found.withWarning("The location is empty: it has no data file yet. Its files will be read as kind "
                        + kind.label() + ".")
                : found;
    }

    static OptionalLong optional(@Nullable Long block) {
        return block == null ? OptionalLong.empty() : OptionalLong.of(block);
    }

    String manifestHash() {
        return origin.manifestHash();
    }

    @Nullable
    Long startBlock() {
        return origin.startBlock().stream().boxed().findFirst().orElse(null);
    }

    /** A named revision comes first, then one that is already pinned, then the proposed one. */
    List<TableRef> tablesKeeping(List<TableRef> pinned) {
        return tables.stream()
                .map(table -> named.containsKey(table.name())
                        ? new TableRef(table.name(), named.get(table.name()))
                        : pinned.stream()
                                .filter(pin -> pin.name().equals(table.name()))
                                .findFirst()
                                .orElse(table))
                .toList();
    }

    void requirePresent(List<TableRef> pinned) {
        connector
                .revisions()
                .ifPresent(revisions -> tablesKeeping(pinned)
                        .forEach(table -> revisions.requirePresent(table, tables.contains(table))));
    }

    private void requireExists(String table, String revision) {
        List<String> names = tables.stream().map(TableRef::name).toList();
        if (!names.contains(table)) {
            throw TABLE_NOT_FOUND.because(
                    "revisions names the table %s, but the dataset has %s.".formatted(table, names));
        }
        List<String> revisions = connector.revisions().orElseThrow().of(table);
        if (!revisions.contains(revision)) {
            throw INVALID_BODY.because(
                    "revisions.%s must be one of the table's revision folders: %s.".formatted(table, revisions));
        }
    }
}
