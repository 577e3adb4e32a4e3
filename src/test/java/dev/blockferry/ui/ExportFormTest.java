package dev.blockferry.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.control.job.Export;
import dev.blockferry.demo.SyntheticDataset;
import dev.blockferry.demo.SyntheticRows;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import tools.jackson.databind.JsonNode;

class ExportFormTest extends DashboardRig {
    private static final String LATE = "#late";

    private final Export export = new Export(api, folder, warehouse);

    @Test
    void choicesOutliveAChangeOfVersionAndRefusalsFindTheirField() {
        List.of("a", "b", "start_block").forEach(table -> export.chain(table).extend(4));
        export.register("1.0.0");
        export.chain("later").extend(4);
        export.register("2.0.0");
        signIn(ADMIN_TOKEN);
        expectedFailure = "status of 400";

        beginExport(export);
        browser.click("b");
        browser.click("Names, columns, indexes and adoption");
        browser.type("a", "Name in the destination", "start_block");
        browser.type("start_block", "Columns", "index, none");
        browser.click("Names, columns, indexes and adoption");
        browser.choose("Dataset", "acme/%s@2.0.0".formatted(export.name()));
        browser.sees("dialog [name=tables]", "later");

        browser.click("Start export");
        browser.sees("[name='table_options.start_block.columns'] + .refusal", "Table start_block has no column none");
        assertThat(browser.focused()).isEqualTo("Columns");
        browser.type("start_block", "Columns", "index");
        browser.click("Start export");
        browser.seesRefused("Name in the destination", "written to start_block", "another “Name in the destination”");

        browser.type("a", "Name in the destination", "renamed");
        browser.click("Confirmations, pace and limits");
        browser.type("Backfill streams", "17");
        browser.click("Start export");
        browser.seesRefused("Backfill streams", "“Backfill streams” must");
        browser.type("Backfill streams", "");
        browser.confirm("Start export");

        JsonNode request = storedRequest(export);
        assertThat(request.get("version").asString()).isEqualTo("2.0.0");
        assertThat(request.get("tables")).hasToString("[\"a\",\"start_block\"]");
        assertThat(request.at("/table_options/a/target_name").asString()).isEqualTo("renamed");
        assertThat(request.at("/table_options/start_block/columns")).hasToString("[\"index\"]");
    }

    @Test
    void whatOnlyTheDestinationRefusesIsShownAtItsFieldBeforeAnythingStarts() {
        export.chain().extend(4);
        export.register("1.0.0");
        export.execute("CREATE SCHEMA $; CREATE TABLE $.events AS SELECT 1 AS other");
        signIn(ADMIN_TOKEN);

        beginExport(export);
        browser.click("Start export");
        browser.seesRefused(
                "Name in the destination", "Choose another “Name in the destination”", "(“Adopt through block”)");
        assertThat(api.get("/exports").ok().get("exports")).isEmpty();
        browser.confirm("Start export anyway");
        browser.sees(STATUS, "Failed");
    }

    @Test
    void aDialogGoesWithItsPageAndWithTheToken() {
        export.chain().extend(4);
        export.register("1.0.0");
        signIn(ADMIN_TOKEN);
        browser.click("Workers");
        browser.click("Exports");
        browser.click("New export");
        browser.sees("dialog", "Provider");
        browser.back();
        browser.seesNo("dialog");

        browser.click("Exports");
        browser.click("New export");
        browser.sees("dialog", "Provider");
        expectedFailure = "status of 401";
        browser.run("sessionStorage.setItem('blockferry.token', 'expired')");
        browser.sees("main", "Sign in");
        browser.seesNo("dialog");
    }

    @Test
    void aRefusalThatComesAfterItsDialogIsShownAndLeadsBackToTheForm() {
        export.chain().extend(9);
        export.register("1.0.0");
        signIn(ADMIN_TOKEN);
        beginExport(export);
        browser.type("Start block", "7");
        browser.type("End block", "3");
        expectedFailure = "status of 400";

        network.blackhole();
        browser.click("Start export");
        browser.confirm("Close");
        browser.click("Workers");
        network.restore();
        browser.sees(LATE, "Did not succeed: New export", "“Start block” 7 is past “End block” 3");

        browser.click("Back to the form");
        browser.seesRefused("Start block", "is past");
        browser.type("End block", "8");
        browser.confirm("Start export");
        browser.sees(TABLES, "Completed", "Block 8");
        browser.seesNo(LATE + " *");
    }

    @Test
    void theKeyboardAloneCreatesAndPausesAnExport() {
        new SyntheticDataset(export.source(), 0).extend(4);
        export.register("1.0.0");
        signIn(ADMIN_TOKEN);
        browser.sees("main", "No exports yet");

        browser.tabTo("Create an export");
        browser.press(Keys.ENTER);
        browser.sees("dialog [name=tables]", "logs");
        browser.press("by-keys");
        browser.tabTo("Add a contract");
        browser.press(Keys.ENTER, "token");
        browser.tabTo("ABI");
        expectedFailure = "status of 400"; // A pause between two keys previews half an ABI.
        browser.press(SyntheticRows.TRANSFER);
        browser.sees("dialog .event-tables", "token_transfer");
        browser.tabTo("Start export");
        browser.press(Keys.ENTER);
        browser.sees(TABLES, "token_transfer", "Following");

        browser.tabTo("Pause");
        browser.press(Keys.ENTER, Keys.ESCAPE);
        browser.seesNo("dialog");
        browser.press(Keys.ENTER);
        browser.tabTo("Pause export");
        browser.press(Keys.ENTER);
        browser.sees(STATUS, "Paused");
    }
}
