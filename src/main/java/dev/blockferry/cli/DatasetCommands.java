package dev.blockferry.cli;

import dev.blockferry.api.catalog.DatasetPreview;
import dev.blockferry.api.catalog.DatasetPreview.PreviewedTable;
import dev.blockferry.api.catalog.DatasetReplies.DatasetContents;
import dev.blockferry.api.catalog.DatasetReplies.Details;
import dev.blockferry.api.catalog.DatasetReplies.PassedOverFiles;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "dataset", aliases = "datasets", description = "Register and inspect sources.")
final class DatasetCommands {
    private final RootCommand session;

    DatasetCommands(RootCommand session) {
        this.session = session;
    }

    static List<String> registered(Details dataset, JsonNode source) {
        List<String> lines = new ArrayList<>(List.of(
                "Registered " + dataset.namespace() + "/" + dataset.name() + "@" + dataset.version() + ".",
                "kind: " + Text.of(source.path("kind")),
                "manifest_hash: " + dataset.manifestHash()));
        if (dataset.contents() != null) {
            lines.addAll(describe(dataset.contents()));
        }
        return lines;
    }

    static List<String> previewed(DatasetPreview preview) {
        List<String> lines = new ArrayList<>(List.of("Nothing was registered.", "kind: " + preview.kind()));
        lines.addAll(describe(preview.contents()));
        for (PreviewedTable table : preview.tables()) {
            String blocks = table.firstBlock() == null
                    ? "no blocks seen"
                    : "blocks " + table.firstBlock() + " to " + table.lastBlock();
            lines.addAll(List.of("", table.name() + ": " + blocks));
            table.columns().forEach(column -> lines.add("  " + column.name() + " " + column.type()));
            if (table.error() != null) {
                lines.add("  " + table.error().errorCode() + ": "
                        + Text.message(table.error().errorMessage()));
            }
        }
        return lines;
    }

    private static List<String> describe(DatasetContents contents) {
        List<String> lines = new ArrayList<>(List.of("tables: " + Text.of(contents.tables())));
        for (PassedOverFiles group : contents.passedOver()) {
            long more = group.count() - group.files().size();
            lines.add("skipped (" + group.reason() + "): " + Text.of(group.files())
                    + (more > 0 ? " and " + more + " more" : ""));
        }
        contents.warnings().forEach(warning -> lines.add("warning: " + Text.message(warning)));
        return lines;
    }

    @Command(aliases = "ls", description = "List the datasets.")
    void list() {
        var reply = session.send(Endpoint.LIST_DATASETS.of());
        session.print(reply, _ -> {
            var table = new Table("DATASET", "LATEST", "VERSIONS", "KIND", "LOCATION", "TABLES");
            for (JsonNode dataset : reply.json().path("datasets")) {
                JsonNode source = dataset.path("source");
                table.add(
                        Text.of(dataset.path("namespace")) + "/" + Text.of(dataset.path("name")),
                        dataset.path("latest_version"),
                        dataset.path("versions"),
                        source.path("kind"),
                        source.path(source.has("location") ? "location" : "url"),
                        dataset.path("tables"));
            }
            return table.linesOr(
                    "No datasets. Add one: blockferry dataset register NAMESPACE/NAME@1.0.0 --location FOLDER, or --url URL");
        });
    }

    @Command(description = "List the kinds of source, with their settings in an export file.")
    void kinds() {
        session.show(Endpoint.LIST_CONNECTORS.of(), reply -> KindsView.lines(reply.sources()));
    }

    @Command(aliases = "get", description = "Show a version's manifest hash, source and tables.")
    void inspect(@Parameters(paramLabel = DatasetReference.LABEL) String reference) {
        session.inspect(DatasetReference.parse(reference).at(Endpoint.GET_VERSION));
    }

    @Command(description = "Show the tables that a version's source holds now, and the files that are skipped.")
    void contents(@Parameters(paramLabel = DatasetReference.LABEL) String reference) {
        session.show(DatasetReference.parse(reference).at(Endpoint.GET_CONTENTS), DatasetCommands::describe);
    }

    @Command(description = "List a dataset's versions.")
    void versions(@Parameters(paramLabel = "NAMESPACE/NAME") String reference) {
        session.show(DatasetReference.parse(reference).at(Endpoint.LIST_VERSIONS), reply -> {
            var table = new Table("VERSION", "MANIFEST HASH", "REGISTERED");
            reply.versions()
                    .forEach(version -> table.add(version.version(), version.manifestHash(), version.createdAt()));
            return table.lines();
        });
    }

    @Command(description = "Print the manifest that a version was registered with.")
    void manifest(@Parameters(paramLabel = DatasetReference.LABEL) String reference) {
        session.show(DatasetReference.parse(reference).at(Endpoint.GET_MANIFEST), RootCommand::prettyLines);
    }

    @Command(aliases = "remove", description = "Delete a version, or a whole dataset. Files and exported tables stay.")
    void rm(
            @Parameters(paramLabel = DatasetReference.LABEL) String reference,
            @Option(names = "--all-versions", description = "Needed when no version is named.") boolean all) {
        DatasetReference dataset = DatasetReference.parse(reference);
        if (all == (dataset.revision() != null)) {
            throw CommandFailure.usage(
                    "name one version, as in " + dataset.qualifiedName() + "@1.0.0, or else give --all-versions.");
        }
        session.perform(
                dataset.at(all ? Endpoint.DELETE_DATASET : Endpoint.DELETE_VERSION), "Removed " + reference + ".");
    }
}
