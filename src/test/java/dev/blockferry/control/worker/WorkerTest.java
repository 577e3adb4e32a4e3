package dev.blockferry.control.worker;

import static dev.blockferry.control.job.Export.EVENTS;
import static dev.blockferry.control.job.Export.ROWS_PER_BLOCK;
import static dev.blockferry.control.job.Export.fields;
import static dev.blockferry.control.job.Export.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.control.job.Export;
import dev.blockferry.demo.SyntheticTable;
import dev.blockferry.source.files.DuckFolder;
import dev.blockferry.testing.Service;
import dev.blockferry.testing.TcpProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Exports from end to end, on one worker with a single backfill slot and small microbatches. */
class WorkerTest extends SoloTestBase {
    private Export export;

    @Override
    Service start(Service.Builder builder) {
        return builder.set("BLOCKFERRY_WORKER_ID", "pod-0")
                .set("BLOCKFERRY_WORKER_BACKFILL_SLOTS", "1")
                .set("BLOCKFERRY_WORKER_MICROBATCH_MAX_INTERVAL", "10")
                .set("BLOCKFERRY_WORKER_SPARSE_RANGE", "0")
                .start();
    }

    @BeforeEach
    void newExport() {
        export = new Export(solo, root, warehouse);
    }

    @Test
    void aJobCountsOnlyTheRowsThatItWrote() {
        SyntheticTable chain = export.chain().extend(99);
        export.complete("start_block", 10, "end_block", 39);
        assertThat(export.table().get("rows_written").asLong()).isEqualTo(30 * ROWS_PER_BLOCK);
        export.complete("end_block", "latest");

        export.assertHolds(EVENTS, chain, 10, 99);
        JsonNode table = export.table();
        assertThat(table.get("state").asString()).isEqualTo("COMPLETED");
        assertThat(table.get("rows_written").asLong()).isEqualTo(60 * ROWS_PER_BLOCK);
        assertThat(table.get("start_block").asLong()).isEqualTo(10);
        assertThat(table.get("current_block").asLong()).isEqualTo(99);
        assertThat(table.get("blocks_behind").asLong()).isZero();
        assertThat(table.get("worker_id").asString()).startsWith("pod-0-");
        assertThat(solo.get(export.path() + "/events").ok().findValuesAsString("event_type"))
                .containsExactly("SCHEDULED", "RUNNING", "TABLE_COMPLETED", "COMPLETED");
        JsonNode samples = solo.get(export.path() + "/history").ok().at("/tables/events");
        assertThat(samples.get(samples.size() - 1).get("current_block").asLong())
                .isEqualTo(99);
    }

    @Test
    void aFollowerReportsReorgsAndHasMetricsUntilItStops() {
        SyntheticTable chain = export.chain().extend(20);
        long job = export.start();
        export.awaitPosition(20);
        chain.reorg(18, 25, "b");
        JsonNode table = export.awaitPosition(25);

        export.assertHolds(chain);
        assertThat(table.get("reorgs").asLong()).isOne();
        assertThat(table.at("/last_reorg/fork_block").asLong()).isEqualTo(18);
        assertThat(export.events("REORG"))
                .singleElement()
                .satisfies(event ->
                        assertThat(event.at("/reorg/rows_retired").asLong()).isEqualTo(3 * ROWS_PER_BLOCK));
        String labels = "{export=\"\",job_id=\"%d\",table=\"events\"}".formatted(job);
        assertThat(solo.get("/metrics").text())
                .contains(
                        "blockferry_table_position" + labels + " 25",
                        "blockferry_table_blocks_behind" + labels + " 0",
                        "blockferry_table_seconds_behind" + labels + " 0",
                        "blockferry_table_rows_total" + labels + " " + 29 * ROWS_PER_BLOCK,
                        "blockferry_table_reorgs_total" + labels + " 1",
                        "blockferry_table_retries_total" + labels + " 0",
                        "blockferry_table_bytes_total" + labels,
                        "blockferry_table_commit_seconds_count" + labels,
                        "blockferry_table_seconds_since_progress" + labels,
                        "blockferry_jobs{status=\"FATAL\"}",
                        "blockferry_worker_lease_valid 1");

        export.stop();
        patiently().until(() -> !solo.get("/metrics").text().contains(labels));
        assertThat(solo.get(export.path() + "/events").ok().findValuesAsString("event_type"))
                .endsWith("STOP_REQUESTED", "STOPPING", "STOPPED");
    }

