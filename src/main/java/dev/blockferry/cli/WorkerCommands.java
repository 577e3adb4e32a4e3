package dev.blockferry.cli;

import dev.blockferry.api.job.WorkerInfo;
import dev.blockferry.api.job.WorkerInfo.WorkerList;
import dev.blockferry.api.job.WorkerInfo.WorkerTable;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "worker",
        aliases = "workers",
        description = {"List the workers.", "With no command after it, `blockferry worker` runs a worker."})
final class WorkerCommands {
    private final RootCommand session;

    WorkerCommands(RootCommand session) {
        this.session = session;
    }

    @Command(aliases = "ls", description = "List the workers, their tables, and who took those of a dead one.")
    void list() {
        session.show(
                Endpoint.LIST_WORKERS.of(),
                reply -> Stream.concat(table(reply).stream(), placements(reply).stream())
                        .toList());
    }

    @Command(aliases = "get", description = "Show one worker.")
    void inspect(@Parameters(paramLabel = "ID") String id) {
        session.inspect(Endpoint.GET_WORKER.of(id));
    }

    static List<String> table(WorkerList reply) {
        var table = new Table("WORKER", "STATE", "TABLES", "VERSION", "LAST SEEN");
        for (WorkerInfo worker : reply.workers()) {
            table.add(
                    worker.nodeId(),
                    worker.alive() ? "alive" : "gone",
                    worker.tableRuns(),
                    worker.version(),
                    worker.heartbeatAt());
        }
        return table.linesOr("No workers, so no job can run. Start one: blockferry worker");
    }

    private static List<String> placements(WorkerList reply) {
        var table = new Table("WORKER", "JOB", "EXPORT", "TABLE", "NOW");
        for (WorkerInfo worker : reply.workers()) {
            for (WorkerTable placed : worker.tables()) {
                String operation = placed.operationId() == null ? "" : " (operation " + placed.operationId() + ")";
                table.add(
                        worker.nodeId(),
                        placed.jobId() + operation,
                        placed.export(),
                        placed.table(),
                        fate(worker, placed));
            }
        }
        return Stream.concat(Stream.of(""), table.linesOr("No worker has a table.").stream())
                .toList();
    }

    private static String fate(WorkerInfo worker, WorkerTable placed) {
        if (placed.takenBy() != null) {
            return "taken by " + placed.takenBy() + " at " + Text.of(placed.takenAt());
        }
        return worker.alive() ? "running" : "waiting for a worker";
    }
}
