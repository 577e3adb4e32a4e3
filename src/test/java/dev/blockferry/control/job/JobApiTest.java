package dev.blockferry.control.job;

import static dev.blockferry.control.job.Export.fields;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.testing.Reply;
import dev.blockferry.testing.Service;
import dev.blockferry.testing.TestPostgres;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A controller with no worker, so jobs stay as the API left them. */
class JobApiTest {
    @TempDir
    static Path root;

    private static Service api;
    private static TestPostgres control;
    private static TestPostgres warehouse;
    private Export export;

    @BeforeAll
    static void startController() {
        control = TestPostgres.newDatabase();
        warehouse = TestPostgres.newDatabase();
        api = Service.role("controller").database(control).folder(root).start();
    }

    @AfterAll
    static void stopController() {
        api.close();
    }

    @BeforeEach
    void writeSource() {
        export = new Export(api, root, warehouse);
        export.chain().extend(200);
        export.chain("other").extend(150);
    }

    @Test
    void aNewJobIsScheduledWithItsDefaultsFilledIn() {
        Reply created = export.request("tables", null, "start_block", null);
        assertThat(created.status()).isEqualTo(202);

        JsonNode job = api.get("/jobs/" + created.json().get("job_id").asLong()).ok();
        assertThat(job.get("status").asString()).isEqualTo("SCHEDULED");
        JsonNode descriptor = job.get("descriptor");
        assertThat(descriptor.get("tables")).hasToString("[\"events\",\"other\"]");
        assertThat(descriptor.get("version").asString()).isEqualTo("1.0.0");
        assertThat(descriptor.get("manifest_hash").asString()).hasSize(64);
        assertThat(descriptor.get("reorg_policy").asString()).isEqualTo("replace");
        assertThat(descriptor.get("max_reorg_depth").asLong()).isEqualTo(10_000);
        assertThat(descriptor.get("max_streams").asInt()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            start_block          | -1
            start_block          | "soon"
            start_block          | 1.5
            end_block            | -1
            end_block            | 1.5
            end_block            | "soon"
            end_block            | true
            end_block            | [1]
            end_block            | 99999999999999999999
            state_heartbeat_secs | -1
            commit_interval_secs | 9223372036854775807
            confirmations        | -1
            confirmations        | 1.5
            confirmations        | "latest"
            confirmations        | [1]
            max_reorg_depth      | 1000001
            max_streams          | -1
            max_rows_per_second  | -1
            reorg_policy         | "overwrite"
            on_version_change    | "ignore"
            kind                 | "materialize-raw"
            provider             | null
            version              | null
            manifest_hash        | "abc"
            start_blok           | 1
            tables               | [null]
            table_options        | {"events": null}
            table_options        | {"unchosen": {}}
            table_options        | {"events": {"target_name": ""}}
            table_options        | {"events": {"adopt_through_block": -1}}
            table_options        | {"events": {"partition_blocks": 0}}
            table_options        | {"events": {"indexes": ["fork"]}}
            table_options        | {"events": {"indexes": [[]]}}
            table_options        | {"events": {"indexes": [null]}}
            table_options        | {"events": {"indexes": [[null]]}}
            table_options        | {"events": {"indexes": [["fork", "fork"]]}}
            table_options        | {"events": {"indexes": [["fork"], ["fork"]]}}
            retain_blocks        | 0
            retain_days          | 0
            retain_days          | 36501
            """)
    void aBadValueIsRefusedByItsFieldsName(String field, String json) {
        export.request(field, JsonMapper.shared().readTree(json)).assertRefused(400, "INVALID_BODY", field);
    }

    @Test
    void onlyAJobWithRetentionOrADesignIsLeftByOlderWorkers() {
        var design = fields("events", fields("partition_blocks", 100, "indexes", List.of(List.of("fork", "index"))));

        assertThat(storedFormat()).isEqualTo("2");
        assertThat(storedFormat("verify_every_secs", 60)).isEqualTo("4");
        assertThat(storedFormat("retain_blocks", 7)).isEqualTo("5");
        assertThat(api.get(export.path()).ok().at("/descriptor/retain_blocks").asLong())
                .isEqualTo(7);
        assertThat(storedFormat("table_options", design)).isEqualTo("5");
        assertThat(api.get(export.path())
                        .ok()
                        .at("/descriptor/table_options/events")
                        .toString())
                .contains("\"partition_blocks\":100", "\"indexes\":[[\"fork\",\"index\"]]");
    }

    private String storedFormat(Object... request) {
        long job = export.start(request);
        export.stop();
        return control.query("SELECT min(format) FROM blockferry.table_run WHERE job_id = " + job)
                .getFirst();
    }

    @Test
    void anIndexTakesOnlyExportedColumns() {
        var options = fields("columns", List.of("index"), "indexes", List.of(List.of("_block_num", "fork")));

        export.request("table_options", fields("events", options))
                .assertRefused(400, "COLUMN_NOT_FOUND", "events", "fork to index");
    }

    @Test
    void snowflakeIsRefusedPartitionsAndIndexesByName() {
        String provider = export.name() + "_snow";
        api.post(
                        "/providers",
                        fields(
                                "name",
                                provider,
                                "kind",
                                "snowflake",
                                "account",
                                "a-b",
                                "user",
                                "u",
                                "warehouse",
                                "w",
                                "database",
                                "d",
                                "token",
                                "t",
                                "data_schema",
                                "s"))
                .ok();

        fields("partition_blocks", 100, "indexes", List.of(List.of("fork")))
                .forEach((field, value) -> export.request(
                                "provider", provider, "table_options", fields("events", fields(field, value)))
                        .assertRefused(400, "INVALID_BODY", "table_options.events." + field, provider));
    }

    @Test
    void aSourceThatCannotTellWhatHasSettledIsRefusedAWord() {
        export.request("confirmations", "safe").assertRefused(400, "FINALITY_UNKNOWN", "number of blocks");
    }

    @Test
    void whatDoesNotExistIsRefusedByCode() {
        export.request("provider", "nobody").assertRefused(404, "PROVIDER_NOT_FOUND", "nobody");
        export.request("version", "9.0.0").assertRefused(404, "DATASET_NOT_FOUND");
        export.request("tables", List.of("nothing")).assertRefused(404, "TABLE_NOT_FOUND", "nothing", "events, other");
        export.request("table_options", fields("events", fields("columns", List.of("colour"))))
                .assertRefused(400, "COLUMN_NOT_FOUND", "colour", "fork");
        api.get("/jobs/999999/progress").assertRefused(404, "JOB_NOT_FOUND");
        api.post("/jobs/999999/verify").assertRefused(404, "JOB_NOT_FOUND");
        api.get("/jobs/first").assertRefused(400, "INVALID_JOB_ID");
        api.get("/operations/999999").assertRefused(404, "OPERATION_NOT_FOUND");
        api.get("/workers/nobody").assertRefused(404, "WORKER_NOT_FOUND");
    }

    @ParameterizedTest
    @CsvSource({"123, 123, 123", "latest, 200, 150", "-100, 100, 50"})
    void anEndBlockInAmpsFormsIsResolvedOnceForEachTable(String form, long events, long other) {
        export.start("end_block", form);
        export.chain().resume().extend(300);

        assertThat(export.table().get("end_block").asLong()).isEqualTo(events);
        assertThat(export.table("other").get("end_block").asLong()).isEqualTo(other);
        assertThat(api.get(export.path()).ok().at("/descriptor/end_block").asString())
                .isEqualTo(form);
    }

    @ParameterizedTest
    @CsvSource({"123, 123", "latest, 150", "-100, 50", "-1000, 0"})
    void aStartBlockInTheSameFormsIsOneBlockForAllTables(String form, long block) {
        var plan = api.post("/jobs/dry-run", export.body("start_block", form)).ok();
        export.start("start_block", form);

        assertThat(plan.findValues("first_block")).map(JsonNode::asLong).containsExactly(block, block);
        assertThat(api.get(export.path()).ok().at("/descriptor/start_block")).hasToString("" + block);
    }

    @Test
    void aNamedExportKeepsItsRelativeStartUntilAnotherIsAskedFor() {
        export.put("start_block", "-10", "tables", List.of("events"));
        export.chain().resume().extend(300);

        assertThat(export.put("start_block", "-10", "tables", List.of("events"))
                        .get("changed")
                        .asBoolean())
                .isFalse();
        export.put("start_block", "-10");
        assertThat(storedStarts()).containsExactly("190", "190");
        api.post("/exports/" + export.name() + "/pause").ok();
        export.resume();
        assertThat(storedStarts()).containsExactly("190", "190");
        api.post("/exports/" + export.name() + "/pause").ok();
        export.put("start_block", "-10", "max_streams", 3);
        export.resume();
        assertThat(storedStarts()).containsExactly("190", "190");
        export.put("start_block", "latest");
        assertThat(storedStarts()).containsExactly("150", "150");
        assertThat(api.get("/exports/" + export.name()).ok().at("/request/start_block"))
                .hasToString("\"latest\"");
        export.put("start_block", "7");
        assertThat(api.get("/exports/" + export.name()).ok().at("/request/start_block"))
                .hasToString("7");
    }

    private List<String> storedStarts() {
        return control.query("SELECT plan ->> 'start_block' FROM blockferry.table_run WHERE format = 5 AND job_id = "
                + export.path().replaceAll("\\D", ""));
    }

    @Test
    void boundsThatLeaveNoBlockAreRefused() {
        export.request("start_block", 9, "end_block", 8).assertRefused(400, "ADBC_START_AFTER_END_BLOCK");
        export.request("start_block", 160, "end_block", "latest")
                .assertRefused(400, "ADBC_START_AFTER_END_BLOCK", "150");
        export.request("start_block", "latest", "end_block", 149).assertRefused(400, "ADBC_START_AFTER_END_BLOCK");
        export.request("end_block", "-170").assertRefused(400, "END_BLOCK_UNRESOLVED", "other");
    }

    @Test
    void aPhysicalTableHasOneWriterWhateverTheProviderOrSourceTable() {
        long first = export.start("tables", List.of("events"));
        export.addProvider(export.name() + "_2", warehouse, "elsewhere");

        export.request("tables", List.of("events")).assertRefused(409, "ACTIVE_JOB_CONFLICT", "Job " + first);
        export.request().assertRefused(409, "ADBC_TABLE_IN_USE", "events", "job " + first);
        export.request("tables", List.of("events"), "provider", export.name() + "_2")
                .assertRefused(409, "ADBC_TABLE_IN_USE");
        export.request("tables", List.of("other"), "table_options", fields("other", fields("target_name", "events")))
                .assertRefused(409, "ADBC_TABLE_IN_USE");
        export.request("table_options", fields("other", fields("target_name", "events")))
                .assertRefused(400, "INVALID_BODY", "target_name");
        assertThat(export.request("tables", List.of("other")).status()).isEqualTo(202);
    }

    @Test
    void simultaneousRequestsYieldOneJob() throws Exception {
        List<Callable<Reply>> requests = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            Map<String, Object> body =
                    export.body("tables", i % 2 == 0 ? List.of("events", "other") : List.of("other", "events"));
            requests.add(() -> api.post("/jobs", body));
        }
        try (ExecutorService clients = Executors.newCachedThreadPool()) {
            assertThat(clients.invokeAll(requests).stream()
                            .map(Future::resultNow)
                            .map(Reply::errorCode))
                    .containsOnly("", "ACTIVE_JOB_CONFLICT")
                    .containsOnlyOnce("");
        }
    }

    @Test
    void aJobThatNeverRanStopsAtOnceAndFreesItsTables() {
        export.start();
        api.put(export.path() + "/stop").ok();
        export.awaitStatus("STOPPED");
        api.put(export.path() + "/stop").ok();

        assertThat(export.table().get("state").asString()).isEqualTo("STOPPED");
        assertThat(api.get(export.path() + "/events").ok().findValuesAsString("event_type"))
                .containsExactly("SCHEDULED", "STOP_REQUESTED", "STOPPED");
        JsonNode request = export.events("STOP_REQUESTED").getFirst();
        assertThat(request.get("actor").asString()).isNotBlank();
        assertThat(api.get(export.path() + "/events/" + request.get("id")).ok()).isEqualTo(request);
        assertThat(export.request().status()).isEqualTo(202);
    }

    @Test
    void jobsAreListedNewestFirstInPagesAndByStatus() {
        List<Long> stopped = IntStream.range(0, 3)
                .mapToObj(_ -> {
                    long id = export.start();
                    export.stop();
                    return id;
                })
                .toList();
        long active = export.start();

        assertThat(ids("")).contains(active).doesNotContainAnyElementsOf(stopped);
        assertThat(ids("?status=all&limit=2")).containsExactly(active, stopped.get(2));
        long cursor =
                api.get("/jobs?status=all&limit=2").ok().get("next_cursor").asLong();
        assertThat(ids("?status=stopped,FATAL&limit=2&last_job_id=" + cursor))
                .containsExactly(stopped.get(1), stopped.get(0));
        assertThat(api.get("/jobs?last_job_id=0").ok().hasNonNull("next_cursor"))
                .isFalse();
        api.get("/jobs?limit=1001").assertRefused(400, "LIMIT_TOO_LARGE");
        api.get("/jobs?limit=0").assertRefused(400, "LIMIT_INVALID");
        api.get("/jobs?status=asleep").assertRefused(400, "INVALID_QUERY_PARAMETERS", "status");
    }

    @Test
    void onlyAFinishedJobWithoutAnActiveOperationIsDeleted() {
        export.start();
        api.delete(export.path()).assertRefused(409, "JOB_CONFLICT");
        api.delete("/providers/" + export.name()).assertRefused(409, "PROVIDER_IN_USE");
        export.stop();
        String verify = export.begin("verify");
        api.delete(export.path()).assertRefused(409, "JOB_CONFLICT");
        api.delete("/jobs").ok();
        api.put(verify + "/stop").ok();
        export.awaitOperation(verify, "STOPPED");

        assertThat(api.delete(export.path()).status()).isEqualTo(204);
        assertThat(api.delete(export.path()).status()).isEqualTo(204);
        api.get(verify).assertRefused(404, "OPERATION_NOT_FOUND");
    }

    @Test
    void pruningTakesOnlyTheNamedStatuses() {
        long stopped = export.start();
        export.stop();
        long active = export.start();

        api.delete("/jobs?status=error").assertRefused(400, "INVALID_QUERY_PARAMETERS");
        api.delete("/jobs?status=completed").ok();
        assertThat(ids("?status=all")).contains(stopped, active);
        api.delete("/jobs?status=stopped").ok();
        assertThat(ids("?status=all")).contains(active).doesNotContain(stopped);
    }

    @Test
    void resetIsRefusedWhileAnyJobWritesTheTable() {
        long old = export.start();
        api.post(export.path() + "/reset").assertRefused(409, "ADBC_TABLE_IN_USE", "job " + old);
        export.stop();
        long current = export.start();

        api.post("/jobs/" + old + "/reset").assertRefused(409, "ADBC_TABLE_IN_USE", "job " + current);
        api.post("/jobs/" + old + "/repair").assertRefused(409, "ADBC_TABLE_IN_USE", "job " + current);
        api.post(export.path() + "/reset", fields("start_block", 1)).assertRefused(400, "INVALID_BODY", "start_block");
        api.post(export.path() + "/verify", fields("tables", List.of("nothing")))
                .assertRefused(404, "TABLE_NOT_FOUND");
        api.post(export.path() + "/verify", fields("start_block", 2, "end_block", 1))
                .assertRefused(400, "ADBC_START_AFTER_END_BLOCK");
    }

    @Test
    void aRepairKeepsNewJobsOutEvenAfterItsOwnJobHasEnded() {
        export.start();
        String repair = export.begin("repair");
        api.post(export.path() + "/repair").assertRefused(409, "ADBC_TABLE_IN_USE", "repair");
        export.stop();

        export.request().assertRefused(409, "ADBC_TABLE_IN_USE", "repair");
        api.post(export.path() + "/reset").assertRefused(409, "ADBC_TABLE_IN_USE", "repair");
        api.put(repair + "/stop").ok();
        export.awaitOperation(repair, "STOPPED");
        assertThat(export.request().status()).isEqualTo(202);
    }

    @Test
    void operationsAreListedByJobAndAreNotJobs() {
        long job = export.start();
        String verify = export.begin("verify", "tables", List.of("events"));

        JsonNode listed = api.get("/operations?job_id=" + job).ok().get("operations");
        assertThat(listed).containsExactly(api.get(verify).ok());
        assertThat(listed.get(0).get("kind").asString()).isEqualTo("verify");
        assertThat(listed.get(0).get("tables").propertyNames()).containsExactly("events");
        assertThat(export.events("OPERATION")).hasSize(1);
        api.get(verify.replace("operations", "jobs")).assertRefused(404, "JOB_NOT_FOUND");
        api.get("/operations/" + job).assertRefused(404, "OPERATION_NOT_FOUND");
    }

    @Test
    void eventsAreBoundedInNumberAndAgeAndKeepWhoActed() {
        long job = export.start();
        control.execute("""
                INSERT INTO blockferry.job_event (job_id, event_type, created_at)
                SELECT %d, 'REORG', now() FROM generate_series(1, 1500)
                UNION ALL SELECT %<d, 'TAKEOVER', now() - interval '31 days'""".formatted(job));

        api.bean(Events.class).trim();

        assertThat(export.events("REORG").size()).isBetween(Events.KEPT_PER_JOB - 2, Events.KEPT_PER_JOB - 1);
        assertThat(export.events("TAKEOVER")).isEmpty();
        assertThat(export.events("SCHEDULED")).hasSize(1);
    }

    private static List<Long> ids(String query) {
        return api.get("/jobs" + query)
                .ok()
                .get("jobs")
                .valueStream()
                .map(job -> job.get("id").asLong())
                .toList();
    }
}