    @Test
    void aJobCountsTheLogsThatItCouldNotDecode() throws Exception {
        try (var folder = new DuckFolder(Files.createDirectories(export.source()))) {
            folder.copy("""
                    SELECT range AS block_number, 0 AS log_index, unhex(repeat('11', 20)) AS address,
                      unhex('ddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef') AS topic0,
                      unhex(repeat('00', 32)) AS topic1, topic1 AS topic2, NULL::BLOB AS topic3,
                      unhex(repeat('ff', CASE WHEN range % 5 = 0 THEN 31 ELSE 32 END)) AS data
                    FROM range(50)""", "logs/all.parquet", "");
        }
        export.register("1.0.0", "parquet");
        Object contracts = fields(
                "token",
                fields("abi", List.of("event Transfer(address indexed from, address indexed to, uint256 value)")));
        export.complete("contracts", contracts, "end_block", 19);
        assertThat(export.table("token_transfer").get("decode_errors").asLong()).isEqualTo(4);

        long job = export.start("contracts", contracts);
        patiently()
                .until(() ->
                        export.table("token_transfer").path("current_block").asLong(0) == 49);
        assertThat(export.table("token_transfer").get("decode_errors").asLong()).isEqualTo(6);
        assertThat(solo.get("/metrics").text())
                .contains("blockferry_table_decode_errors_total{export=\"\",job_id=\"%d\",table=\"token_transfer\"} 6"
                        .formatted(job));
        export.stop();
    }

    @Test
    void chosenColumnsGoToTheChosenName() {
        export.chain().extend(5);
        export.complete(
                "end_block",
                5,
                "table_options",
                fields(EVENTS, fields("columns", List.of("fork"), "target_name", "forks")));

        assertThat(export.query("SELECT * FROM $.forks WHERE _block_num = 5"))
                .hasSize(ROWS_PER_BLOCK)
                .containsOnly("5|a");
    }

    @Test
    void theAlertsLearnHowLongAnAppendingTablesBlocksWaitByDesign() {
        export.chain().extend(5);
        long job = export.start("reorg_policy", "append", "commit_interval_secs", 600, "state_heartbeat_secs", 3000);
        export.awaitPosition(5);

        assertThat(solo.get("/metrics").text())
                .contains("blockferry_table_planned_wait_seconds{export=\"\",job_id=\"%d\",table=\"events\"} 4200"
                        .formatted(job));
        export.stop();
    }

    @Test
    void aDryRunSaysHowATablesPositionOverridesTheStartBlock() {
        export.chain().extend(50);
        export.complete("start_block", 20, "end_block", 29);
        IntFunction<JsonNode> from = start -> solo.post("/jobs/dry-run", export.body("start_block", start))
                .ok()
                .at("/tables/events");

        assertThat(from.apply(5).get("skipped_blocks")).hasToString("{\"start_block\":5,\"end_block\":19}");
        assertThat(from.apply(20).hasNonNull("skipped_blocks")).isFalse();
        assertThat(from.apply(30).get("starts_earlier").asBoolean()).isFalse();
        assertThat(from.apply(31).get("starts_earlier").asBoolean()).isTrue();
    }

