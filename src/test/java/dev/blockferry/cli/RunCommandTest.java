package dev.blockferry.cli;

import static dev.blockferry.control.job.Export.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.blockferry.demo.Density;
import dev.blockferry.demo.SyntheticTable;
import dev.blockferry.testing.Service;
import dev.blockferry.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** With an external control database, which starts sooner. ReadmeCheck uses the embedded one. */
@Timeout(240)
class RunCommandTest {
    private static final int ENDED_BY_SIGTERM = 143;

    private final TestPostgres control = TestPostgres.newDatabase();
    private final TestPostgres warehouse = TestPostgres.newDatabase();

    @TempDir
    Path folder;

    private SyntheticTable blocks;
    private Shell shell;

    @BeforeEach
    void writeChain() {
        blocks = SyntheticTable.minimal(folder.resolve("a, b/blocks"), 0, Density.each(2))
                .extend(49);
        shell = new Shell(
                Map.of(
                        "BLOCKFERRY_DB_URL", control.url(),
                        "BLOCKFERRY_HOME", folder.resolve("home").toString(),
                        "BLOCKFERRY_DATA_ROOTS", "/elsewhere",
                        "BLOCKFERRY_AUTH_READ_TOKEN", "token-that-reads",
                        "BLOCKFERRY_LOG_LEVEL", "error",
                        "SPRING_MAIN_REGISTERSHUTDOWNHOOK", "false",
                        "WAREHOUSE", warehouse.url()),
                "",
                false);
    }

    @Test
    void aStoppedRunGoesOnWhenRepeatedAndLeavesNothingToTheNext() throws Exception {
        Path file =
                file("  left: {dataset: acme/eth, provider: warehouse, table_options: {blocks: {target_name: other}}}\n"
                        + "  kept: {dataset: acme/eth, provider: warehouse}");
        try (Service first = Service.run(file)
                .folder(folder)
                .database(control)
                .set("WAREHOUSE", warehouse.url())
                .spawn()) {
            patiently()
                    .untilAsserted(() -> assertThat(first.log())
                            .contains("kept/blocks: FOLLOWING 100%", "left/blocks: FOLLOWING 100%"));
            shell.run("run {}", file).fails(Exit.UNAVAILABLE, "Another `blockferry run`");

            assertThat(first.terminate()).isEqualTo(ENDED_BY_SIGTERM);
            assertThat(first.log()).containsOnlyOnce("blockferry: ").contains("Run the same command");
        }
        blocks.extend(99);

        assertThat(shell.run("run {}", file("  kept: {dataset: acme/eth, provider: warehouse, end_block: 99}"))
                        .ok())
                .contains("blocks: COMPLETED 100%, block 99", "Export kept is COMPLETED.");
        assertThat(warehouse.query("SELECT count(*) FROM eth.blocks")).containsExactly("200");
        assertThat(warehouse.query("SELECT count(*) FROM eth.other")).containsExactly("100");
        assertThatThrownBy(() -> solo().start()).hasMessageContaining("the control database of `blockferry run`");
    }

    @Test
    void aFailedTableEndsTheRunAndTheNextTriesAgain() {
        warehouse.execute("CREATE SCHEMA chain; CREATE TABLE chain.blocks AS SELECT 1 AS mine");
        String command = "run --from {} --to {} --end-block 9 --json";
        Path from = folder.resolve("a, b");

        shell.run(command, from, "${WAREHOUSE}").fails(Exit.FAILED, "table blocks failed.");
        warehouse.execute("DROP TABLE chain.blocks");

        assertThat(shell.run(command, from, "${WAREHOUSE}")
                        .exits(Exit.OK)
                        .json()
                        .at("/chain/tables/blocks/rows_written")
                        .asLong())
                .isEqualTo(20);
    }

    @Test
    void theEndOfAChainWithAGapIsNotTheLatestBlock() throws IOException {
        List<SyntheticTable.File> files = blocks.extend(69, 10).files();
        Files.delete(files.get(files.size() - 2).path());

        shell.run("run --from {} --to {} --end-block latest", folder.resolve("a, b"), "${WAREHOUSE}")
                .fails(Exit.REFUSED, "SOURCE_GAP", "ends at block 49");
    }

    @Test
    void aDatabaseThatWasNeverReachedIsNotRetriedForEver() {
        Shell.Result result = shell.run(
                "run --from {} --to {}",
                folder.resolve("a, b"),
                "postgresql://loader:hunter2@127.0.0.1:" + Service.freePort() + "/chain");

        result.fails(Exit.FAILED, "--to: ");
        assertThat(result.toString()).doesNotContain("hunter2");
    }

