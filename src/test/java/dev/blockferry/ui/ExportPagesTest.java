package dev.blockferry.ui;

import static dev.blockferry.control.job.Export.fields;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.control.job.Export;
import dev.blockferry.demo.SyntheticDataset;
import dev.blockferry.demo.SyntheticRows;
import dev.blockferry.demo.SyntheticTable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ExportPagesTest extends DashboardRig {
    private final Export export = new Export(api, folder, warehouse);

    @Test
    void anEmptyInstallationLeadsToTheFormForWhatItLacks() {
        api.delete("/providers/" + export.name()).ok();
        signIn(ADMIN_TOKEN);

        browser.click("Add a dataset");
        browser.sees("dialog", "New dataset");
        browser.confirm("Close");
        browser.click("New export");
        browser.sees("dialog", "A provider");
        browser.click("Add a provider");
        browser.sees("dialog", "New provider");
    }

    @Test
    void anExportIsListedFollowedAcrossJobsPausedResumedAndDeleted() {
        SyntheticTable chain = export.chain().extend(9);
        long first = export.put().get("job_id").asLong();
        Export other = new Export(api, folder, warehouse);
        other.chain().extend(4);
        long nameless = other.start();
        signIn(ADMIN_TOKEN);
        browser.sees("[aria-label=Exports] tbody", export.name(), "Following 9 0 blocks", "None");
        assertThat(browser.texts("main [aria-label^=Job]"))
                .singleElement()
                .asString()
                .contains("Job " + nameless);

        browser.click(export.name());
        browser.sees("main", "Job " + first);
        long second = export.put("max_reorg_depth", 77).get("job_id").asLong();
        browser.sees("main", "Job " + second, "77 blocks");
        browser.sees("[aria-label='Earlier jobs'] tbody", first + " · acme/", "Stopped");

        browser.click("Pause");
        browser.confirm("Pause export");
        browser.sees(STATUS, "Paused");
        chain.extend(19);
        browser.click("Resume");
        browser.confirm("Resume export");
        browser.sees(TABLES, "Following", "Block 19");
        export.assertHolds(chain);

        expectedFailure = "status of 404";
        browser.click("Delete");
        browser.confirm("Delete export");
        browser.sees("[aria-label='Finished jobs without a name']", first + " · ", second + " · ");
        browser.seesNo("[aria-label=Exports]");
        browser.back();
        browser.sees("main", "There is no such export");
    }

    @Test
    void aFailedExportShowsItsProblemAndAResetEmptiesTheTableOfEveryJob() {
        export.chain().extend(9);
        export.put("end_block", 9);
        export.awaitStatus("COMPLETED");
        String completed = export.path();
        export.register("2.0.0");
        export.put();
        signIn(ADMIN_TOKEN);
        browser.sees("[aria-label=Exports] tbody", "Failed", "1 problem");
        browser.click(export.name());
        browser.sees(PROBLEMS, "DATASET_VERSION_CHANGED");

        browser.click("Reset");
        browser.type("Type %s to confirm".formatted(export.name()), export.name());
        browser.confirm("Delete all rows");
        browser.sees(STATUS, "Emptied");
        browser.sees(PROBLEMS, "TABLE_NOT_RESUMED");
        assertThat(browser.texts("main > :not(.events)")).noneMatch(text -> text.contains("DATASET_VERSION_CHANGED"));

        visit(completed);
        browser.sees("main", "an earlier one of");
        browser.sees(TABLES + " tbody", "Emptied by reset", "No rows – – 0 0");
        assertThat(browser.run("return document.querySelector('progress').value"))
                .isEqualTo(0L);
        browser.click(export.name());
        browser.click("Resume");
        browser.confirm("Resume export");
        browser.sees(TABLES, "Following", "Block 9", "30");
    }

    @Test
    void anExportThatAGapHoldsUpIsNotGreen() throws IOException {
        Files.delete(export.chain().extend(29, 10).files().get(1).path());
        export.put();
        signIn(ADMIN_TOKEN);
        visit("/exports/" + export.name());

        browser.sees(STATUS + " .warn", "Following");
        browser.sees(TABLES + " .badge.warn", "Following");
        browser.seesNo(TABLES + " .good");
    }

    @Test
    void anEditChangesOnlyWhatWasTouched() {
        new SyntheticDataset(export.source(), 0).extend(9);
        long huge = (1L << 53) + 1;
        export.put(
                "tables",
                List.of("logs", "blocks", "token_transfer"),
                "end_block",
                huge,
                "max_rows_per_second",
                huge,
                "confirmations",
                0,
                "contracts",
                Map.of(
                        "token",
                        fields(
                                "abi",
                                Map.of("abi", List.of(SyntheticRows.TRANSFER), "bytecode", "0x60"),
                                "events",
                                List.of("Transfer(address, address, uint256)"))),
                "table_options",
                Map.of(
                        "logs", fields("where", Map.of("_block_num", List.of(3, huge)), "target_name", " odd, name"),
                        "blocks", Map.of(),
                        "token_transfer", fields("types", Map.of("tx_index", "uint256"))));
        ObjectNode expected = (ObjectNode) storedRequest(export);
        signIn(ADMIN_TOKEN);
        visit("/exports/" + export.name());

        browser.click("Edit");
        browser.click("Show plan");
        browser.sees(PLAN, "Applying changes nothing");
        browser.click("Confirmations, pace and limits");
        browser.type("Deepest reorg", "1,234");
        assertThat(browser.texts("dialog footer button:not([hidden])")).containsExactly("Close", "Show plan");
        browser.click("Show plan");
        browser.sees(PLAN, "Applying hands over");
        assertThat(browser.texts(PLAN + " tbody tr")).containsExactly("Deepest reorg Not set 1234");
        assertThat(storedRequest(export)).isEqualTo(expected);
        browser.confirm("Apply");
        assertThat(storedRequest(export)).isEqualTo(expected.put("max_reorg_depth", 1234));
        browser.sees("[aria-label=Settings]", "At most 9,007,199,254,740,993");

        browser.click("Edit");
        browser.type("Contract name", "coin");
        browser.click("blocks");
        browser.click("Show plan");
        browser.sees(PLAN, "No longer written: blocks, token_transfer");
        browser.confirm("Apply");
        JsonNode renamed = storedRequest(export);
        assertThat(renamed.at("/contracts/coin")).isEqualTo(expected.at("/contracts/token"));
        assertThat(renamed.at("/table_options/coin_transfer")).isEqualTo(expected.at("/table_options/token_transfer"));
        assertThat(renamed.at("/table_options/logs")).isEqualTo(expected.at("/table_options/logs"));
        assertThat(renamed.get("tables")).hasToString("[\"logs\"]");
    }

    @Test
    void neitherANewExportNorAStaleFormOverwritesAnExport() {
        export.chain().extend(9);
        export.put("end_block", 5);
        signIn(ADMIN_TOKEN);

        beginExport(export);
        browser.click("Dry run");
        browser.seesRefused("Name", "There already is an export");
        browser.type("End block", "7");
        browser.seesNo("[aria-invalid]");
        browser.click("Start export");
        browser.seesRefused("Name", "There already is an export");
        assertThat(storedRequest(export).get("end_block").asString()).isEqualTo("5");
        browser.confirm("Close");

        browser.click(export.name());
        browser.click("Edit");
        browser.type("End block", "8");
        browser.click("Show plan");
        browser.sees(PLAN, "End block 5 8");
        export.put("end_block", 5, "max_streams", 3);
        browser.click("Apply");
        browser.sees("dialog", "was changed after this form was opened");
        assertThat(storedRequest(export).get("max_streams").asInt()).isEqualTo(3);
    }
}
