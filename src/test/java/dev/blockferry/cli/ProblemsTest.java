package dev.blockferry.cli;

import static dev.blockferry.control.job.Export.EVENTS;
import static dev.blockferry.control.job.Export.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.blockferry.control.job.Export;
import dev.blockferry.demo.SyntheticTable;
import dev.blockferry.testing.Service;
import dev.blockferry.testing.TcpProxy;
import dev.blockferry.testing.TestPostgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Problems as their users meet them. The cases mostly wait, so they run side by side, under two controllers. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ProblemsTest {
    private final TestPostgres control = TestPostgres.newDatabase();
    private final TestPostgres warehouse = TestPostgres.newDatabase();
    private final List<JsonNode> accepted = new CopyOnWriteArrayList<>();
    private final AtomicInteger refusalsLeft = new AtomicInteger(2);

    private Path root;
    private HttpServer receiver;
    private Service solo;
    private Service second;
    private Shell shell;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        root = folder;
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", exchange -> {
            JsonNode body = Json.MAPPER.readTree(exchange.getRequestBody());
            boolean refused = refusalsLeft.getAndDecrement() > 0;
            if (!refused) {
                accepted.add(body);
            }
            exchange.sendResponseHeaders(refused ? 503 : 204, -1);
            exchange.close();
        });
        receiver.start();
        solo = service("solo");
        second = service("controller");
        shell = Shell.at(solo.url());
    }

    private Service service(String role) {
        return Service.role(role)
                .database(control)
                .folder(root)
                .set(
                        "BLOCKFERRY_WEBHOOK_URL",
                        "http://127.0.0.1:%d/secret"
                                .formatted(receiver.getAddress().getPort()))
                .start();
    }

    @AfterAll
    void stop() {
        second.close();
        solo.close();
        receiver.stop(0);
    }

    @Test
    void eachStallShowsUntilItIsMendedAndTheWebhookHearsOfItOnce() throws Exception {
        List<Callable<?>> cases = List.of(
                this::aGapOutlastsAHandover,
                () -> aMissingFirstFileHoldsUpTheTable("refuse"),
                () -> aMissingFirstFileHoldsUpTheTable("rebuild"),
                this::aLockedTableIsTrulyBehind,
                this::aDryRunWaitsOnceForLockedTables,
                this::aHangingDestinationHoldsUpTheExportAndItsOperation,
                this::aFailedTableShowsBehindARunningJobAndOutlivesIt,
                this::aScheduleFindsADifferenceThatALaterJobRepairs);
        try (var threads = Executors.newCachedThreadPool()) {
            for (Future<?> done : cases.stream().map(threads::submit).toList()) {
                done.get();
            }
        }

        patiently().until(() -> shell.run("status --check").code() == 0);
        patiently()
                .until(() -> control.query("SELECT 1 FROM blockferry.webhook_message")
                        .isEmpty());
        Map<Long, List<String>> lives = new HashMap<>();
        accepted.forEach(body -> body.get("problems")
                .forEach(problem -> lives.computeIfAbsent(problem.get("id").asLong(), _ -> new ArrayList<>())
                        .add(body.get("event").asString())));
        assertThat(lives.values())
                .hasSizeGreaterThanOrEqualTo(cases.size() - 1) // A dry run raises none.
                .allMatch(life -> String.join(" ", life).matches("began (worsened )?(ended|dismissed)"));
        assertThat(accepted).anyMatch(body -> body.get("text").asString().contains("SOURCE_GAP"));
    }

    private Export aGapOutlastsAHandover() throws IOException {
        Export export = new Export(solo, root, warehouse);
        SyntheticTable chain = export.chain().extend(10);
        List<Path> before = files(export);
        chain.extend(20);
        Path missing = files(export).stream()
                .filter(file -> !before.contains(file))
                .findAny()
                .orElseThrow();
        chain.extend(30);
        Path aside = Files.move(missing, root.resolve("aside"));
        long job = export.put().get("job_id").asLong();

        JsonNode gap = await(export, "SOURCE_GAP");
        shell.run("job wait {} --timeout 1", job).exits(Exit.TIMED_OUT);
        assertThat(shell.run("status --check").exits(Exit.CHECK_FAILED).out()).contains("SOURCE_GAP", export.name());
        shell.run("problem dismiss {}", gap.get("id")).fails(Exit.REFUSED, "PROBLEM_ONGOING");
        assertThat(export.events("PROBLEM_BEGAN")).hasSize(1);
        patiently()
                .until(() -> second.get("/metrics")
                        .text()
                        .contains("blockferry_problem{code=\"SOURCE_GAP\",export=\"" + export.name()));

        JsonNode next = export.put("max_streams", 1).get("job_id");
        patiently().until(() -> await(export, "SOURCE_GAP").get("job_id").equals(next));
        assertThat(await(export, "SOURCE_GAP").get("id")).isEqualTo(gap.get("id"));

        Files.move(aside, missing);
        return awaitNone(export);
    }

    private Export aMissingFirstFileHoldsUpTheTable(String onVersionChange) throws IOException {
        Export export = new Export(solo, root, warehouse);
        SyntheticTable chain = export.chain().extend(19, 10);
        Path first = chain.files().getFirst().path();
        Path aside = Files.move(first, root.resolve(export.name() + ".aside"));
        shell.piping("""
                        {"kind": "evm-rpc", "network": "testnet", "start_block": 0,
                         "tables": {"events": {"network": "testnet", "schema": {"arrow": {"fields": []}}}}}""")
                .run("dataset register {} - --location {}", "acme/" + export.name() + "@2.0.0", export.source())
                .ok();
        long job =
                export.put("on_version_change", onVersionChange).get("job_id").asLong();

        assertThat(await(export, "SOURCE_GAP").get("message").asString()).contains("begins at block 10");
        shell.run("job wait {} --timeout 1", job).exits(Exit.TIMED_OUT);

        Files.move(aside, first);
        export.awaitPosition(19);
        export.assertHolds(chain);
        return awaitNone(export);
    }

    private Export aLockedTableIsTrulyBehind() throws SQLException {
        Export export = new Export(solo, root, warehouse);
        SyntheticTable chain = export.chain().extend(10);
        export.put();
        export.awaitPosition(10);
        try (Connection other = warehouse.connect();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            statement.execute("LOCK TABLE " + export.name() + ".events");
            chain.extend(11);
            export.awaitTable(EVENTS, table -> table.path("blocks_behind").asLong(0) == 1);
            chain.extend(135);

            export.awaitTable(EVENTS, table -> table.path("blocks_behind").asLong(0) == 125);
            await(export, "TABLE_STALLED|DESTINATION_BLOCKED");
        }
        return awaitNone(export);
    }

    private Export aDryRunWaitsOnceForLockedTables() throws SQLException {
        Export export = new Export(solo, root, warehouse);
        List.of("a", "b", "c").forEach(table -> export.chain(table).extend(1));
        export.complete("end_block", 1);
        try (Connection other = warehouse.connect();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            statement.execute("LOCK TABLE $.a, $.b, $.c".replace("$", export.name()));

            assertThat(solo.post("/jobs/dry-run", export.body()).ok().findValuesAsString("error_message"))
                    .satisfiesExactly(
                            first -> assertThat(first)
                                    .startsWith("The destination did not answer about table a within 10 s"),
                            second -> assertThat(second).startsWith("Not checked, because of table a: The"),
                            third -> assertThat(third).startsWith("Not checked, because of table a: The"));
        }
        return export;
    }

    private Export aHangingDestinationHoldsUpTheExportAndItsOperation() {
        try (TcpProxy route = TcpProxy.to(warehouse)) {
            Export export = new Export(solo, root, warehouse, route.inFrontOf(warehouse));
            SyntheticTable chain = export.chain().extend(10);
            export.chain("other").extend(10);
            export.put();
            export.awaitPosition(10);
            route.blackhole();
            chain.extend(135);

            JsonNode plan = solo.post("/exports/" + export.name() + "/plan", export.body())
                    .ok();
            assertThat(plan.findValuesAsString("error_code"))
                    .containsExactly("DESTINATION_UNREACHABLE", "DESTINATION_UNREACHABLE");
            await(export, "TABLE_STALLED");

            route.refuse();
            route.cutAll();
            export.begin("verify");
            patiently().until(() -> problems(export).stream().anyMatch(problem -> problem.hasNonNull("operation_id")));
            route.restore();
            return awaitNone(export);
        }
    }

    private Export aFailedTableShowsBehindARunningJobAndOutlivesIt() {
        Export export = new Export(solo, root, warehouse);
        export.chain().extend(10);
        export.chain("other").extend(10);
        export.chain("unwanted").extend(10);
        export.execute(
                "CREATE SCHEMA IF NOT EXISTS $; CREATE VIEW $.events AS SELECT 1; CREATE VIEW $.unwanted AS SELECT 1");
        export.put();
        patiently().until(() -> problems(export).size() == 2);
        export.awaitStatus("RUNNING");

        export.stop();
        solo.delete("/exports/" + export.name()).ok();
        solo.delete(export.path()).ok();
        assertThat(problems(export))
                .hasSize(2)
                .allMatch(problem -> problem.get("job_id").isNull()
                        && problem.get("severity").asString().equals("critical"));

        export.execute("DROP VIEW $.events");
        export.complete("tables", List.of(EVENTS), "end_block", 10);
        assertThat(problems(export))
                .map(problem -> problem.get("table").asString())
                .containsExactly("unwanted");
        shell.run("problem dismiss {}", problems(export).getFirst().get("id")).ok();
        shell.run("problem dismiss 999999").exits(Exit.NOT_FOUND);
        return awaitNone(export);
    }

    private Export aScheduleFindsADifferenceThatALaterJobRepairs() {
        Export export = new Export(solo, root, warehouse);
        export.chain().extend(20);
        export.put("verify_every_secs", 1);
        export.awaitPosition(20);
        export.execute("DELETE FROM $.events WHERE _block_num = 7");
        await(export, "TABLE_DIFFERS");
        String verifies =
                "SELECT %s FROM blockferry.job WHERE kind = 'VERIFY' AND export_name = '" + export.name() + "'";
        List<String> first = control.query(verifies.formatted("min(id)"));

        export.put("verify_every_secs", 2);
        patiently().until(() -> {
            assertThat(control.query(verifies.formatted("count(*) <= 5 AND count(*) FILTER (WHERE active) <= 1")))
                    .containsAnyOf("t", "true");
            return !control.query(verifies.formatted("min(id)")).equals(first);
        });

        export.put();
        export.awaitPosition(20);
        patiently()
                .until(() ->
                        control.query(verifies.formatted("id") + " AND active").isEmpty());
        export.operate("repair", "start_block", 8);
        export.awaitOperation(export.begin("repair", "start_block", 500), "FATAL");
        assertThat(problems(export))
                .map(problem -> problem.get("code").asString())
                .containsExactly("TABLE_DIFFERS", "REPAIR_INCOMPLETE");
        export.operate("repair");
        assertThat(problems(export)).isEmpty();
        return export;
    }

    private static List<Path> files(Export export) throws IOException {
        try (Stream<Path> all = Files.walk(export.source())) {
            return all.filter(file -> file.toString().endsWith(".parquet")).toList();
        }
    }

    private List<JsonNode> problems(Export export) {
        return solo.get("/problems")
                .ok()
                .get("problems")
                .valueStream()
                .filter(problem -> problem.get("export").asString("").equals(export.name()))
                .toList();
    }

    private JsonNode await(Export export, String codes) {
        return patiently()
                .until(
                        () -> problems(export).stream()
                                .filter(problem ->
                                        problem.get("code").asString().matches(codes))
                                .findAny(),
                        Optional::isPresent)
                .orElseThrow();
    }

    private Export awaitNone(Export export) {
        patiently().until(() -> problems(export), List::isEmpty);
        solo.delete("/exports/" + export.name()).ok();
        return export;
    }
}
