package dev.blockferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.demo.SyntheticDataset;
import dev.blockferry.demo.SyntheticRows;
import dev.blockferry.testing.Service;
import dev.blockferry.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Timeout(180)
class ContractCommandsTest {
    private static final String NOBODY = "0x" + "11".repeat(20);
    private static final String TRANSFER_JSON = """
            [{"type": "event", "name": "Transfer", "inputs": [{"name": "from", "type": "address", "indexed": true},
              {"name": "to", "type": "address", "indexed": true}, {"name": "value", "type": "uint256"}]}]""";

    @TempDir
    static Path folder;

    private static Service service;
    private static Shell shell;
    private static TestPostgres warehouse;

    @BeforeAll
    static void start() {
        service = Service.role("solo")
                .database(TestPostgres.newDatabase())
                .folder(folder)
                .start();
        shell = Shell.at(service.url());
        warehouse = TestPostgres.newDatabase();
        new SyntheticDataset(folder.resolve("chain"), 100).extend(119);
        shell.piping("kind = 'postgres'\nurl = '%s'\ndata_schema = 'eth'".formatted(warehouse.url()))
                .run("provider register warehouse -")
                .ok();
        shell.run("dataset register acme/eth@1.0.0 --location {}", folder.resolve("chain"))
                .ok();
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @Test
    void aPreviewNamesEachEventsTableAndColumns() {
        assertThat(shell.run("contract preview myToken {}", TRANSFER_JSON).ok())
                .contains("my_token_transfer", "from address, to address, value uint256");
    }

    @Test
    void eachContractTakesTheOptionsAfterIt() throws IOException {
        Path proxy =
                Files.writeString(folder.resolve("proxy (1).txt"), "\uFEFFevent Upgraded(address indexed to);\r\n");
        Path largerThanARequest = Files.writeString(
                folder.resolve("Token.json"),
                "{\"abi\": %s, \"bytecode\": \"%s\"}".formatted(TRANSFER_JSON, "60".repeat(3 << 20)));

        long id = create(
                        "--contract any --abi {} --abi {} --event Transfer,Upgraded --contract-start-block 110"
                                + " --contract none --abi {} --address {} --table logs --end-block latest --wait --json",
                        proxy,
                        largerThanARequest,
                        SyntheticRows.TRANSFER,
                        NOBODY)
                .exits(Exit.OK)
                .json()
                .path("job_id")
                .asLong();

        assertThat(warehouse.query("SELECT count(value) FROM eth.any_transfer"))
                .isEqualTo(warehouse.query("SELECT count(*) FROM eth.logs WHERE _block_num >= 110"))
                .doesNotContain("0");
        assertThat(warehouse.query("SELECT 1 FROM eth.none_transfer UNION SELECT 1 FROM eth.any_upgraded"))
                .isEmpty();
        assertThat(shell.run("job inspect {}", id).ok())
                .contains("  - " + SyntheticRows.TRANSFER, "addresses: " + NOBODY);
    }

    @Test
    void anOptionNeverSlipsToAnotherContract() {
        create("--address {} --contract a --abi E() --address {} --contract b --abi E() --dry-run", NOBODY, NOBODY)
                .fails(Exit.USAGE, "before --contract a");
        create(
                        "--contract a --abi E() --contract-start-block 1 --contract-start-block 2 --contract b --abi E() --dry-run")
                .fails(Exit.USAGE, "before --contract b");
    }

    @Test
    void aDryRunGivesTheSizeOfTheLogsOnceAndNoneForAnEventTable() {
        String options = "--contract sized --abi E() --abi F() --table blocks --dry-run";

        assertThat(create(options).ok()).containsOnlyOnce("MB of logs will be searched, once for all 2 event tables");
        JsonNode tables = create(options + " --json").exits(Exit.OK).json().path("tables");
        assertThat(tables.at("/blocks/estimated_bytes").asLong()).isPositive();
        assertThat(tables.at("/sized_e/estimated_bytes").isNumber()).isFalse();
    }

    @Test
    void filtersAndTypesShapeATable() {
        create(
                        "--table transactions --where transactions.tx_index=0,1 --type transactions.value=uint256 --binary-as hex"
                                + " --end-block latest --wait")
                .ok();

        assertThat(warehouse.query("SELECT count(*) FROM eth.transactions WHERE tx_hash LIKE '0x%'"))
                .containsExactly("40");
    }

    @Test
    void aDescriptorPostedAgainNamesAnOverloadAsBefore() {
        long id = create(
                        "--contract vault --abi {} --event Paid(address,uint256)" + " --end-block latest --wait --json",
                        "event Paid(uint256); event Paid(address to, uint256)")
                .exits(Exit.OK)
                .json()
                .path("job_id")
                .asLong();
        ObjectNode descriptor =
                service.get("/jobs/" + id).ok().path("descriptor").asObject();
        descriptor.remove("manifest_hash");

        assertThat(service.send("POST", "/jobs/dry-run", descriptor)
                        .ok()
                        .path("tables")
                        .propertyNames())
                .singleElement()
                .asString()
                .matches("vault_paid_\\p{XDigit}{8}");
    }

    @Test
    void refusalsNameTheFileOrTheFlag() throws IOException {
        Path broken = Files.writeString(folder.resolve("broken.json"), TRANSFER_JSON.replace("uint256", "uint257"));

        create("--contract a --abi E() --abi {} --dry-run", broken)
                .fails(Exit.REFUSED, broken + " at [0] is not a usable ABI", "uint257");
        create("--contract a --abi missing.json").fails(Exit.USAGE, "cannot read missing.json");
        create("--contract a --abi E() --contract b").fails(Exit.USAGE, "--contract b needs an --abi");
        create("--contract a --contract b --abi E()").fails(Exit.USAGE, "--contract a needs an --abi");
        create("--contract a --abi E() --contract a --abi F()").fails(Exit.USAGE, "--contract a is given twice");
        create("--abi E()").fails(Exit.USAGE, "--contract");
        create("--contract a --abi E() --address {}", "").fails(Exit.REFUSED, "--address of a is \"\"");
        create("--contract a --abi E() --event F").fails(Exit.REFUSED, "--event of a has F");
        create("--contract a --abi E() --contract-start-block -1")
                .fails(Exit.REFUSED, "--contract-start-block of a must");
        create("--contract a --abi E() --source-table x")
                .fails(Exit.NOT_FOUND, "--contract a is decoded", "--source-table");
        create("--contract a --abi E() --factory {}", NOBODY).fails(Exit.USAGE, "--factory-event");
        create(
                        "--contract a --abi E() --factory {} --factory-event {} --factory-parameter x",
                        NOBODY,
                        "event F(address)")
                .fails(Exit.REFUSED, "--factory-parameter of a must", "arg_0");
        create("--where address=0x12").fails(Exit.USAGE, "logs.address");
        create("--where logs.address=0x12").fails(Exit.REFUSED, "--where has \"0x12\"");
        create("--type logs.data=number").fails(Exit.REFUSED, "--type for logs.data must");
        create("--binary-as text").fails(Exit.REFUSED, "--binary-as must");
    }

    private static Shell.Result create(String options, Object... values) {
        return shell.run("job create adbc acme/eth --provider warehouse " + options, values);
    }
}
