package dev.blockferry.campaign;

import static dev.blockferry.control.job.Export.fields;
import static dev.blockferry.control.job.Export.patiently;

import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.source.node.fake.ChainView;
import dev.blockferry.testing.ApiClient;
import dev.blockferry.testing.PostgresCluster;
import dev.blockferry.testing.Service;
import dev.blockferry.testing.TcpProxy;
import dev.blockferry.testing.TestPostgres;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Two database servers behind proxies, a controller, worker processes, one export for each reorg policy, and one that keeps a window. */
final class Rig implements AutoCloseable {
    static final Duration LEASE = Duration.ofSeconds(2);
    static final int MICROBATCH_BLOCKS = 10;
    static final String WINDOWED = "windowed";
    static final int WINDOW_BLOCKS = 60;
    private static final int PARTITION_BLOCKS = 105;

    final PostgresCluster controlServer;
    final PostgresCluster warehouseServer;
    final TcpProxy toControl;
    final TcpProxy toWarehouse;

    private final Path folder;
    private final Map<String, Service> workers = new HashMap<>();
    private final Map<TestPostgres, Connection> probes = new HashMap<>();
    private final Map<String, Long> jobs = new HashMap<>();
    private Service controller;
    private int spawned;

    Rig(Path folder) {
        this.folder = folder;
        controlServer = PostgresCluster.start(folder.resolve("control"));
        warehouseServer = PostgresCluster.start(folder.resolve("warehouse"));
        toControl = TcpProxy.to(controlServer.database());
        toWarehouse = TcpProxy.to(warehouseServer.database());
        toWarehouse.onlyCommitsWith("amp_export_state");
    }

    static String schemaOf(ReorgPolicy policy) {
        return policy.label().replace('-', '_');
    }

    /** A node's logs and the events in them. */
    void exportEvents(String nodeUrl) {
        register(LiveNode.SCHEMA, fields("kind", "rpc", "url", nodeUrl));
        export(
                LiveNode.SCHEMA,
                LiveNode.SCHEMA,
                fields("tables", List.of("logs"), "contracts", ChainView.CONTRACTS, "binary_as", "hex"));
    }

    void start(Path dataset, int workerCount) {
        controller = role("controller").start();
        keepWorkers(workerCount);
        register("chain", fields("kind", "amp", "location", dataset.toString()));
        awaitLiveWorkers(workerCount);
        for (ReorgPolicy policy : ReorgPolicy.values()) {
            String name = schemaOf(policy);
            // Each table is partitioned under one policy at least, and plain under another.
            Map<String, Object> designs = fields(
                    policy == ReorgPolicy.REPLACE ? "dense" : "sparse",
                    fields("partition_blocks", PARTITION_BLOCKS, "indexes", List.of(List.of("fork"))));
            jobs.put(
                    name,
                    export(
                            "chain",
                            name,
                            fields("reorg_policy", policy.label(), "max_streams", 3, "table_options", designs)));
        }
        Map<String, Object> designs = fields("dense", fields("partition_blocks", WINDOW_BLOCKS / 3));
        export("chain", WINDOWED, fields("retain_blocks", WINDOW_BLOCKS, "table_options", designs));
    }

    private void register(String dataset, Map<String, Object> source) {
        controller
                .post(
                        "/datasets",
                        fields("namespace", "campaign", "name", dataset, "version", "1.0.0", "source", source))
                .ok();
    }

    /** Through a new provider that is named after the schema. Returns the job's id. */
    private long export(String dataset, String schema, Map<String, Object> options) {
        controller
                .post(
                        "/providers",
                        fields("name", schema, "kind", "postgres", "url", warehouseUrl(), "data_schema", schema))
                .ok();
        Map<String, Object> job = fields("kind", "adbc", "provider", schema, "state_heartbeat_secs", 0);
        job.putAll(fields("dataset_namespace", "campaign", "dataset_name", dataset, "version", "1.0.0"));
        job.putAll(options);
        return controller.post("/jobs", job).ok().get("job_id").asLong();
    }

    ApiClient api() {
        return controller;
    }

    String warehouseUrl() {
        return toWarehouse.inFrontOf(warehouseServer.database()).url();
    }

