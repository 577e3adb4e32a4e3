package dev.blockferry.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.testing.PostgresCluster;
import dev.blockferry.testing.Service;
import dev.blockferry.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** A new durable server, which also holds the control database, and the product as a process with default settings. */
final class Rig implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(30);
    private static final Duration CLOSELY = Duration.ofMillis(10);
    private static final Map<String, String> SERVER =
            Map.of("fsync", "on", "shared_buffers", "2GB", "max_wal_size", "16GB", "autovacuum", "off");

    final Options options;
    final Path scratch;
    final TestPostgres warehouse;
    private final Path work;
    private final PostgresCluster server;
    private final Connection observer;
    private final Service product;
    private int datasets;

    Rig(Options options) throws IOException, SQLException {
        this.options = options;
        work = Files.createDirectories(options.work).toRealPath();
        scratch = work.resolve("scratch");
        Path logs = work.resolve("product");
        FileSystemUtils.deleteRecursively(scratch);
        FileSystemUtils.deleteRecursively(logs);
        server = PostgresCluster.start(Files.createDirectories(scratch).resolve("postgres"), SERVER, options.postgres);
        warehouse = server.newDatabase();
        observer = warehouse.connect();
        Service.Builder solo = Service.role("solo")
                .database(server.newDatabase())
                .folder(Files.createDirectories(logs))
                .set("BLOCKFERRY_DATA_ROOTS", work + (options.data == null ? "" : "," + options.data.toRealPath()))
                // Undoes what makes the tests' processes start quickly.
                .jvmFlag("-XX:TieredStopAtLevel=4")
                .jvmFlag("-XX:-UseSerialGC")
                .jvmFlag("-Xmx512m");
        options.jvmFlags.forEach(solo::jvmFlag);
        product = solo.launch();
        product.post(
                        "/providers",
                        Map.of("name", "warehouse", "kind", "postgres", "url", warehouse.url(), "data_schema", "eth"))
                .ok();
    }

    String describe() {
        return "%d %s cores, Java %s with a 512 MB heap, PostgreSQL %s %s lz4, scale %s, medians of %d rounds"
                .formatted(
                        Runtime.getRuntime().availableProcessors(),
                        System.getProperty("os.arch"),
                        Runtime.version(),
                        warehouse.query("SHOW server_version").getFirst(),
                        server.hasLz4() ? "with" : "WITHOUT",
                        options.scale,
                        options.rounds);
    }

    /** A folder that is filled once and kept for later runs. */
    Path cached(String name, Consumer<Path> fill) throws IOException {
        Path folder = work.resolve("data").resolve(name);
        if (Files.notExists(folder)) {
            Path partial = Files.createDirectories(scratch.resolve(name));
            fill.accept(partial);
            Files.createDirectories(folder.getParent());
            Files.move(partial, folder);
        }
        return folder;
    }

    /** Returns the dataset's name. */
    String register(Path folder) throws IOException {
        return register(Map.of("kind", "amp", "location", folder.toRealPath().toString()));
    }

    String register(Map<String, String> source) {
        String name = "chain" + datasets++;
        product.post("/datasets", Map.of("namespace", "bench", "name", name, "version", "1.0.0", "source", source))
                .ok();
        return name;
    }

    /** Returns the job's path. */
    String start(String dataset, Map<String, ?> fields) {
        Map<String, Object> job = new HashMap<>(fields);
        job.putAll(Map.of("kind", "adbc", "dataset_namespace", "bench", "dataset_name", dataset, "version", "1.0.0"));
        job.put("provider", "warehouse");
        return "/jobs/" + product.post("/jobs", job).ok().get("job_id").asLong();
    }

    void stop(String job) throws Exception {
        product.put(job + "/stop").ok();
        awaitStatus(job, "STOPPED");
    }

    record Export(String job, Cost cost) {}

    /** Exports a table afresh, timed from the request until its last row is committed, and counts the rows. */
    Export export(String dataset, Extent table, Map<String, ?> fields) throws Exception {
        Map<String, Object> one = new HashMap<>(fields);
        one.put("tables", List.of(table.name()));
        Export export = exportAll(dataset, List.of(table.name()), table.lastBlock(), one);
        assertRows(table.name(), table.rows());
        return export;
    }

    /** The same into partitions, timed until the job has completed, since indexes may follow the last row. */
    Export exportPartitioned(String dataset, Extent table, long partitionBlocks) throws Exception {
        drop(table.name());
        Map<String, Object> fields = new HashMap<>(partitioned(table.name(), partitionBlocks));
        fields.put("end_block", table.lastBlock());
        String[] job = new String[1];
        Cost cost = timeProduct(() -> {
            job[0] = start(dataset, fields);
            awaitPosition(job[0], table.name(), table.lastBlock(), CLOSELY);
            awaitStatus(job[0], "COMPLETED", CLOSELY);
        });
        assertRows(table.name(), table.rows());
        assertThat(partitionsOf(table.name())).as("partitions").isNotEmpty();
        assertThat(number("""
                SELECT count(*) FROM pg_inherits WHERE inhparent = 'eth.%s'::regclass
                AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = inhrelid AND indisvalid)""".formatted(table.name())))
                .as("partitions without an index")
                .isZero();
        return new Export(job[0], cost);
    }

    static Map<String, ?> partitioned(String table, long blocks) {
        return Map.of("tables", List.of(table), "table_options", Map.of(table, Map.of("partition_blocks", blocks)));
    }

    List<String> partitionsOf(String table) {
        return warehouse.query(
                "SELECT inhrelid::regclass FROM pg_inherits WHERE inhparent = to_regclass('eth.%s')".formatted(table));
    }

    /** Exports the tables of a job afresh, timed until all have reached the block. */
    Export exportAll(String dataset, List<String> tables, long lastBlock, Map<String, ?> fields) throws Exception {
        for (String table : tables) {
            drop(table);
        }
        Map<String, Object> bounded = new HashMap<>(fields);
        bounded.put("end_block", lastBlock);
        String[] job = new String[1];
        Cost cost = timeProduct(() -> {
            job[0] = start(dataset, bounded);
            for (String table : tables) {
                awaitPosition(job[0], table, lastBlock, CLOSELY);
            }
        });
        awaitStatus(job[0], "COMPLETED");
        return new Export(job[0], cost);
    }

    /** Compares the table with its source, and fails if they differ. */
    Cost verify(String job) throws Exception {
        JsonNode[] report = new JsonNode[1];
        Cost cost = timeProduct(() -> {
            long id = product.post(job + "/verify", Map.of())
                    .ok()
                    .get("operation_id")
                    .asLong();
            report[0] = awaitStatus("/operations/" + id, "COMPLETED");
        });
        assertThat(report[0].get("tables").values())
                .isNotEmpty()
                .allMatch(table -> table.get("equal").asBoolean());
        return cost;
    }

    void assertRows(String table, long rows) {
        assertThat(warehouse.query("SELECT count(*) FROM eth." + table)).containsExactly(Long.toString(rows));
    }

    void drop(String table) throws SQLException {
        // One by one, because thousands would exhaust the server's locks.
        try (Statement statement = observer.createStatement()) {
            for (String partition : partitionsOf(table)) {
                statement.execute("DROP TABLE " + partition);
            }
        }
        warehouse.execute("DROP TABLE IF EXISTS eth." + table);
        if (hasState()) {
            warehouse.execute("DELETE FROM amp.amp_export_state WHERE target_table = '" + table + "'");
        }
        warehouse.execute("CHECKPOINT");
    }

    Cost timeProduct(Cost.Work timed) throws Exception {
        return Cost.of(product.pid(), server.postmaster(), timed);
    }

    Cost timeHere(Cost.Work timed) throws Exception {
        return Cost.of(ProcessHandle.current().pid(), server.postmaster(), timed);
    }

    long peakMegabytes() {
        return Cost.peakMegabytes(product.pid());
    }

    /** Runs each contender once unmeasured, then once a round in shuffled order, and prints what each cost. */
    Map<String, List<Cost>> race(Map<String, Callable<Cost>> contenders) throws Exception {
        Map<String, List<Cost>> costs = new LinkedHashMap<>();
        List<String> order = new ArrayList<>(contenders.keySet());
        Collections.sort(order);
        for (String name : order) {
            contenders.get(name).call();
            costs.put(name, new ArrayList<>());
        }
        Random random = new Random(1);
        for (int round = 0; round < options.rounds; round++) {
            Collections.shuffle(order, random);
            for (String name : order) {
                costs.get(name).add(contenders.get(name).call());
            }
        }
        costs.forEach(Report::costs);
        return costs;
    }

    void awaitPosition(String job, String table, long block, Duration interval) throws Exception {
        String sql = "SELECT count(*) FROM amp.amp_export_state WHERE target_table = '%s' AND block_number = %d"
                .formatted(table, block);
        poll(job, interval, this::hasState);
        poll(job, interval, () -> number(sql) > 0);
    }

    /** Asks the API only once a second, so that watching costs the product next to nothing. */
    void poll(String job, Duration interval, Callable<Boolean> condition) throws Exception {
        long start = System.nanoTime();
        for (long seconds = 0; !condition.call(); Thread.sleep(interval)) {
            if (Duration.ofNanos(System.nanoTime() - start).toSeconds() > seconds) {
                JsonNode status = product.get(job).ok();
                if (status.get("status").asString().equals("FATAL") || ++seconds > PATIENCE.toSeconds()) {
                    throw new AssertionError(status + "\n" + product.log());
                }
            }
        }
    }

    long number(String sql) throws SQLException {
        try (PreparedStatement statement = observer.prepareStatement(sql);
                ResultSet result = statement.executeQuery()) {
            result.next();
            return result.getLong(1);
        }
    }

    @Override
    public void close() throws IOException, SQLException {
        try (server;
                observer) {
            product.terminate();
        }
        FileSystemUtils.deleteRecursively(scratch);
    }

    private boolean hasState() throws SQLException {
        return number("SELECT count(to_regclass('amp.amp_export_state'))") > 0;
    }

    private JsonNode awaitStatus(String path, String status) throws Exception {
        return awaitStatus(path, status, Duration.ofMillis(50));
    }

    private JsonNode awaitStatus(String path, String status, Duration interval) throws Exception {
        poll(
                path,
                interval,
                () -> product.get(path).ok().get("status").asString().equals(status));
        return product.get(path).ok();
    }
}
