package dev.blockferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.demo.Density;
import dev.blockferry.demo.SyntheticTable;
import dev.blockferry.testing.Service;
import dev.blockferry.testing.TestPostgres;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

@Timeout(180)
class JobCommandsTest {
    private static final long FIRST = 24_000_000;

    @TempDir
    static Path folder;

    private static Service service;
    private static Shell shell;
    private static TestPostgres warehouse;
    private static int exports;

    /** Of the dataset, the provider and its schema. */
    private String name;

    private String hash;

    @BeforeAll
    static void start() {
        service = Service.role("solo")
                .database(TestPostgres.newDatabase())
                .folder(folder)
                .start();
        shell = Shell.at(service.url());
        warehouse = TestPostgres.newDatabase();
        SyntheticTable.minimal(folder.resolve("chain/blocks"), FIRST, Density.each(2))
                .extend(FIRST + 99, 25);
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @BeforeEach
    void register() {
        name = "export_" + ++exports;
        shell.piping("kind = 'postgres'\nurl = '%s'\ndata_schema = '%s'".formatted(warehouse.url(), name))
                .run("provider register {} -", name)
                .ok();
        hash = registerVersion("1.0.0");
    }

    @Test
    void aJobWrittenAsForAmpCatchesUpAndStops() {
        String created = shell.run(
                        "job create adbc acme {} {} --provider {} --table blocks --start-block 24000050 --state-heartbeat-secs 60 --json",
                        name,
                        hash,
                        name)
                .ok();
        long id = Json.MAPPER.readTree(created).path("job_id").asLong();

        assertThat(shell.run("job wait {}", id).ok())
                .contains("blocks: FOLLOWING 100%, block 24000099", "goes on following");
        assertThat(rows("blocks")).isEqualTo(100);
        assertThat(shell.run("job inspect {}", id).ok()).contains("state_heartbeat_secs: 60", hash);
        assertThat(shell.run("job progress {}", id).ok()).containsPattern("blocks +FOLLOWING +\\[#+] 100% +24000099");
        assertThat(shell.run("status").ok()).contains("alive", "acme/" + name + "@1.0.0");
        assertThat(shell.run("job history {} --json", id).json().path("job_id").asLong())
                .isEqualTo(id);
        shell.run("job progress {} --watch --timeout 0", id).fails(Exit.TIMED_OUT, "goes on");
        shell.run("job rm {}", id).fails(Exit.REFUSED, "JOB_CONFLICT");

        assertThat(shell.run("job stop {} --wait", id).ok()).contains("STOPPED");
        assertThat(shell.run("job progress {} --watch --json", id)
                        .exits(Exit.FAILED)
                        .out())
                .hasLineCount(1);
        assertThat(shell.run("job events {}", id).ok()).containsSubsequence("SCHEDULED", "RUNNING", "STOPPED");
        JsonNode first = shell.run("job events {} --json", id).json().at("/events/0/id");
        assertThat(shell.run("job event {} {}", id, first).ok()).contains("event_type: SCHEDULED");
        assertThat(shell.run("job list").ok()).doesNotContain("acme/" + name + "@");
        assertThat(shell.run("job list --status all --limit 1").ok()).contains("STOPPED", "--after " + id);
        shell.run("job prune --status stopped").ok();
        shell.run("job inspect {}", id).fails(Exit.NOT_FOUND, "JOB_NOT_FOUND");
    }

    @Test
    void aDryRunShowsThePlanAndWritesNothing() {
        shell.piping("kind = 'postgres'\nurl = '%s'\ndata_schema = '%s'\nstate_schema = 'unused'"
                        .formatted(warehouse.url(), name))
                .run("provider register {} - --replace", name)
                .ok();

        assertThat(create("--dry-run").ok())
                .contains("CREATE TABLE", "24000000", "--state-sql", "The job can run")
                .doesNotContain("amp_export_state");
        assertThat(create("--dry-run --state-sql").ok())
                .containsSubsequence("-- blocks", "CREATE TABLE", "-- Blockferry's state", "amp_export_state");
        assertThat(warehouse.query("SELECT to_regnamespace('" + name + "') IS NULL"))
                .containsExactly("t");
    }

    @Test
    void columnsAndTargetNameShapeTheTable() {
        export("--columns blocks=index --target-name blocks=narrow --end-block -10");

        assertThat(warehouse.query("SELECT column_name FROM information_schema.columns WHERE table_name = 'narrow'"))
                .containsExactlyInAnyOrder("_block_num", "index");
        assertThat(rows("narrow")).isEqualTo(180);
    }

    @Test
    void verifyFailsOnADifferenceUntilItIsRepaired() {
        long id = export("--end-block latest");
        assertThat(shell.run("job verify {}", id).ok()).contains("blocks: equal to the source, 200 rows");
        warehouse.execute("DELETE FROM " + name + ".blocks WHERE _block_num = 24000007");

        assertThat(shell.run("job verify {}", id).exits(Exit.CHECK_FAILED).out())
                .containsPattern("24000007 +24000007 +2 +0 +0")
                .contains("DIFFERS", "blockferry job repair " + id);
        shell.run("job verify {} --table blocks --start-block 24000008 --end-block 24000020", id)
                .ok();

        long repair = shell.run("job repair {} --no-wait --json", id)
                .json()
                .path("operation_id")
                .asLong();
        assertThat(shell.run("operation wait {}", repair).ok()).contains("repaired");
        shell.run("job verify {}", id).ok();
        shell.run("operation stop {}", repair).ok();
        assertThat(shell.run("operation inspect {}", repair).ok()).contains("repair of job " + id, "COMPLETED");
        assertThat(shell.run("operation list --job {}", id).ok()).hasLineCount(6);
        assertThat(shell.run("job verify {} --end-block 25000000", id)
                        .exits(Exit.INCOMPLETE)
                        .out())
                .contains("INCOMPLETE", "to 25000000 were not compared")
                .doesNotContain("job repair");
    }

    @Test
    void verifySuggestsTheFloorThatMakesATableEqualAfterOldRowsWereDeleted() {
        long id = export("--end-block latest");
        warehouse.execute("DELETE FROM " + name + ".blocks WHERE _block_num < 24000010");

        assertThat(shell.run("job verify {}", id).exits(Exit.CHECK_FAILED).out())
                .contains("blockferry job floor " + id + " --table blocks")
                .doesNotContain("job repair");
        assertThat(shell.run("job floor {} --block 24000011", id)
                        .exits(Exit.FAILED)
                        .out())
                .contains("FLOOR_REFUSED", "rows from block 24000010");
        assertThat(shell.run("job floor {} --table blocks", id).ok()).contains("blocks: the floor is block 24000010.");
        shell.run("job verify {}", id).ok();
        shell.run("job repair {}", id).ok();
        assertThat(rows("blocks")).isEqualTo(180);
    }

    @Test
    void theFloorOfARunningJobCanBeRaised() {
        long id = create("--json").json().path("job_id").asLong();
        shell.run("job wait {}", id).ok();
        warehouse.execute("DELETE FROM " + name + ".blocks WHERE _block_num < 24000010");

        assertThat(shell.run("job floor {}", id).ok()).contains("the floor is block 24000010");
        shell.run("job verify {}", id).ok();
        assertThat(shell.run("job wait {}", id).ok()).contains("goes on following");
        shell.run("job stop {} --wait", id).ok();
    }

    @Test
    void retentionIsAnnouncedByADryRunAndShownInProgress() {
        export("--end-block latest");
        assertThat(create("--end-block latest --retain-blocks 30 --dry-run").ok())
                .contains("Retention will delete the rows of blocks 24000000 to 24000069");
        long id = export("--end-block latest --retain-blocks 30");
        assertThat(rows("blocks")).isEqualTo(60);
        assertThat(shell.run("job progress {}", id).ok()).contains("floor at block 24000070");
        create("--retain-days 30").fails(Exit.REFUSED, "RETENTION_NOT_SUPPORTED");
    }

    @Test
    void aResetNeedsConsent() {
        long id = export("--end-block latest");

        shell.run("job reset {}", id).fails(Exit.USAGE, name + ".blocks (last written by job " + id + ")", "--yes");
        shell.typing("\n").run("job reset {}", id).fails(Exit.USAGE, "nothing was reset");
        assertThat(rows("blocks")).isEqualTo(200);

        shell.typing("yes\n").run("job reset {}", id).ok();
        assertThat(rows("blocks")).isZero();
        assertThat(shell.run("job progress {}", id).ok())
                .contains("EMPTIED", "blocks: emptied by reset")
                .doesNotContain("100%");
    }

    @Test
    void aTableFilledByOthersIsRefusedUntilItIsAdopted() {
        export("--end-block 24000049 --target-name blocks=first");
        warehouse.execute("CREATE TABLE %s.blocks AS TABLE %s.first".formatted(name, name));

        assertThat(create("--dry-run").exits(Exit.CHECK_FAILED).out())
                .contains("DESTINATION_STATE_MISMATCH", "--adopt TABLE=BLOCK");
        assertThat(create("--wait").exits(Exit.FAILED).out()).contains("DESTINATION_STATE_MISMATCH", "FATAL");
        export("--adopt blocks=24000049 --end-block latest");
        assertThat(rows("blocks")).isEqualTo(200);
    }

    @Test
    void aNewVersionContinuesOnlyOnRequest() {
        export("--end-block 24000049");
        registerVersion("2.0.0");

        assertThat(create("--wait").exits(Exit.FAILED).out())
                .contains("DATASET_VERSION_CHANGED", "--on-version-change");
        export("--on-version-change continue --end-block latest");
        assertThat(rows("blocks")).isEqualTo(200);
    }

    @Test
    void refusalsKeepTheirCodeAndNameFlags() {
        create("--start-block 9 --end-block 1")
                .fails(Exit.REFUSED, "ADBC_START_AFTER_END_BLOCK: --start-block 9 is past --end-block 1.");
        shell.run("dataset register a/b@1.0.0 --kind amp --location {} --max-message-mb 9", folder)
                .fails(Exit.REFUSED, "--max-message-mb does not apply to kind amp.");
        create("--max-streams 99").fails(Exit.REFUSED, "--max-streams must be");
        create("--reorg-policy keep").fails(Exit.REFUSED, "--reorg-policy must be");
        create("--end-block soon").fails(Exit.REFUSED, "--end-block: must be");
        create("--adopt blocks=-1").fails(Exit.REFUSED, "--adopt for blocks must be");
        create("--adopt end_block=1").fails(Exit.REFUSED, "--adopt", " names end_block,");
        create("--table start_block").fails(Exit.NOT_FOUND, "TABLE_NOT_FOUND", "start_block");
        assertThat(create("--max-streams 99 --json").out()).contains("max_streams must be");
    }

    @Test
    void workersAreListedAndInspected() {
        JsonNode worker = shell.run("worker list --json").json().path("workers").path(0);

        assertThat(shell.run("worker inspect {}", worker.path("node_id").asString())
                        .ok())
                .contains("alive: true");
    }

    private String registerVersion(String version) {
        return shell.run(
                        "dataset register acme/{} --tag {} --location {} --json",
                        name,
                        version,
                        folder.resolve("chain"))
                .exits(Exit.OK)
                .json()
                .path("manifest_hash")
                .asString();
    }

    private Shell.Result create(String options) {
        return shell.run("job create adbc acme/{} --provider {} " + options, name, name);
    }

    private long export(String options) {
        return create(options + " --wait --json")
                .exits(Exit.OK)
                .json()
                .path("job_id")
                .asLong();
    }

    private int rows(String table) {
        return Integer.parseInt(
                warehouse.query("SELECT count(*) FROM " + name + "." + table).getFirst());
    }
}
