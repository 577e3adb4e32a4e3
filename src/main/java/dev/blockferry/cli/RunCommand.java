package dev.blockferry.cli;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description = {
            "Export in this process, with nothing to set up.",
            "Exits once every export has reached its end block. Run it again to go on."
        },
        sortOptions = false,
        customSynopsis = {
            "blockferry run FILE",
            "       blockferry run --from=FOLDER_OR_URL --to=POSTGRES_URL [OPTIONS]"
        })
final class RunCommand implements Callable<Integer> {
    private static final Pattern VARIABLE = Pattern.compile("(?<!\\$)\\$\\{([A-Za-z_]\\w*)}");
    /** The server refuses any other location, which is better said of its dataset than of the start. */
    private static final Pattern READABLE = Pattern.compile("^(/|file:/|s3://)");

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "An export file.")
    @Nullable
    String file;

    @Mixin
    RunFlags flags = new RunFlags();

    private final RootCommand session;
    private final OwnServer.Starter starter;
    private volatile boolean interrupted;

    RunCommand(RootCommand session, OwnServer.Starter starter) {
        this.session = session;
        this.starter = starter;
    }

    @Override
    public Integer call() throws InterruptedException {
        DesiredState wanted = desiredState();
        OwnServer.Allowance allowance = allowance(wanted);
        // The server has a hook of its own, which hands its tables back.
        Thread farewell = Thread.ofPlatform().unstarted(() -> {
            interrupted = true;
            session.terminal().complain("stopping. Run the same command to go on from here.");
        });
        Runtime.getRuntime().addShutdownHook(farewell);
        try (OwnServer server = starter.start(allowance, session.terminal().environment())) {
            session.adminUrl = server.url();
            session.authToken = server.token();
            register(wanted);
            boolean skipsBlocks = warnOfIgnoredBounds(wanted);
            Map<Declaration, Long> jobs = start(wanted);
            session.say("Dashboard and API: " + server.url());
            new RunWatch(session, wanted, jobs).untilDone(() -> interrupted);
            if (skipsBlocks) {
                throw new CommandFailure(
                        Exit.FAILED,
                        "blocks before a table's first were not exported. Export them into another schema.");
            }
            return (interrupted ? Exit.FAILED : Exit.OK).code();
        } catch (OwnServer.CannotStart | CommandFailure failure) {
            if (interrupted) {
                return Exit.FAILED.code();
            }
            throw failure instanceof CommandFailure
                    ? failure
                    : new CommandFailure(Exit.UNAVAILABLE, "cannot start. " + failure.getMessage());
        } finally {
            forget(farewell);
        }
    }

    private static void forget(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException _) {
            // It is running.
        }
    }

    private DesiredState desiredState() {
        if (session.adminUrl != null) {
            throw CommandFailure.usage("run has a server of its own. For a running service, use `blockferry apply`.");
        }
        if (file == null) {
            return flags.desiredState(session.terminal());
        }
        if (flags.areGiven()) {
            throw CommandFailure.usage("give an export file or options such as --from, not both.");
        }
        DesiredState wanted = ExportFile.read(file, session.terminal());
        if (wanted.exports().isEmpty()) {
            throw CommandFailure.usage(file + " has no exports to run.");
        }
        return wanted;
    }

    private OwnServer.Allowance allowance(DesiredState wanted) {
        List<String> locations = wanted.datasets().stream()
                .flatMap(dataset -> dataset.body().at("/source/location").asStringOpt().stream())
                .filter(READABLE.asPredicate())
                .toList();
        boolean refersToFile =
                wanted.catalog().anyMatch(entry -> entry.body().toString().contains("${file:"));
        return new OwnServer.Allowance(
                locations, wanted.catalog().flatMap(this::variables).toList(), refersToFile ? wanted.folder() : null);
    }

    private Stream<String> variables(Declaration declared) {
        List<String> names = VARIABLE.matcher(
                        Declaration.settings(declared.body()).toString())
                .results()
                .map(found -> found.group(1))
                .toList();
        for (String name : names) {
            if (session.terminal().variable(name).isEmpty()) {
                throw CommandFailure.usage(
                        declared.wording().of("SECRET_UNAVAILABLE", "The variable " + name + " is not set."));
            }
        }
        return names.stream();
    }

    /** The server begins empty, so there is nothing to compare with, and nothing that a mistake could harm. */
    private void register(DesiredState wanted) {
        for (Declaration provider : wanted.providers()) {
            provider.send(session, Endpoint.CREATE_PROVIDER.of().with(provider.body()));
        }
        for (Declaration dataset : wanted.datasets()) {
            dataset.send(session, Endpoint.REGISTER_DATASET.of().with(dataset.body()))
                    .json()
                    .at("/contents/warnings")
                    .forEach(warning -> session.say(dataset.label() + ": " + Advice.forFile(warning.asString())));
        }
    }

    /**
     * A table that an earlier run began goes on from its position, whatever start is given now.
     *
     * @return whether blocks that are asked for will be missing
     */
    private boolean warnOfIgnoredBounds(DesiredState wanted) {
        boolean skips = false;
        for (Declaration export : wanted.exports()) {
            if (export.body().findValue("start_block") == null) {
                continue;
            }
            var plan =
                    export.send(session, Endpoint.PLAN_EXPORT.of(export.name()).with(export.body()));
            for (var table : plan.value().dryRun().tables().entrySet()) {
                boolean skipped = table.getValue().skippedBlocks() != null;
                if (skipped || table.getValue().startsEarlier()) {
                    String subject = export.label() + ", table " + table.getKey() + ": ";
                    table.getValue().notes().forEach(note -> session.terminal().complain(subject + note));
                }
                skips |= skipped;
            }
        }
        return skips;
    }

    private Map<Declaration, Long> start(DesiredState wanted) {
        Map<Declaration, Long> jobs = new LinkedHashMap<>();
        for (Declaration export : wanted.exports()) {
            var put = Endpoint.PUT_EXPORT.of(export.name()).with(export.body());
            jobs.put(export, export.send(session, put).value().jobId());
        }
        return jobs;
    }
}
