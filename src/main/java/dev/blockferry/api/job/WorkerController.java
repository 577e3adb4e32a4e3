package dev.blockferry.api.job;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.blockferry.api.Refuses;
import dev.blockferry.api.job.WorkerInfo.WorkerList;
import dev.blockferry.api.job.WorkerInfo.WorkerTable;
import dev.blockferry.boot.Role;
import dev.blockferry.control.job.JobError;
import dev.blockferry.control.lease.Fleet;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Map;
import org.springframework.context.annotation.Profile;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Profile(Role.API)
@Tag(name = "Workers")
class WorkerController {
    private final Fleet fleet;

    WorkerController(Fleet fleet) {
        this.fleet = fleet;
    }

    @GetMapping("/workers")
    @Operation(summary = "List workers", description = "One that died is listed for an hour.")
    WorkerList listWorkers() {
        Map<String, List<WorkerTable>> tables = fleet.placements().stream()
                .collect(groupingBy(Fleet.Placement::workerId, mapping(WorkerController::table, toList())));
        return new WorkerList(fleet.members().stream()
                .map(worker -> new WorkerInfo(
                        worker.id(),
                        worker.version(),
                        worker.registeredAt(),
                        worker.heartbeatAt(),
                        worker.alive(),
                        worker.tableRuns(),
                        tables.getOrDefault(worker.id(), List.of())))
                .toList());
    }

    @GetMapping("/workers/{id}")
    @Operation(summary = "Get a worker")
    @Refuses("WORKER_NOT_FOUND")
    WorkerInfo getWorker(@PathVariable String id) {
        return listWorkers().workers().stream()
                .filter(worker -> worker.nodeId().equals(id))
                .findAny()
                .orElseThrow(() -> JobError.WORKER_NOT_FOUND.because(
                        "There is no worker %s. GET /workers lists them.".formatted(id)));
    }

    private static WorkerTable table(Fleet.Placement placed) {
        return new WorkerTable(
                placed.jobId(),
                placed.operationId(),
                placed.export(),
                placed.table(),
                placed.takenBy(),
                placed.takenAt());
    }
}
