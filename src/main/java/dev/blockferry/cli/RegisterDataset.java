package dev.blockferry.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
        name = "register",
        description = "Register a version of a dataset, and say where its rows are.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = "%nExamples:%n",
        footer = {
            "  blockferry dataset register acme/eth@1.0.0 --url '$${ETH_RPC_URL}'",
            "  blockferry dataset register acme/eth@1.0.0 --location /data/acme/eth",
            "  blockferry dataset register acme/eth@1.0.0 --location s3://bucket/eth",
            "  blockferry dataset register acme/eth@1.0.0 --url grpc://amp:1602 --table logs"
        })
final class RegisterDataset implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "NAMESPACE/NAME[@VERSION]")
    String reference = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "MANIFEST", description = "Amp's manifest, a JSON file.")
    @Nullable
    String manifest;

    @Option(names = "--tag", paramLabel = "VERSION", description = "The version, if it does not follow the name.")
    @Nullable
    String tag;

    @Option(
            names = "--kind",
            paramLabel = "KIND",
            description = "amp, parquet, flight or rpc. Default: what the other options, the files or the URL show.")
    @Nullable
    String kind;

    @Option(
            names = "--location",
            paramLabel = "FOLDER",
            description = "The folder or s3:// prefix that holds one folder per table, as the servers see it.")
    @Nullable
    String location;

    @Option(names = "--anonymous", description = "For s3://: read a public bucket without AWS credentials.")
    @Nullable
    Boolean anonymous;

    @Option(names = "--requester-pays", description = "For s3://: accept the charges of a Requester Pays bucket.")
    @Nullable
    Boolean requesterPays;

    @Option(names = "--block-column", paramLabel = "COLUMN", description = "For parquet: the block number's column.")
    @Nullable
    String blockColumn;

    @Option(
            names = "--table-block-column",
            paramLabel = "TABLE=COLUMN",
            description = "For parquet: the same for one table.")
    @Nullable
    Map<String, String> blockColumns;

    @Option(names = "--revision", paramLabel = "TABLE=REVISION", description = "For amp: pin a table's revision.")
    @Nullable
    Map<String, String> revisions;

    @Option(
            names = "--amp-admin-url",
            paramLabel = "URL",
            description = "Amp's admin API, which names the manifest and the active revisions.")
    @Nullable
    String ampAdminUrl;

    @Option(
            names = "--amp-admin-token",
            paramLabel = "TOKEN",
            description = "Its bearer token, or a reference such as '$${AMP_TOKEN}'.")
    @Nullable
    String ampAdminToken;

    @Option(
            names = "--amp-dataset",
            paramLabel = "REFERENCE",
            description = "The dataset's namespace/name@revision in Amp, if it differs.")
    @Nullable
    String ampDataset;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "For rpc: the node, or a reference to its URL. For flight: the Arrow Flight server.")
    @Nullable
    String url;

    @Option(
            names = "--fallback-url",
            paramLabel = "URL",
            description = "For rpc: a node to use when those before it fail. Repeatable.")
    @Nullable
    List<String> fallbackUrls;

    @Option(
            names = "--max-requests-per-second",
            paramLabel = "N",
            description = "For rpc: a limit on requests to the node. Default: none.")
    @Nullable
    Double maxRequestsPerSecond;

    @Option(names = "--table", split = ",", paramLabel = "TABLE", description = "For flight: the tables it serves.")
    @Nullable
    List<String> tables;

    @Option(
            names = "--flight-token",
            paramLabel = "TOKEN",
            description = "For flight: a bearer token, or a reference to one.")
    @Nullable
    String flightToken;

    @Option(names = "--ca-certificate", paramLabel = "FILE", description = "For flight: a PEM certificate to trust.")
    @Nullable
    String caCertificate;

    @Option(names = "--max-message-mb", paramLabel = "N", description = "For flight: the largest message to accept.")
    @Nullable
    Integer maxMessageMb;

    @Option(
            names = "--dry-run",
            description = "Only show the tables and columns. Exits with 1 if a table has an error.")
    boolean dryRun;

    private final RootCommand session;

    RegisterDataset(RootCommand session) {
        this.session = session;
    }

    @Override
    public Integer call() {
        if (dryRun) {
            var preview = session.show(Endpoint.DRY_RUN_DATASET.of().with(body()), DatasetCommands::previewed);
            boolean sound = preview.value().tables().stream().allMatch(table -> table.error() == null);
            return (sound ? Exit.OK : Exit.CHECK_FAILED).code();
        }
        // Loads Jackson's record support now, so that the class archive which the launcher records from this command
        // has it.
        var _ = Json.MAPPER.readerFor(Endpoint.GET_PROGRESS.reply()).readValue("{}");
        var reply = session.send(Endpoint.REGISTER_DATASET.of().with(body()));
        session.print(
                reply,
                dataset -> DatasetCommands.registered(dataset, reply.json().path("source")));
        return Exit.OK.code();
    }

    JsonNode body() {
        // The refusals below, and the server's, quote these.
        if (Text.hasNodeUrl(reference) || Text.hasNodeUrl(manifest) || Text.hasNodeUrl(location)) {
            throw CommandFailure.usage(
                    "give the URL of a node or a Flight server with --url, after the dataset's name.");
        }
        DatasetReference dataset = DatasetReference.parse(reference);
        if ((tag == null) == (dataset.revision() == null)) {
            throw CommandFailure.usage(
                    "give the version once: as " + dataset.qualifiedName() + "@1.0.0, or with --tag.");
        }
        if (location == null && url == null) {
            throw CommandFailure.usage(
                    "say where the rows are, with --location FOLDER or, for a node or Flight, --url URL.");
        }
        Terminal terminal = session.terminal();
        Json source = new Json()
                .put("kind", kind)
                .put("location", location == null ? null : absolute(location))
                .put("anonymous", anonymous)
                .put("requester_pays", requesterPays)
                .put("block_column", blockColumn)
                .put("block_columns", blockColumns)
                .put("admin_url", ampAdminUrl)
                .put("admin_token", ampAdminToken)
                .put("dataset", ampDataset)
                .put("url", url)
                .put("fallback_urls", fallbackUrls)
                .put("max_requests_per_second", maxRequestsPerSecond)
                .put("tables", tables)
                .put("token", flightToken)
                .put("max_message_mb", maxMessageMb)
                .put("ca_certificate", caCertificate == null ? null : InputFiles.text(caCertificate, terminal));
        return new Json()
                .put("namespace", dataset.namespace())
                .put("name", dataset.name())
                .put("version", tag != null ? tag : dataset.revision())
                .put("manifest", manifest == null ? null : InputFiles.json(manifest, terminal))
                .put("revisions", revisions)
                .put("source", source.node())
                .node();
    }

    /** A relative folder means one beside the user, whatever the server's working directory is. */
    private static String absolute(String location) {
        if (location.isBlank() || location.contains("://") || location.startsWith("/")) {
            return location;
        }
        Path folder = Path.of(location).toAbsolutePath().normalize();
        if (!Files.exists(folder)) {
            throw CommandFailure.usage(
                    "there is no folder " + folder + ". For one that only the servers see, give its absolute path.");
        }
        return folder.toString();
    }
}
