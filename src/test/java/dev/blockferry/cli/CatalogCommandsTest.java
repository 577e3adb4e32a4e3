package dev.blockferry.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.demo.Density;
import dev.blockferry.demo.SyntheticTable;
import dev.blockferry.source.files.DuckFolder;
import dev.blockferry.testing.Service;
import dev.blockferry.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class CatalogCommandsTest {
    private static final String ADMIN = "admin-token-of-the-test";
    private static final String READER = "reader-token-of-the-test";

    @TempDir
    static Path folder;

    private static Service service;
    private static Shell shell;
    private static String toml;

    @BeforeAll
    static void start() {
        service = Service.role("controller")
                .database(TestPostgres.newDatabase())
                .folder(folder)
                .set("BLOCKFERRY_AUTH_ADMIN_TOKEN", ADMIN)
                .set("BLOCKFERRY_AUTH_READ_TOKEN", READER)
                .start();
        shell = new Shell(
                Map.of(RootCommand.URL_VARIABLE, service.url(), RootCommand.TOKEN_VARIABLE, ADMIN + "\n"), "", false);
        toml = "kind = \"postgres\"\nurl = \"%s\"\ndata_schema = \"eth\"\n"
                .formatted(TestPostgres.newDatabase().url());
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @Test
    void aProviderIsRegisteredTestedReplacedAndRemoved() throws IOException {
        Path file = Files.writeString(folder.resolve("warehouse.toml"), toml);
        shell.run("provider register warehouse {}", file).ok();

        assertThat(shell.run("providers ls").ok())
                .containsPattern("warehouse +postgres +eth +amp +postgres")
                .doesNotContain(TestPostgres.PASSWORD);
        assertThat(shell.run("provider test warehouse").ok()).contains("ok").doesNotContain("FAILED");

        shell.piping(toml.replace("/test_", "/absent_"))
                .run("provider register warehouse - --replace")
                .ok();
        assertThat(shell.run("provider test warehouse").exits(Exit.CHECK_FAILED).out())
                .contains("FAILED");

        assertThat(shell.run("provider rm warehouse --json").ok()).isEqualToIgnoringNewLines("{}");
        shell.run("provider inspect warehouse").fails(Exit.NOT_FOUND, "PROVIDER_NOT_FOUND");
    }

    @Test
    void aProviderIsTestedWithoutBeingRegisteredUnderTheRulesOfRegistering() {
        String tryOut = "provider register unsaved - --dry-run";
        assertThat(shell.piping(toml).run(tryOut).ok()).contains("ok").doesNotContain("FAILED");
        assertThat(shell.piping(toml.replace("/test_", "/absent_") + "password = 'hunter2'")
                        .run(tryOut)
                        .exits(Exit.CHECK_FAILED)
                        .out())
                .contains("FAILED")
                .doesNotContain("hunter2");
        shell.piping(toml + "password = '${BLOCKFERRY_AUTH_ADMIN_TOKEN}'")
                .run(tryOut)
                .fails(Exit.REFUSED, "SECRET_NOT_ALLOWED");
        shell.piping(toml + "password = '********'").run(tryOut).fails(Exit.REFUSED, "Send the secret");
        shell.piping(toml).run(tryOut + " --auth-token {}", READER).exits(Exit.DENIED);

        shell.run("provider inspect unsaved").fails(Exit.NOT_FOUND, "PROVIDER_NOT_FOUND");
    }

    @Test
    void aDatasetIsPreviewedWithoutBeingRegisteredUnderTheRulesOfRegistering(@TempDir Path elsewhere)
            throws IOException {
        Path location = folder.resolve("unsaved");
        SyntheticTable chain = SyntheticTable.minimal(location.resolve("events"), 0, Density.each(1))
                .extend(29, 10);
        String tryOut = "dataset register acme/unsaved@1.0.0 --dry-run --location {}";
        assertThat(shell.run(tryOut, location).ok())
                .contains("kind: amp", "events: blocks 0 to 29", "  _block_num uint64");
        Files.delete(chain.files().get(1).path());
        assertThat(shell.run(tryOut, location).exits(Exit.CHECK_FAILED).out()).contains("blocks 0 to 9", "SOURCE_GAP");
        shell.run(tryOut, elsewhere).fails(Exit.REFUSED, "SOURCE_NOT_ALLOWED");
        shell.run("dataset register acme/unsaved@1.0.0 --dry-run --url {}", "${UNLISTED}")
                .fails(Exit.REFUSED, "SECRET_NOT_ALLOWED");
        shell.run(tryOut + " --auth-token {}", location, READER).exits(Exit.DENIED);

        shell.run("dataset inspect acme/unsaved").fails(Exit.NOT_FOUND, "DATASET_NOT_FOUND");
    }

    @Test
    void eachKindListsItsSettings() {
        assertThat(shell.run("provider kinds").ok())
                .containsPattern("postgres +url +string, required, secret")
                .containsPattern("snowflake +role +string +Default");
        assertThat(shell.run("dataset kinds").ok())
                .containsPattern("parquet +anonymous +boolean +With an s3:// location");
    }

    @Test
    void aFileSavedOnWindowsMeansTheSame() {
        shell.piping("\uFEFF# Saved by Notepad\r\n" + toml.replace("\n", " \r\n"))
                .run("provider register notepad -")
                .ok();

        assertThat(shell.run("provider get notepad").ok()).contains("kind: postgres\n", "data_schema: eth\n");
    }

    @Test
    void aWrongFileIsRefusedWithItsCauseAndWithoutItsSecrets() throws IOException {
        Path wide = Files.writeString(folder.resolve("wide.toml"), toml, UTF_16);
        shell.run("provider register bad {}", wide).fails(Exit.USAGE, "wide.toml", "UTF-8");
        shell.run("provider register bad {}", folder.resolve("absent.toml")).fails(Exit.USAGE, "absent.toml");
        shell.piping("").run("provider register bad -").fails(Exit.USAGE, "no settings");
        shell.piping("[provider]\n" + toml).run("provider register bad -").fails(Exit.USAGE, "[provider]");
        shell.piping(toml + "kind = \"snowflake\"\n")
                .run("provider register bad -")
                .fails(Exit.USAGE, "Duplicate key");
        shell.piping(toml + "shema = \"x\"\n").run("provider register bad -").fails(Exit.REFUSED, "shema");
        shell.piping(toml + "user =\u00a0'x'")
                .run("provider register bad -")
                .fails(Exit.USAGE, "line 4", "NO-BREAK SPACE");
        shell.piping(toml + "user = \u201cx\u201d")
                .run("provider register bad -")
                .fails(Exit.USAGE, "LEFT DOUBLE QUOTATION");
        shell.piping("#".repeat(17 << 20)).run("provider register bad -").fails(Exit.USAGE, "16 MiB");

        Shell.Result unquoted = shell.piping(toml + "password = hunter2\n").run("provider register bad -");
        unquoted.fails(Exit.USAGE, "line 4");
        assertThat(unquoted.err()).doesNotContain("hunter2");
    }

    @Test
    void aDatasetIsRegisteredInspectedAndRemoved() throws IOException {
        Path location = folder.resolve("my chain");
        SyntheticTable.minimal(location.resolve("events"), 0, Density.each(1)).extend(5);
        Path manifest = Files.writeString(folder.resolve("manifest.json"), """
                {"kind": "evm-rpc", "network": "testnet", "start_block": 0,
                 "tables": {"events": {"network": "testnet", "schema": {"arrow": {"fields": []}}}}}""");
        Path relative = Path.of("").toAbsolutePath().relativize(location);
        shell.run("dataset register acme/eth_mainnet@1.0.0 --location {}", relative)
                .ok();
        shell.run("dataset register acme/eth_mainnet {} --tag 1.1.0+b --location {}", manifest, location)
                .ok();

        JsonNode inspected =
                shell.run("dataset inspect acme/eth_mainnet@1.0.0 --json").json();
        assertThat(inspected)
                .isEqualTo(service.withToken(READER)
                        .get("/datasets/acme/eth_mainnet/versions/1.0.0")
                        .json());
        assertThat(shell.run("dataset inspect acme/eth_mainnet").ok()).contains("version: 1.1.0+b", "tables: events");
        assertThat(shell.run("dataset list").ok()).containsPattern("acme/eth_mainnet .* amp +.*/my chain +events");
        assertThat(shell.run("dataset versions acme/eth_mainnet").ok())
                .contains(inspected.path("manifest_hash").asString());
        assertThat(shell.run("dataset manifest acme/eth_mainnet@1.1.0+b")
                        .json()
                        .path("kind")
                        .asString())
                .isEqualTo("evm-rpc");

        shell.run("dataset rm acme/eth_mainnet").fails(Exit.USAGE, "--all-versions");
        shell.run("dataset rm acme/eth_mainnet@1.0.0").ok();
        assertThat(shell.run("dataset list").ok()).contains("1.1.0+b").doesNotContain("1.0.0");
        shell.run("dataset rm acme/eth_mainnet --all-versions").ok();
        assertThat(shell.run("dataset list").ok()).doesNotContain("eth_mainnet");
    }

    @Test
    void registrationShowsTheKindAndWhatIsPassedOver() throws Exception {
        Path location = Files.createDirectory(folder.resolve("plain"));
        try (var files = new DuckFolder(location)) {
            files.write("logs.parquet", 0, 9, "a");
        }
        Files.writeString(location.resolve("notes.txt"), "");
        String passedOver = "skipped (not named like a Parquet file): notes.txt";

        assertThat(shell.run("dataset register acme/plain@1.0.0 --location {}", location)
                        .ok())
                .contains("kind: parquet", "tables: logs", passedOver);
        assertThat(shell.run("dataset contents acme/plain").ok()).contains("tables: logs", passedOver);
    }

    @Test
    void aMissingOrWeakTokenIsDenied() {
        Shell anonymous = Shell.at(service.url());
        assertThat(anonymous.run("health").ok()).contains("is ready");
        assertThat(anonymous.run("health --live").ok()).contains("is alive");
        anonymous.run("provider list").fails(Exit.DENIED, RootCommand.TOKEN_VARIABLE);
        anonymous.run("provider rm any --auth-token {}", READER).exits(Exit.DENIED);
        assertThat(anonymous.run("--auth-token {} status", READER).ok()).contains("(read only)", "No workers");
    }

    @Test
    void jsonOutputHoldsTheApisRefusal() {
        Shell.Result result = shell.run("dataset inspect no/such@1.0.0 --json").exits(Exit.NOT_FOUND);

        assertThat(result.json().path("error_code").asString()).isEqualTo("DATASET_NOT_FOUND");
    }

    @Test
    void aNameCannotReachAnotherResource() {
        shell.run("dataset rm acme/eth@..").fails(Exit.USAGE, "not a name");
        assertThat(Endpoint.GET_PROVIDER.of("../jobs?x=$1 #").target())
                .isEqualTo("/providers/..%2Fjobs%3Fx%3D%241%20%23");
    }
}
