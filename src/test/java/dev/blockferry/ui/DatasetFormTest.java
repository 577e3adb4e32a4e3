package dev.blockferry.ui;

import static dev.blockferry.control.job.Export.fields;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.control.job.Export;
import dev.blockferry.source.node.fake.FakeNode;
import dev.blockferry.source.node.fake.FakeProvider;
import dev.blockferry.source.node.fake.Traffic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class DatasetFormTest extends DashboardRig {
    private static final String PREVIEW = "[aria-label=Preview]";
    private static final String FIRST = "/datasets/acme/eth/versions/1.0.0";

    private Export export;

    @BeforeEach
    void openDatasets() {
        export = new Export(api, folder, warehouse);
        signIn(ADMIN_TOKEN);
        browser.click("Datasets");
    }

    @Test
    void aFolderIsPreviewedRegisteredAndListed(@TempDir Path elsewhere) throws IOException {
        export.chain().extend(49);
        export.chain("logs").extend(9);
        Files.writeString(export.source().resolve(MARKUP), "");
        beginDataset();
        browser.type("Location", elsewhere.toString());
        expectedFailure = "status of 40[03]";
        browser.click("Preview");
        browser.seesRefused("Location", "BLOCKFERRY_DATA_ROOTS");

        browser.type("Location", export.source().toString());
        browser.click("Preview");
        browser.sees(PREVIEW, "Amp files · 2 tables", "events Blocks 0 – 49", "logs Blocks 0 – 9", MARKUP);
        browser.run("document.querySelector(arguments[0]).click()", PREVIEW + " summary");
        browser.sees(PREVIEW, "_block_num uint64");
        assertThat(api.get("/datasets").ok().get("datasets")).isEmpty();

        browser.confirm("Register");
        browser.sees(
                "main tbody", "acme/eth", "Amp files", "1.0.0", export.source().toString(), "events, logs");

        beginDataset();
        assertThat(browser.field("Version").getDomProperty("validationMessage")).contains("has this version");
    }

    @Test
    void aNodeIsRegisteredWithoutItsKeyBeingShown() {
        try (FakeProvider node = new FakeProvider(new FakeNode(Traffic.each(1)).growTo(30))) {
            beginDataset();
            browser.choose("Source", "EVM node");
            browser.type("URL", node.url());
            browser.click("More settings");
            browser.type("Fallback URLs", " %s  %s ".formatted(node.socketUrl(), node.url() + "?second"));
            browser.type("Max requests per second", "250.5");
            browser.click("Preview");
            browser.sees(PREVIEW, "EVM node · 3 tables", "logs Blocks 0 – 30");
            browser.confirm("Register");

            browser.sees("main tbody", "A secret URL", "blocks, logs, transactions");
            JsonNode source = api.get(FIRST).ok().get("source");
            assertThat(source.get("fallback_urls")).hasSize(2);
            assertThat(source.get("max_requests_per_second").asDouble()).isEqualTo(250.5);

            expectedFailure = "status of 404"; // It has no manifest.
            browser.click("Edit");
            browser.sees("dialog", "enter it again");
            assertThat(browser.field("URL").getDomProperty("value")).isEmpty();
            assertThat(browser.field("Fallback URLs").getDomProperty("value")).isEmpty();
            assertThat(browser.run("return document.body.innerHTML").toString()).doesNotContain(FakeProvider.KEY);
        }
    }

    @Test
    void aFaultOfTheSourceIsShownBeforeItIsRegistered() throws IOException {
        Files.delete(export.chain().extend(29, 10).files().get(1).path());
        beginDataset();
        browser.type("Location", export.source().toString());
        browser.click("More settings");
        browser.click("Register");
        browser.sees("dialog", "Nothing was saved", "SOURCE_GAP");
        assertThat(api.get("/datasets").ok().get("datasets")).isEmpty();

        browser.confirm("Register anyway");
        browser.sees("main tbody", "acme/eth");
    }

    @Test
    void aDatasetIsMovedWithItsManifestGivenAVersionAndRemoved() throws IOException {
        export.chain().extend(9);
        Map<String, Object> manifest = fields(
                "kind",
                "evm-rpc",
                "network",
                "testnet",
                "start_block",
                0,
                "tables",
                Map.of(
                        "events",
                        fields("network", "testnet", "schema", Map.of("arrow", Map.of("fields", new int[0])))));
        JsonNode registered = api.post(
                        "/datasets",
                        fields(
                                "namespace",
                                "acme",
                                "name",
                                "eth",
                                "version",
                                "1.0.0",
                                "manifest",
                                manifest,
                                "source",
                                Map.of("location", export.source().toString())))
                .ok();
        Path moved = Files.move(export.source(), folder.resolve(export.name() + " moved"));
        browser.click("Edit");
        browser.type("Location", moved.toString());
        browser.confirm("Save");
        browser.sees("main tbody", moved.toString());
        assertThat(api.get(FIRST).ok().get("manifest_hash")).isEqualTo(registered.get("manifest_hash"));

        browser.click("Edit");
        browser.type("Version", "2.0.0");
        browser.confirm("Save");
        browser.sees("main tbody", "2.0.0 also 1.0.0");

        browser.click("Remove");
        browser.choose("Version", "1.0.0");
        browser.confirm("Remove dataset");
        assertThat(api.get("/datasets").ok().at("/datasets/0/versions"))
                .map(JsonNode::asString)
                .containsExactly("2.0.0");
    }

    private static void beginDataset() {
        browser.click("New dataset");
        browser.type("Namespace", "acme");
        browser.type("Name", "eth");
    }
}
