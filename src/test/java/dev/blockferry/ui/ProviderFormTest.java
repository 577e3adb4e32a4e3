package dev.blockferry.ui;

import static dev.blockferry.control.job.Export.fields;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.control.job.Export;
import dev.blockferry.testing.TestPostgres;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ProviderFormTest extends DashboardRig {
    @BeforeEach
    void openProviders() {
        signIn(ADMIN_TOKEN);
        browser.click("Providers");
    }

    @Test
    void aProviderIsTestedBeforeItIsSaved() {
        browser.sees("main", "No providers yet");
        browser.click("New provider");
        browser.type("Name", "warehouse");
        browser.type("Schema", "eth");
        browser.type("URL", urlWithoutPassword());
        browser.type("Password", "${UNLISTED}");
        expectedFailure = "status of 400";
        browser.click("Test connection");
        browser.seesRefused("Password", "BLOCKFERRY_SECRETS_ENV");

        browser.type("Password", "wrong-secret");
        browser.type("URL", urlWithoutPassword() + "_absent");
        browser.click("Save");
        browser.sees("dialog", "Nothing was saved", "Failed", "does not exist");
        assertThat(browser.texts("dialog").getFirst()).doesNotContain("wrong-secret");
        assertThat(browser.field("Password").getDomProperty("type")).isEqualTo("password");

        browser.type("URL", urlWithoutPassword());
        browser.type("Password", TestPostgres.PASSWORD);
        browser.click("Test connection");
        browser.sees("dialog", "Passed");
        assertThat(api.get("/providers").ok().get("providers")).isEmpty();
        browser.confirm("Save");
        browser.sees("main tbody", "warehouse", "PostgreSQL", warehouse.database(), "eth");
        assertThat(api.post("/providers/warehouse/test").ok().get("passed").asBoolean())
                .isTrue();

        browser.click("New provider");
        browser.type("Name", "warehouse");
        assertThat(browser.field("Name").getDomProperty("validationMessage")).contains("has this name");
    }

    @Test
    void aStoredSecretIsEnteredAgainOrRemovedOnPurpose() {
        api.post(
                        "/providers",
                        fields(
                                "name",
                                "warehouse",
                                "kind",
                                "postgres",
                                "url",
                                warehouse.url(),
                                "password",
                                TestPostgres.PASSWORD,
                                "data_schema",
                                "eth",
                                "max_connections",
                                3))
                .ok();
        browser.click("Edit");
        browser.type("Schema", "other");
        browser.click("Save");
        assertThat(
                        browser.run(
                                "return [...document.querySelectorAll('dialog input:invalid')].map(e => e.name + '=' + e.value).join()"))
                .isEqualTo("url=,password=");

        browser.type("URL", warehouse.url());
        browser.click("Remove it");
        browser.confirm("Save");

        JsonNode saved = api.get("/providers/warehouse").ok();
        assertThat(saved.get("data_schema").asString()).isEqualTo("other");
        assertThat(saved.get("max_connections").asInt()).isEqualTo(3);
        assertThat(saved.has("password")).isFalse();
        assertThat(api.post("/providers/warehouse/test").ok().get("passed").asBoolean())
                .isTrue();
    }

    @Test
    void aDatabaseThatIsNotThereYetIsSavedOnlyOnInsisting() {
        browser.click("New provider");
        browser.type("Name", "later");
        browser.type("Schema", "eth");
        browser.type("URL", warehouse.url() + "_later");
        browser.click("Save");
        browser.sees("dialog", "Nothing was saved");
        assertThat(api.get("/providers").ok().get("providers")).isEmpty();

        browser.confirm("Save anyway");
        browser.sees("main tbody", "later");
    }

    /** Refused before any sign-in, which would leave loopback. */
    @Test
    void snowflakeHasFieldsOfItsOwnAndEachKindKeepsWhatWasEntered() {
        browser.click("New provider");
        browser.type("URL", urlWithoutPassword());
        browser.choose("Kind", "Snowflake");
        for (String label : new String[] {"Name", "Schema", "Account", "User", "Warehouse", "Database"}) {
            browser.type(label, "analytics");
        }
        expectedFailure = "status of 400";
        browser.click("Test connection");
        browser.seesRefused("Private key", "needs either “Private key” or token");
        assertThat(browser.texts("dialog .field:has(> [type=password]) > label"))
                .containsExactly("Private key", "Private key passphrase", "Token");

        browser.choose("Kind", "PostgreSQL");
        assertThat(browser.field("URL").getDomProperty("value")).isEqualTo(urlWithoutPassword());
    }

    @Test
    void aProviderIsRemovedOnceNoJobUsesIt() {
        Export export = new Export(api, folder, warehouse);
        export.chain().extend(1);
        export.start();
        browser.click("Remove");
        expectedFailure = "status of 409";
        browser.click("Remove provider");
        browser.sees("dialog", "PROVIDER_IN_USE");

        export.stop();
        browser.confirm("Remove provider");
        browser.sees("main", "No providers yet");
    }

    private static String urlWithoutPassword() {
        return warehouse.url().replace(":" + TestPostgres.PASSWORD, "");
    }
}