    @Test
    void aUrlInTheWrongPlaceIsNotPrinted() {
        String node = "http://127.0.0.1:" + Service.freePort() + "/v2/key123";
        for (String to : List.of(node, warehouse.url())) {
            Shell.Result result = shell.run("run --from {} --to {}", "postgresql://loader:hunter2@127.0.0.1/chain", to);

            assertThat(result.exits(Exit.REFUSED).toString()).doesNotContain("hunter2", "key123");
        }
    }

    @Test
    void theControlDatabaseOfAServiceIsLeftAlone() throws IOException {
        try (Service solo = solo().start()) {
            Path file = file("  kept: {dataset: acme/eth, provider: warehouse}");
            Shell.at(solo.url()).run("apply {}", file).ok();

            shell.run("run {}", file).fails(Exit.UNAVAILABLE, "the control database of a service");

            Shell.at(solo.url()).run("job wait kept").ok();
        }
    }

    @Test
    void soIsOneWithoutAKeyOrOfAnEarlierRelease() throws IOException {
        Flyway.configure()
                .dataSource(
                        "jdbc:postgresql://%s:%d/%s".formatted(control.host(), control.port(), control.database()),
                        TestPostgres.USER,
                        TestPostgres.PASSWORD)
                .schemas("blockferry")
                .target("2")
                .load()
                .migrate();

        shell.run("run {}", file("  kept: {dataset: acme/eth, provider: warehouse, end_block: 9}"))
                .fails(Exit.UNAVAILABLE, "the control database of a service");

        assertThat(control.query("SELECT max(version) FROM blockferry.flyway_schema_history"))
                .containsExactly("2");
        assertThat(control.query("SELECT sealed FROM blockferry.secret_key_check"))
                .isEmpty();
    }

    @Test
    void aLaterRunKeepsTheRowsAndSaysWhatItCannotDo() {
        // Even in the schema that each run empties.
        String command = "run --from {} --to {} --schema blockferry --start-block {} --end-block {}";
        Path from = folder.resolve("a, b");
        SyntheticTable.minimal(folder.resolve("other/a, b/blocks"), 0, Density.each(2))
                .extend(49);
        shell.run(command, from, control.url(), 20, 29).ok();

        assertThat(shell.run(command, from, control.url(), 20, 34)
                        .exits(Exit.OK)
                        .err())
                .isEmpty();
        shell.run(command, from, control.url(), 40, 44).fails(Exit.OK, "start_block 40 is ignored");
        shell.run(command, from, control.url(), 0, 9).fails(Exit.FAILED, "begins at block 20", "were not exported");
        shell.run(command, folder.resolve("other/a, b"), control.url(), 20, 49)
                .fails(Exit.FAILED, "DESTINATION_TABLE_OWNED");

        assertThat(control.query("SELECT count(*) FROM blockferry.blocks")).containsExactly("50");
        assertThat(shell.run(command, from, control.url(), "-2", "latest")
                        .exits(Exit.OK)
                        .err())
                .isEmpty();
        assertThat(control.query("SELECT count(*) FROM blockferry.blocks")).containsExactly("60");
    }

    @Test
    void mistakenArgumentsStartNothing() throws IOException {
        Path file = file("  kept: {dataset: acme/eth, provider: warehouse}");
        var bare = new Shell(Map.of(), "", false);

        bare.run("run {}", file).fails(Exit.USAGE, file + ":2: provider warehouse", "WAREHOUSE is not set");
        bare.run("run {} --end-block 1", file).fails(Exit.USAGE, "not both");
        bare.run("run --from .").fails(Exit.USAGE, "--to POSTGRES_URL");
        for (String line : List.of("run --from node.example/key123 --to x", "run https://node.example/key123")) {
            assertThat(bare.run(line).exits(Exit.USAGE).err()).doesNotContain("key123");
        }
    }

    private Service.Builder solo() {
        return Service.role("solo")
                .folder(folder)
                .database(control)
                .set("BLOCKFERRY_SECRETS_ENV", "WAREHOUSE")
                .set("WAREHOUSE", warehouse.url());
    }

    private Path file(String exports) throws IOException {
        return Files.writeString(folder.resolve("blockferry.yaml"), """
                providers:
                  warehouse: {kind: postgres, url: "${WAREHOUSE}", data_schema: eth}
                datasets:
                  acme/eth@1.0.0: {source: {location: "a, b"}}
                exports:
                """ + exports);
    }
}
