package dev.blockferry.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.control.job.Export;
import dev.blockferry.demo.SyntheticDataset;
import dev.blockferry.demo.SyntheticRows;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ContractFormTest extends DashboardRig {
    private static final String EVENT_TABLES = "dialog .event-tables";
    private static final String ADDRESS = "0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48";
    private static final String APPROVAL = """
            {"type": "event", "name": "Approval", "inputs": [{"name": "ownerOf", "type": "address", "indexed": true}]}""";

    private final Export export = new Export(api, folder, warehouse);

    @BeforeEach
    void registerLogs() {
        new SyntheticDataset(export.source(), 0).extend(9);
        export.register("1.0.0");
        signIn(ADMIN_TOKEN);
        expectedFailure = "status of 400";
    }

    @Test
    void thePreviewShowsTheTablesAndColumnsThatTheExportThenMakes() {
        beginContract();
        browser.type("ABI", MARKUP.replace("(1)", ""));
        browser.seesRefused("ABI", "“ABI” is not a usable ABI", "<img src=x");
        browser.type("ABI", SyntheticRows.TRANSFER + "\nevent Paused(bool isPaused)");
        browser.sees(EVENT_TABLES, "token_transfer from, to, value", "token_paused is_paused");
        browser.click("token_transfer from, to, value");
        browser.sees(EVENT_TABLES, "value uint256", "_block_num, block_hash");
        browser.click("Paused");
        browser.click("blocks");

        browser.type("Addresses", "[\"%s\",\n \"0x12\"]".formatted(ADDRESS));
        browser.click("Start export");
        browser.seesRefused("Addresses", "“Addresses” (entry 2) is");
        browser.type("Addresses", "");
        browser.confirm("Start export");

        browser.sees(TABLES, "blocks Following", "token_transfer Following");
        assertThat(browser.texts(TABLES + " tbody th")).containsExactly("blocks", "token_transfer");
        assertThat(export.query("SELECT \"from\", \"to\", value FROM $.token_transfer"))
                .isNotEmpty();
    }

    @Test
    void anAbiIsReadFromFilesAsTheyAreSaved() throws IOException {
        beginContract();
        String artifact = "{\"abi\": [%s], \"bytecode\": \"0x%s\"}".formatted(APPROVAL, "60".repeat(3_000_000));
        upload(artifact.getBytes(StandardCharsets.UTF_8));
        browser.sees(EVENT_TABLES, "token_approval owner_of");

        upload(("\uFEFF" + SyntheticRows.TRANSFER + ";\r\n").getBytes(StandardCharsets.UTF_16LE));
        browser.sees(EVENT_TABLES, "token_transfer");

        String etherscan = "\uFEFF{\"status\": \"1\", \"message\": \"OK\", \"result\": \"[%s]\"}"
                .formatted(APPROVAL.replace("\"", "\\\""));
        upload(etherscan.getBytes(StandardCharsets.UTF_8));
        browser.sees(EVENT_TABLES, "token_approval");

        upload(new byte[] {'P', 'K', 3, 4, 0, 0});
        browser.seesRefused("ABI", "cannot be read from abi.json", "no text");
    }

    @Test
    void anExportOfAllTablesKeepsThemWhenItGainsAContractWithAFactory() {
        export.put();
        visit("/exports/" + export.name());
        browser.click("Edit");
        addContract();
        browser.type("ABI", SyntheticRows.TRANSFER);
        browser.click("Factory, start block and table of logs");
        browser.type("Factory address", ADDRESS);
        browser.type("Announcing event", "event Created(address indexed owner, address pool)");
        browser.type("Parameter with the child", "pair");
        browser.click("Show plan");
        browser.seesRefused("Parameter with the child", "Those that could are: owner, pool");

        browser.type("Parameter with the child", "pool");
        browser.click("Show plan");
        browser.sees(PLAN, "CREATE TABLE", "token_transfer");
        browser.confirm("Apply");

        browser.sees("[aria-label=Contracts]", "Each pool that", "announces");
        assertThat(browser.texts(TABLES + " tbody th"))
                .containsExactly("blocks", "logs", "token_transfer", "transactions");
    }

    private void beginContract() {
        beginExport(export);
        addContract();
    }

    private static void addContract() {
        browser.click("Add a contract");
        browser.type("Contract name", "token");
    }

    private static void upload(byte[] content) throws IOException {
        browser.upload(
                "ABI from a file",
                Files.write(Files.createTempDirectory(folder, "abi").resolve("abi.json"), content));
    }
}
