package dev.blockferry.control.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.control.job.Export;
import dev.blockferry.demo.SyntheticTable;
import dev.blockferry.testing.Reply;
import dev.blockferry.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class NamedExportsTest extends SoloTestBase {
    @Test
    void aChangeHandsOverToANewJobAndTheSameBodyChangesNothing() {
        Export export = new Export(solo, root, warehouse);
        SyntheticTable chain = export.chain().extend(50);
        long first = export.put().get("job_id").asLong();
        export.awaitPosition(50);

        assertThat(export.put("max_streams", 0, "kind", null).get("changed").asBoolean())
                .isFalse();
        JsonNode changed = export.put("max_rows_per_second", 9_000);
        export.awaitPosition(chain.reorg(48, 60, "b").head());

        assertThat(changed.get("job_id").asLong()).isGreaterThan(first);
        assertThat(solo.get("/jobs/" + first).ok().get("status").asString()).isEqualTo("STOPPED");
        assertThat(solo.get(export.path()).ok().get("export").asString()).isEqualTo(export.name());
        assertThat(named(export).at("/request/max_rows_per_second").asInt()).isEqualTo(9_000);
        export.assertHolds(chain);
    }

    @Test
    void aRequestThatMayOnlyCreateLeavesAnExportAlone() {
        Export export = new Export(solo, root, warehouse);
        export.chain().extend(10);
        var creator = solo.withHeader("If-None-Match", "*");
        JsonNode created =
                creator.put(path(export), export.body("end_block", 5)).ok();

        creator.put(path(export), export.body()).assertRefused(412, "EXPORT_EXISTS", export.name());

        assertThat(named(export).get("job_id")).isEqualTo(created.get("job_id"));
    }

    @Test
    void aBodyThatOnlyTheDestinationWouldRefuseLeavesTheJobAlone() {
        Export export = new Export(solo, root, warehouse);
        SyntheticTable chain = export.chain().extend(10);
        long job = export.put().get("job_id").asLong();
        export.awaitPosition(10);

        Reply plan = solo.post(path(export) + "/plan", export.body("binary_as", "hex"));
        solo.put(path(export), export.body("binary_as", "hex"))
                .assertRefused(400, "DATASET_VERSION_CHANGED", "job " + job + " goes on");
        solo.put(path(export), export.body("tables", List.of("absent"))).assertRefused(404, "TABLE_NOT_FOUND");

        assertThat(plan.ok().at("/dry_run/tables/events/error/error_code").asString())
                .isEqualTo("DATASET_VERSION_CHANGED");
        assertThat(named(export).get("job_id").asLong()).isEqualTo(job);
        export.awaitPosition(chain.extend(20).head());
    }

    @Test
    void aPausedExportStaysPausedThroughAChangeAndResumesWithIt() {
        Export export = new Export(solo, root, warehouse);
        SyntheticTable chain = export.chain().extend(10);
        export.put();
        export.awaitPosition(10);
        export.stop();
        chain.extend(30);

        assertThat(export.put("end_block", 20).get("paused").asBoolean()).isTrue();
        assertThat(export.status()).isEqualTo("STOPPED");
        export.resume();

        export.awaitStatus("COMPLETED");
        export.assertHolds(Export.EVENTS, chain, 0, 20);
    }

    @Test
    void resumingKeepsWhatLatestMeant() throws IOException {
        Export export = new Export(solo, root, warehouse);
        SyntheticTable chain = export.chain().extend(10);
        export.put("end_block", "latest");
        export.awaitStatus("COMPLETED");
        assertThat(solo.post(path(export) + "/pause").ok().get("paused").asBoolean())
                .isTrue();
        Files.delete(chain.extend(20).extend(30).extend(40).files().get(2).path());
        export.register("2.0.0");
        export.request("end_block", "-5").assertRefused(400, "END_BLOCK_UNRESOLVED", "SOURCE_GAP");

        export.resume();

        export.awaitStatus("COMPLETED");
        export.assertHolds(Export.EVENTS, chain, 0, 10);
    }

    @Test
    void latestDuringAReorgIsTheHeadOfTheNewFork() throws IOException {
        Export export = new Export(solo, root, warehouse);
        SyntheticTable chain = export.chain().extend(19, 10);
        Path link = chain.reorg(15, 19, "b").files().getLast().path();
        chain.extend(22).extend(24);
        Path unwritten = Files.move(link, root.resolve(export.name() + ".link"));

        export.put("end_block", "-1");
        export.awaitError("SOURCE_GAP");
        Files.move(unwritten, link);

        export.awaitStatus("COMPLETED");
        export.assertHolds(Export.EVENTS, chain, 0, 23);
    }

    @Test
    void resumingTriesAFailedTableAgainWhileTheOthersRun() {
        Export export = new Export(solo, root, warehouse);
        SyntheticTable chain = export.chain().extend(10);
        export.chain("other").extend(10);
        export.execute("CREATE SCHEMA IF NOT EXISTS $; CREATE VIEW $.events AS SELECT 1");
        export.put();
        export.awaitTable(Export.EVENTS, table -> table.get("state").asString().equals("FAILED"));
        export.execute("DROP VIEW $.events");

        assertThat(export.resume().get("changed").asBoolean()).isTrue();
        export.awaitPosition(10);
        assertThat(export.resume().get("changed").asBoolean()).isFalse();
        export.assertHolds(chain);
    }

    @Test
    void theTablesStayReservedWhileTheOldJobCannotStop() throws Exception {
        Export export = new Export(solo, root, warehouse);
        SyntheticTable chain = export.chain().extend(10);
        export.put();
        export.awaitPosition(10);
        try (Connection blocker = warehouse.connect();
                Statement statement = blocker.createStatement()) {
            blocker.setAutoCommit(false);
            statement.execute("LOCK TABLE " + export.name() + ".events IN SHARE MODE");
            chain.extend(20);
            export.awaitTable(Export.EVENTS, table -> table.path("source_head").asLong(0) == 20);
            solo.post(path(export) + "/pause").ok();
            export.resume();

            assertThat(export.request().status()).isEqualTo(409);
            solo.post(export.path() + "/reset", Export.fields()).assertRefused(409, "ADBC_TABLE_IN_USE");
        }
        export.awaitPosition(20);
        export.assertHolds(chain);
    }

    @Test
    void aChangeThatAResumeOvertakesIsRehearsed() throws SQLException {
        Export export = new Export(solo, root, warehouse);
        SyntheticTable chain = export.chain().extend(10);
        export.put();
        export.awaitPosition(10);
        export.stop();

        CompletableFuture<JsonNode> resume;
        CompletableFuture<Reply> change;
        try (var _ = holding(
                control,
                "SELECT pg_advisory_xact_lock(hashtextextended('blockferry.named_export %s', 0))"
                        .formatted(export.name()))) {
            resume = CompletableFuture.supplyAsync(export::resume, Thread::startVirtualThread);
            awaitQueue(1);
            change = CompletableFuture.supplyAsync(
                    () -> solo.put(path(export), export.body("binary_as", "hex")), Thread::startVirtualThread);
            awaitQueue(2);
        }

        change.join()
                .assertRefused(
                        400, "DATASET_VERSION_CHANGED", "job " + resume.join().get("job_id") + " goes on");
        export.awaitPosition(chain.extend(20).head());
    }

    @Test
    void pausingOrDeletingEndsAWaitingSuccessorAtOnce() throws SQLException {
        Export export = new Export(solo, root, warehouse);
        SyntheticTable chain = export.chain().extend(10);
        JsonNode first = export.put().get("job_id");
        export.awaitPosition(10);

        // The first job cannot end meanwhile.
        try (var _ = holding(control, "SELECT FROM blockferry.table_run WHERE job_id = " + first + " FOR SHARE")) {
            solo.post(path(export) + "/pause").ok();
            JsonNode waiting = export.resume().get("job_id");
            solo.post("/jobs/" + waiting + "/repair").assertRefused(409, "ADBC_TABLE_IN_USE", "in a few seconds");
            solo.post(path(export) + "/pause").ok();
            assertThat(control.query("SELECT state FROM blockferry.table_run WHERE job_id = " + waiting))
                    .containsExactly("STOPPED");

            export.resume();
            solo.delete(path(export)).ok();
            export.put();
        }
        export.awaitPosition(chain.extend(20).head());
        export.assertHolds(chain);
    }

    @Test
    void aScheduledVerifyStopsWithItsExport() throws SQLException {
        Export export = new Export(solo, root, warehouse);
        export.chain().extend(10);
        JsonNode job = export.put("end_block", 10, "verify_every_secs", 1).get("job_id");
        export.awaitStatus("COMPLETED");
        String verifying =
                "SELECT id FROM blockferry.job WHERE active AND stop_requested_at IS NULL AND export_id = " + job;

        try (var _ = holding(warehouse, "LOCK TABLE " + export.name() + ".events")) {
            List<String> stuck = Export.patiently().until(() -> control.query(verifying), ids -> !ids.isEmpty());
            solo.delete(path(export)).ok();
            assertThat(control.query(verifying)).doesNotContainAnyElementsOf(stuck);
            Export.patiently().until(() -> solo.delete(export.path()).status() == 204);
        }
    }

    @Test
    void simultaneousChangesLeaveOneJob() {
        Export export = new Export(solo, root, warehouse);
        SyntheticTable chain = export.chain().extend(10);
        export.body();

        List<CompletableFuture<Reply>> puts = IntStream.range(0, 6)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> solo.put(path(export), export.body("max_rows_per_second", 100_000 + i)),
                        Thread::startVirtualThread))
                .toList();

        assertThat(puts).allSatisfy(put -> put.join().ok());
        export.resume();
        export.awaitPosition(chain.extend(20).head());
        export.assertHolds(chain);
        Export.patiently()
                .until(() -> control.query("SELECT count(*) FROM blockferry.job WHERE active AND export_name = '%s'"
                                .formatted(export.name()))
                        .equals(List.of("1")));
    }

    @Test
    void anExportKeepsItsJobUntilItIsDeleted() {
        Export export = new Export(solo, root, warehouse);
        SyntheticTable chain = export.chain().extend(10);
        export.put("end_block", 10);
        export.awaitStatus("COMPLETED");

        solo.delete(export.path()).assertRefused(409, "JOB_CONFLICT", "export " + export.name());
        solo.delete("/jobs").ok();
        assertThat(named(export).get("job_status").asString()).isEqualTo("COMPLETED");

        solo.delete(path(export)).ok();
        solo.get(path(export)).assertRefused(404, "EXPORT_NOT_FOUND");
        solo.delete(export.path()).ok();
        export.assertHolds(chain);
    }

    @Test
    void anotherJobsTablesAndABadNameAreRefused() {
        Export export = new Export(solo, root, warehouse);
        export.chain().extend(10);
        export.start();

        solo.put(path(export), export.body()).assertRefused(409, "ACTIVE_JOB_CONFLICT");
        solo.put("/exports/USDC", export.body()).assertRefused(400, "INVALID_EXPORT_NAME", "lower-case");
        solo.get(path(export)).assertRefused(404, "EXPORT_NOT_FOUND");
    }

    /** Holds the statement's locks until it is closed. */
    private static Connection holding(TestPostgres database, String sql) throws SQLException {
        Connection connection = database.connect();
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
        return connection;
    }

    private void awaitQueue(int requests) {
        String waiting =
                "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'";
        Export.patiently().until(() -> control.query(waiting).size() == requests);
    }

    private JsonNode named(Export export) {
        return solo.get(path(export)).ok();
    }

    private static String path(Export export) {
        return "/exports/" + export.name();
    }
}
