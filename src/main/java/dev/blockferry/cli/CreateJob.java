package dev.blockferry.cli;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
        name = "create",
        description = "Export tables of a dataset through a provider.",
        sortOptions = false,
        customSynopsis = {
            "blockferry job create adbc NAMESPACE NAME REVISION --provider=NAME ...",
            "       blockferry job create adbc NAMESPACE/NAME[@REVISION] --provider=NAME ..."
        })
final class CreateJob implements Callable<Integer> {
    static final String TABLE = "A table to export. Default: all, or none with --contract.";
    static final String START_BLOCK =
            "The first block of a new table: a number, latest, or -N for that far behind the head.";
    static final String END_BLOCK =
            "The last block: a number, latest, or -N for that far behind the head. Default: follow.";

    private static final String KIND = "adbc";

    @Parameters(
            arity = "1..4",
            paramLabel = "DATASET",
            hideParamSyntax = true,
            description = "The revision is a manifest hash, a version or latest (the default).")
    List<String> words = new ArrayList<>();

    @Option(names = "--provider", required = true, paramLabel = "NAME", description = "The destination.")
    @Nullable
    String provider;

    @Option(names = "--table", split = ",", paramLabel = "TABLE", description = TABLE)
    @Nullable
    List<String> tables;

    @Option(names = "--start-block", paramLabel = "N", description = START_BLOCK)
    @Nullable
    String startBlock;

    @Option(names = "--end-block", paramLabel = "N", description = END_BLOCK)
    @Nullable
    String endBlock;

    @Option(names = "--reorg-policy", paramLabel = "POLICY", description = "replace (default), soft-delete or append.")
    @Nullable
    String reorgPolicy;

    @Option(
            names = "--confirmations",
            paramLabel = "N",
            description = "Stay this many blocks behind the head or, for a node, at its safe or finalized block.")
    @Nullable
    String confirmations;

    @Option(names = "--max-reorg-depth", paramLabel = "N", description = "A deeper reorg stops the table.")
    @Nullable
    Long maxReorgDepth;

    @Option(
            names = "--state-heartbeat-secs",
            paramLabel = "N",
            description = "How often the position is saved while blocks have no rows.")
    @Nullable
    Long stateHeartbeatSecs;

    @Option(
            names = "--commit-interval-secs",
            paramLabel = "N",
            description = "The minimum time between commits, once caught up.")
    @Nullable
    Long commitIntervalSecs;

    @Option(
            names = "--verify-every-secs",
            paramLabel = "N",
            description = "Verify the tables this often. Costs calls at a node, and credits on Snowflake.")
    @Nullable
    Long verifyEverySecs;

    @Option(names = "--retain-blocks", paramLabel = "N", description = "Keep this many blocks, and remove older rows.")
    @Nullable
    Long retainBlocks;

    @Option(names = "--retain-days", paramLabel = "N", description = "Keep this many days, and remove older rows.")
    @Nullable
    Long retainDays;

    @Option(
            names = "--max-streams",
            paramLabel = "N",
            description = "Connections per table during a backfill. Default: as many as pay.")
    @Nullable
    Long maxStreams;

    @Option(names = "--max-rows-per-second", paramLabel = "N", description = "Limit the load on the destination.")
    @Nullable
    Long maxRowsPerSecond;

    @Mixin
    TableFlags tableFlags = new TableFlags();

    @Option(names = "--binary-as", paramLabel = "FORM", description = "bytes (default), or hex for 0x text.")
    @Nullable
    String binaryAs;

    @ArgGroup(exclusive = false, multiplicity = "0..*", heading = ContractFlags.HEADING)
    List<ContractFlags> contracts = new ArrayList<>();

    @Option(
            names = "--on-version-change",
            paramLabel = "MODE",
            description = "For a table that holds another version: refuse (default), continue or rebuild.")
    @Nullable
    String onVersionChange;

    @Option(names = "--allow-shrink", description = "Let a rebuild drop blocks that the old table has. See --dry-run.")
    @Nullable
    Boolean allowShrink;

    @Option(names = "--dry-run", description = "Show DDL, first block, size and any refusal. Writes nothing.")
    boolean dryRun;

    @Option(
            names = "--state-sql",
            description = "With --dry-run, also show the SQL that creates Blockferry's state tables.")
    boolean stateSql;

    @Option(names = "--wait", description = "Show progress until the job completes or, with no end block, catches up.")
    boolean await;

    @Mixin
    WaitOptions patience = new WaitOptions();

    private final RootCommand session;

    CreateJob(RootCommand session) {
        this.session = session;
    }

    @Override
    public Integer call() {
        try {
            return create();
        } catch (CommandFailure failure) {
            String message = ContractFlags.withFileNames(contracts, String.valueOf(failure.getMessage()));
            throw new CommandFailure(failure.exit(), message, failure.reply().orElse(null));
        }
    }

    private int create() {
        if (dryRun) {
            var plan =
                    session.show(Endpoint.DRY_RUN_JOB.of().with(body()), report -> DryRunView.lines(report, stateSql));
            return (plan.value().runnable() ? Exit.OK : Exit.CHECK_FAILED).code();
        }
        if (stateSql) {
            throw CommandFailure.usage("--state-sql applies only with --dry-run.");
        }
        patience.requireWaiting(await);
        var created = session.send(Endpoint.CREATE_JOB.of().with(body()));
        long id = created.value().jobId();
        if (!await) {
            session.print(
                    created,
                    _ -> List.of("Created job " + id + ". Follow it: blockferry job progress " + id + " --watch"));
            return Exit.OK.code();
        }
        session.say("Created job " + id + ". Ctrl-C ends this wait, not the job.");
        return new JobWatch(session, id, patience).untilDone().code();
    }

    JsonNode body() {
        return dataset()
                .asSourceOfJob()
                .put("kind", KIND)
                .put("provider", provider)
                .put("tables", tables)
                .put("start_block", numberOrWord(startBlock))
                .put("end_block", endBlock)
                .put("reorg_policy", reorgPolicy)
                .put("confirmations", numberOrWord(confirmations))
                .put("max_reorg_depth", maxReorgDepth)
                .put("state_heartbeat_secs", stateHeartbeatSecs)
                .put("commit_interval_secs", commitIntervalSecs)
                .put("verify_every_secs", verifyEverySecs)
                .put("retain_blocks", retainBlocks)
                .put("retain_days", retainDays)
                .put("max_streams", maxStreams)
                .put("max_rows_per_second", maxRowsPerSecond)
                .put("on_version_change", onVersionChange)
                .put("allow_shrink", allowShrink)
                .put("table_options", tableFlags.body())
                .put("binary_as", binaryAs)
                .put("contracts", ContractFlags.bodies(contracts, session.terminal()))
                .node();
    }

    static @Nullable Object numberOrWord(@Nullable String text) {
        return text != null && text.matches("[0-9]+") ? new BigInteger(text) : text;
    }

    private DatasetReference dataset() {
        List<String> rest = words.getFirst().equals(KIND) ? words.subList(1, words.size()) : words;
        if (rest.size() == 1) {
            return DatasetReference.parse(rest.getFirst());
        }
        if (words.size() != 4 || rest.size() != 3) {
            throw CommandFailure.usage("write `job create adbc NAMESPACE NAME REVISION`, or `job create adbc "
                    + DatasetReference.LABEL + "`. adbc is the only kind of job.");
        }
        if (rest.getLast().isBlank()) {
            throw CommandFailure.usage("the revision is empty. Give a manifest hash, a version or latest.");
        }
        return new DatasetReference(rest.get(0), rest.get(1), rest.get(2));
    }
}