    /** As a supervisor would. A worker also exits if a fault takes the control database away while it starts. */
    void keepWorkers(int count) {
        for (long alive = workers.values().stream().filter(Service::isAlive).count(); alive < count; alive++) {
            spawnWorker();
        }
    }

    private void spawnWorker() {
        String name = "w" + ++spawned;
        workers.put(
                name,
                role("worker")
                        .set("BLOCKFERRY_WORKER_ID", name)
                        .set("BLOCKFERRY_WORKER_MICROBATCH_MAX_INTERVAL", Integer.toString(MICROBATCH_BLOCKS))
                        .set("BLOCKFERRY_WORKER_SPARSE_RANGE", "0")
                        .spawn());
    }

    Service worker(String id) {
        return workers.get(id.substring(0, id.indexOf('-')));
    }

    void awaitLiveWorkers(int count) {
        patiently()
                .until(
                        () -> probe(controlServer, "SELECT id, '' FROM blockferry.worker WHERE expires_at > now()")
                                        .keySet()
                                        .stream()
                                        .filter(id -> worker(id).isAlive())
                                        .count()
                                >= count);
    }

    /** The worker of each {@code schema.table}, dead or alive; empty text for none. */
    Map<String, String> holders() {
        return probe(controlServer, """
                SELECT provider || '.' || table_name, coalesce(worker_id, '')
                FROM blockferry.table_run r JOIN blockferry.job j ON j.id = r.job_id
                WHERE r.active AND provider <> '%s'""".formatted(Operator.PROVIDER));
    }

    /** A column of the recorded position of each {@code schema.table}. */
    Map<String, String> positions(String column) {
        return probe(
                warehouseServer,
                "SELECT target_schema || '.' || target_table, %s FROM amp.amp_export_state".formatted(column));
    }

    /** The last block of each range that retention has logged as removed, in order. */
    List<Long> expiries(String table) {
        return warehouseServer.database().query("""
                SELECT last_block FROM amp.blockferry_changes
                WHERE kind = 'retention' AND target_schema = '%s' AND target_table = '%s' ORDER BY id""".formatted(WINDOWED, table)).stream()
                .map(Long::valueOf)
                .toList();
    }

    /** The tables that have ended, which none should, with their last progress. */
    Map<String, String> failures() {
        return probe(controlServer, """
                SELECT target, progress FROM blockferry.table_run r JOIN blockferry.job j ON j.id = r.job_id
                WHERE NOT r.active AND provider <> '%s'""".formatted(Operator.PROVIDER));
    }

    /** What the API reports as written, for each {@code schema.table}. */
    Map<String, Long> reportedRows() {
        Map<String, Long> rows = new TreeMap<>();
        for (ReorgPolicy policy : ReorgPolicy.values()) {
            controller
                    .get("/jobs/%d/progress".formatted(jobs.get(schemaOf(policy))))
                    .json()
                    .path("tables")
                    .forEachEntry((table, progress) -> rows.put(
                            schemaOf(policy) + "." + table,
                            progress.get("rows_written").asLong()));
        }
        return rows;
    }

    @Override
    public void close() {
        workers.values().forEach(Service::close);
        if (controller != null) {
            controller.close();
        }
        toControl.close();
        toWarehouse.close();
        controlServer.close();
        warehouseServer.close();
    }

    private Service.Builder role(String role) {
        return Service.role(role)
                .database(toControl.inFrontOf(controlServer.database()))
                .folder(folder)
                .set("BLOCKFERRY_WORKER_LEASE", LEASE.toSeconds() + "s");
    }

    /** Two columns as a map, which is empty if the server or the table is not there. Bypasses the proxies. */
    private Map<String, String> probe(PostgresCluster server, String sql) {
        TestPostgres database = server.database();
        Map<String, String> rows = new TreeMap<>();
        try {
            if (!probes.containsKey(database) || !probes.get(database).isValid(0)) {
                probes.put(database, database.connect());
            }
            try (Statement statement = probes.get(database).createStatement();
                    ResultSet result = statement.executeQuery(sql)) {
                while (result.next()) {
                    rows.put(result.getString(1), result.getString(2));
                }
            }
            return rows;
        } catch (SQLException e) {
            return Map.of();
        }
    }
}