    @Test
    void aDryRunShowsThePlanAndEveryRefusalAndWritesNothing() {
        export.chain().extend(50);
        export.chain("taken").extend(50);
        export.execute("CREATE SCHEMA $; CREATE TABLE $.taken (colour text)");

        JsonNode report =
                solo.post("/jobs/dry-run", export.body("start_block", 20)).ok();

        assertThat(report.get("runnable").asBoolean()).isFalse();
        assertThat(report.at("/tables/events/ddl").toString()).contains("_block_num", "amp_export_state");
        assertThat(report.at("/tables/events/state_ddl").toString())
                .contains("amp_export_state")
                .doesNotContain("_block_num");
        assertThat(report.at("/tables/events/first_block").asLong()).isEqualTo(20);
        assertThat(report.at("/tables/events/estimated_bytes").asLong()).isPositive();
        assertThat(report.at("/tables/taken/error/error_code").asString()).isEqualTo("SCHEMA_MISMATCH");
        assertThat(export.query("SELECT tablename FROM pg_tables WHERE schemaname LIKE '$%'"))
                .containsExactly("taken");
    }

    @Test
    void aFailedTableLeavesTheOthersRunningAndTheJobIsFatalOnceTheyEnd() {
        SyntheticTable chain = export.chain().extend(5);
        export.chain("taken").extend(5);
        export.execute("CREATE SCHEMA $; CREATE TABLE $.taken (colour text)");
        export.start("end_block", 9);

        JsonNode failed = export.awaitTable(
                "taken", table -> table.get("state").asString().equals("FAILED"));
        export.awaitPosition(5);
        assertThat(failed.at("/error/error_code").asString()).isEqualTo("SCHEMA_MISMATCH");
        assertThat(export.status()).isEqualTo("RUNNING");
        chain.extend(9);
        export.awaitStatus("FATAL");
        export.assertHolds(chain);
        assertThat(export.events("TABLE_FAILED")).hasSize(1);
    }

    @Test
    void anUnreachableDestinationIsRetriedQuietlyAndStarvesNobody() {
        try (TcpProxy proxy = TcpProxy.to(warehouse)) {
            Export cutOff = new Export(solo, root, warehouse, proxy.inFrontOf(warehouse));
            SyntheticTable chain = cutOff.chain().extend(99);
            proxy.refuse();
            cutOff.start("end_block", 99);
            cutOff.awaitStatus("ERROR");
            JsonNode first = cutOff.awaitTable(EVENTS, table -> table.hasNonNull("next_retry_at"));
            assertThat(first.at("/error/error_code").asString()).isEqualTo("DESTINATION_UNREACHABLE");

            export.chain().extend(999);
            export.complete("end_block", 999);
            cutOff.awaitTable(EVENTS, table -> !table.get("last_error_at").equals(first.get("last_error_at")));
            proxy.restore();
            cutOff.awaitStatus("COMPLETED");

            cutOff.assertHolds(chain);
            assertThat(cutOff.table().get("error").isNull()).isTrue();
            assertThat(cutOff.table().at("/last_error/error_code").asString()).isEqualTo("DESTINATION_UNREACHABLE");
            assertThat(cutOff.events("TABLE_RETRYING")).hasSize(1);
        }
    }

    @Test
    void eachOutageHasItsCauseInTheEvents() {
        try (TcpProxy proxy = TcpProxy.to(warehouse)) {
            Export cutOff = new Export(solo, root, warehouse, proxy.inFrontOf(warehouse));
            SyntheticTable chain = cutOff.chain().extend(0);
            cutOff.start();
            cutOff.awaitPosition(0);
            for (int outage = 1; outage <= 2; outage++) {
                proxy.refuse();
                chain.extend(outage);
                cutOff.awaitStatus("ERROR");
                proxy.restore();
                cutOff.awaitPosition(outage);
                cutOff.awaitStatus("RUNNING");
            }

            assertThat(cutOff.events("TABLE_RETRYING"))
                    .map(event -> event.get("error_code").asString())
                    .containsExactly("DESTINATION_UNREACHABLE", "DESTINATION_UNREACHABLE");
            cutOff.stop();
        }
    }

