package dev.blockferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blockferry.api.job.JobTargets;
import dev.blockferry.api.job.OperationInfo.OperationCreated;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Scanner;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that start an operation on a job's tables, and by default wait for its result. */
abstract class StartOperation implements Callable<Integer> {
    @Parameters(paramLabel = JobReference.LABEL, description = JobReference.HELP)
    JobReference job = new JobReference("");

    @Option(names = "--table", split = ",", paramLabel = "TABLE", description = "Default: all of the job's tables.")
    @Nullable
    List<String> tables;

    @Option(
            names = "--wait",
            negatable = true,
            defaultValue = "true",
            fallbackValue = "true",
            description = "Wait for the result (default), or only start it.")
    boolean await;

    @Mixin
    WaitOptions patience = new WaitOptions();

    final RootCommand session;
    private final Endpoint<OperationCreated> endpoint;

    StartOperation(RootCommand session, Endpoint<OperationCreated> endpoint) {
        this.session = session;
        this.endpoint = endpoint;
    }

    /** Looked up once, so that a reset empties the tables that were confirmed. */
    long job() {
        long id = job.id(session);
        job = new JobReference(Long.toString(id));
        return id;
    }

    Json body() {
        return new Json().put("tables", tables);
    }

    @Override
    public Integer call() {
        patience.requireWaiting(await);
        ApiReply<OperationCreated> started = session.send(endpoint.of(job()).with(body().node()));
        long id = started.value().operationId();
        if (!await) {
            session.print(
                    started, _ -> List.of("Started operation " + id + ". Follow it: blockferry operation wait " + id));
            return Exit.OK.code();
        }
        session.say("Started operation " + id + ". Ctrl-C ends this wait, not the operation.");
        return OperationWatch.await(session, id, patience).code();
    }

    abstract static class OnBlocks extends StartOperation {
        @Option(names = "--start-block", paramLabel = "N", description = "Default: the table's floor.")
        @Nullable
        Long startBlock;

        @Option(names = "--end-block", paramLabel = "N", description = "Default: the export's position.")
        @Nullable
        Long endBlock;

        OnBlocks(RootCommand session, Endpoint<OperationCreated> endpoint) {
            super(session, endpoint);
        }

        @Override
        Json body() {
            return super.body().put("start_block", startBlock).put("end_block", endBlock);
        }
    }

    @Command(
            name = "verify",
            description = {
                "Compare the exported rows with the source.",
                "Exits with 1 on a difference, and with 9 if not everything could be compared."
            })
    static final class Verify extends OnBlocks {
        Verify(RootCommand session) {
            super(session, Endpoint.VERIFY_JOB);
        }
    }

    @Command(
            name = "repair",
            description = {
                "Rewrite the block ranges that differ from the source.",
                "A start block below where the export began loads that history."
            })
    static final class Repair extends OnBlocks {
        Repair(RootCommand session) {
            super(session, Endpoint.REPAIR_JOB);
        }
    }

    @Command(
            name = "floor",
            description = {
                "Raise the floor past old rows that you have deleted.",
                "Verify and repair then leave those blocks out. It deletes nothing."
            })
    static final class Floor extends StartOperation {
        @Option(names = "--block", paramLabel = "N", description = "Default: right after the deleted rows.")
        @Nullable
        Long block;

        Floor(RootCommand session) {
            super(session, Endpoint.RAISE_FLOOR);
        }

        @Override
        Json body() {
            return super.body().put("block", block);
        }
    }

    @Command(name = "reset", description = "Empty a finished job's tables and forget their positions.")
    static final class Reset extends StartOperation {
        @Option(
                names = {"-y", "--yes"},
                description = "Do not ask. Needed when there is no terminal.")
        boolean confirmed;

        Reset(RootCommand session) {
            super(session, Endpoint.RESET_JOB);
        }

        @Override
        public Integer call() {
            if (!confirmed) {
                confirm(session.terminal());
            }
            return super.call();
        }

        private void confirm(Terminal terminal) {
            JobTargets targets = session.send(Endpoint.GET_TARGETS.of(job())).value();
            List<String> names = new ArrayList<>();
            targets.tables().forEach((table, target) -> {
                if (tables == null || tables.contains(table)) {
                    names.add(target.name()
                            + (target.lastWrittenByJob() != null
                                    ? " (last written by job " + target.lastWrittenByJob() + ")"
                                    : " (which no job is known to have written)"));
                }
            });
            String loss = "deletes every row of "
                    + (names.isEmpty()
                            ? String.join(", ", Objects.requireNonNullElse(tables, List.of()))
                            : String.join(", ", names))
                    + " in provider " + targets.provider();
            if (!terminal.interactive()) {
                throw CommandFailure.usage("a reset " + loss + ". Add --yes to go ahead.");
            }
            terminal.err().print(Text.safe("This " + loss + ". Type yes to go ahead: "));
            terminal.err().flush();
            var answers = new Scanner(terminal.in(), UTF_8);
            if (!answers.hasNextLine() || !answers.nextLine().strip().equalsIgnoreCase("yes")) {
                throw CommandFailure.usage("nothing was reset.");
            }
        }
    }
}
