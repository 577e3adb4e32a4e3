package dev.blockferry.ui;

import dev.blockferry.control.job.Export;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WorkersPageTest extends DashboardRig {
    private static final String OTHER = "[aria-label=other]";

    @AfterEach
    void forgetTheOtherWorker() {
        control.execute("DELETE FROM blockferry.worker WHERE id = 'other'");
    }

    @Test
    void aLostWorkerShowsItsTablesAndWhoTookThem() {
        Export export = new Export(api, folder, warehouse);
        export.chain().extend(9);
        export.put();
        String heir = export.awaitPosition(9).get("worker_id").asString();
        control.execute("""
                INSERT INTO blockferry.worker (id, version, format, expires_at) VALUES ('other', 'test', 99, 'infinity');
                UPDATE blockferry.table_run SET worker_id = 'other', lease_version = lease_version + 1 WHERE active""");
        signIn(READ_TOKEN);
        browser.click("Workers");
        browser.sees(OTHER, "Alive", "events", export.name(), "Runs here");

        control.execute("UPDATE blockferry.worker SET expires_at = now() WHERE id = 'other'");
        browser.sees(OTHER, "Lost", "events", "Taken over by " + heir);
        browser.sees("[aria-label='%s']".formatted(heir), "Alive", "events", "Runs here");

        browser.run("document.querySelector(arguments[0]).click()", OTHER + " a");
        browser.sees(TABLES, "events", "Block 9");
    }
}