    @Test
    void aJobWhoseDestinationWentAwayCanBeStopped() {
        try (TcpProxy proxy = TcpProxy.to(warehouse)) {
            Export cutOff = new Export(solo, root, warehouse, proxy.inFrontOf(warehouse));
            SyntheticTable chain = cutOff.chain().extend(5);
            cutOff.start();
            cutOff.awaitPosition(5);
            proxy.refuse();
            chain.extend(9);
            cutOff.awaitStatus("ERROR");

            cutOff.stop();
            cutOff.assertHolds(EVENTS, chain, 0, 5);
        }
    }

    @Test
    void aJobWithACommitInDoubtIsStoppedOnlyOnceItIsFenced() {
        try (TcpProxy proxy = TcpProxy.to(warehouse)) {
            proxy.onlyCommitsWith("amp_export_state");
            Export cutOff = new Export(solo, root, warehouse, proxy.inFrontOf(warehouse));
            SyntheticTable chain = cutOff.chain().extend(5);
            cutOff.start();
            cutOff.awaitPosition(5);
            proxy.stallBeforeNextCommit();
            chain.extend(9);
            patiently().until(() -> proxy.cuts() > 0);
            proxy.refuse();
            cutOff.awaitStatus("ERROR");

            solo.put(cutOff.path() + "/stop").ok();
            cutOff.awaitTable(
                    EVENTS,
                    table -> table.at("/error/error_message").asString("").contains("force=true"));
            cutOff.awaitStatus("STOPPING");
            proxy.restore();
            cutOff.awaitStatus("STOPPED");
            cutOff.assertHolds(EVENTS, chain, 0, 5);
        }
    }

    @Test
    void anUnreachableSourceIsToldFromAnIdleOne() throws IOException {
        export.chain().extend(5);
        export.start();
        JsonNode idle = export.awaitTable(
                EVENTS,
                table -> table.get("state").asString().equals("FOLLOWING")
                        && table.path("current_block").asLong(0) == 5);
        assertThat(idle.get("error").isNull()).isTrue();
        assertThat(idle.get("seconds_behind").asLong()).isZero();

        Path away = Files.move(export.source(), root.resolve(export.name() + "-away"));
        export.awaitError("SOURCE_UNREACHABLE");
        Files.move(away, export.source());
        export.awaitTable(EVENTS, table -> table.get("error").isNull());
        export.stop();
    }

    @Test
    void aStopEndsATableThatIsStuckBehindALockAndNothingIsWrittenAfterIt() throws SQLException {
        SyntheticTable chain = export.chain().extend(5);
        export.start();
        export.awaitPosition(5);
        String waiting = "SELECT pid FROM pg_locks WHERE NOT granted AND relation = '$.events'::regclass";

        try (Connection user = warehouse.connect();
                Statement statement = user.createStatement()) {
            user.setAutoCommit(false);
            statement.execute("LOCK TABLE %s.events".formatted(export.name()));
            chain.extend(9);
            patiently().until(() -> !export.query(waiting).isEmpty());
            export.awaitTable(EVENTS, table -> table.path("blocks_behind").asLong(0) == 4);
            export.stop();
        }

        export.complete("end_block", 9);
        assertThat(export.table().get("rows_written").asLong()).isEqualTo(4 * ROWS_PER_BLOCK);
        export.assertHolds(chain);
    }

    @Test
    void backfillsShareTheSlotWhileAFollowerGoesOn() {
        SyntheticTable head = export.chain().extend(5);
        export.start();
        export.awaitPosition(5);
        Export backfills = new Export(solo, root, warehouse);
        List<String> tables = List.of("one", "two", "three");
        List<SyntheticTable> chains = tables.stream()
                .map(table -> backfills.chain(table).extend(2_999))
                .toList();
        backfills.start("end_block", 2_999);

        head.extend(6);
        export.awaitPosition(6);
        backfills.awaitStatus("COMPLETED");

        for (int i = 0; i < tables.size(); i++) {
            backfills.assertHolds(tables.get(i), chains.get(i), 0, 2_999);
        }
        export.stop();
    }
}
