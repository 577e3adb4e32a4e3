package dev.blockferry.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.control.job.Export;
import dev.blockferry.demo.SyntheticTable;
import org.junit.jupiter.api.Test;

class LargeTablesTest extends DashboardRig {
    private static final String OPERATIONS = "[aria-label=Operations]";
    private static final String DETAILS = "[aria-label='Table details']";
    private static final String SETTINGS = "[aria-label=Settings]";

    private final Export export = new Export(api, folder, warehouse);

    @Test
    void anExportStartsNearTheHeadWithPartitionsAndIndexes() {
        SyntheticTable chain = export.chain().extend(29);
        export.register("1.0.0");
        signIn(ADMIN_TOKEN);
        expectedFailure = "status of 400";

        beginExport(export);
        browser.type("Start block", "-9");
        browser.click("Names, columns, indexes and adoption");
        browser.type("Blocks per partition", "1,000");
        browser.type("Columns", "index, fork");
        browser.type("Indexes", "index; none");
        browser.click("Start export");
        browser.seesRefused("Indexes", "no column none to index");
        browser.type("Indexes", "index; fork, _block_num;");
        browser.confirm("Start export");

        assertThat(storedRequest(export).at("/table_options/events/indexes"))
                .hasToString("[[\"index\"],[\"fork\",\"_block_num\"]]");
        browser.sees(TABLES, "Block 29");
        browser.sees(DETAILS, "Partitions of 1,000 blocks", "Index on index", "Index on fork, _block_num");
        browser.sees(SETTINGS, "Start block 20", "Backfill streams Automatic", "Keeps All rows");
        browser.sees("[aria-label=Events]", "Index");
        export.assertHolds(Export.EVENTS, chain, 20, 29);
    }

    @Test
    void neitherAnEditNorANewExportDeletesRowsWithoutSayingSo() {
        SyntheticTable chain = export.chain().extend(29);
        export.put("end_block", 29);
        export.awaitStatus("COMPLETED");
        signIn(ADMIN_TOKEN);
        visit("/exports/" + export.name());

        browser.click("Edit");
        browser.click("Keep only recent rows");
        browser.type("Blocks to keep", "10");
        browser.click("Show plan");
        browser.sees(PLAN + " .notice.bad", "deletes rows for good", "the last 10 blocks stay in events");
        browser.sees(PLAN, "delete the rows of blocks 0");
        export.assertHolds(chain);
        browser.confirm("Apply");
        browser.sees(SETTINGS, "Rows of the last 10 blocks");
        browser.sees(STATUS, "Completed");
        browser.sees(DETAILS + " [data-label=Floor]", "20");

        browser.click("Exports");
        beginExport(export);
        browser.type("Name", "another");
        browser.click("Keep only recent rows");
        browser.type("Blocks to keep", "2");
        browser.click("Start export");
        browser.sees("dialog", "Nothing was saved", "the last 2 blocks stay in events", "Start export anyway");
        export.assertHolds(Export.EVENTS, chain, 20, 29);

        browser.click("Names, columns, indexes and adoption");
        browser.type("Columns", "index");
        browser.click("Start export");
        browser.sees("dialog", "cannot run as it is", "the last 2 blocks stay in events");
    }

    @Test
    void aVerifyThatMissesOnlyTheOldestRowsOffersToRaiseTheFloor() {
        export.chain().extend(29);
        export.complete("end_block", 29);
        export.execute("DELETE FROM $.events WHERE _block_num < 12");
        export.operate("verify");
        signIn(ADMIN_TOKEN);
        visit(export.path());

        browser.sees(OPERATIONS, "raise its floor to block 12");
        browser.click("Raise the floor");
        browser.confirm("Raise floor");

        browser.sees(OPERATIONS, "Floor set", "Keeps no blocks below 12");
        browser.seesNo(OPERATIONS + " .notice");
        browser.sees(DETAILS + " [data-label=Floor]", "12");
        browser.seesNo(PROBLEMS);
    }
}
