package dev.blockferry.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.control.job.Export;
import dev.blockferry.testing.ApiClient;
import dev.blockferry.testing.Service;
import dev.blockferry.testing.TcpProxy;
import dev.blockferry.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** One browser and one {@code solo} for all the dashboard's tests. Each test begins with both empty, at the sign-in page. */
abstract class DashboardRig {
    static final String ADMIN_TOKEN = "admin-token-for-tests";
    static final String READ_TOKEN = "read-token-for-tests";
    static final String MARKUP = "<img src=x onerror=alert(1)>";

    static final String TABLES = ".progress-table";
    static final String PROBLEMS = "[aria-label=Problems]";
    static final String PLAN = "[aria-label=Plan]";
    static final String STATUS = "main [role=status]";

    /** The service's data root. */
    static Path folder;

    static Browser browser;
    static Service service;
    static ApiClient api;
    static TestPostgres control;
    static TestPostgres warehouse;

    @RegisterExtension
    static final BeforeAllCallback START_ONCE = context -> {
        ExtensionContext.Store untilTheEnd = context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL);
        if (untilTheEnd.get(DashboardRig.class) == null) {
            untilTheEnd.put(DashboardRig.class, start());
        }
    };

    /** The browser's way to the service, which a test can cut. */
    TcpProxy network;

    /** A pattern for the failed requests that the browser may log, such as {@code status of 400}. */
    String expectedFailure = "none";

    private static AutoCloseable start() throws IOException {
        folder = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "dashboard");
        browser = new Browser(folder.resolve("profile"));
        control = TestPostgres.newDatabase();
        warehouse = TestPostgres.newDatabase();
        service = Service.role("solo")
                .database(control)
                .folder(folder)
                .set("BLOCKFERRY_AUTH_ADMIN_TOKEN", ADMIN_TOKEN)
                .set("BLOCKFERRY_AUTH_READ_TOKEN", READ_TOKEN)
                .start();
        api = service.withToken(ADMIN_TOKEN);
        return () -> {
            browser.close();
            service.close();
            FileSystemUtils.deleteRecursively(folder);
        };
    }

    @AfterAll
    static void leaveThePage() {
        if (browser != null) {
            browser.openAfresh("about:blank");
        }
    }

    @BeforeEach
    void openDashboard() {
        network = TcpProxy.to("127.0.0.1", service.port());
        browser.openAfresh(origin());
    }

    @AfterEach
    void loggedNoErrorAndAskedNoOtherOrigin() {
        try {
            assertThat(browser.consoleMessages())
                    .allMatch(message ->
                            message.matches(".*Failed to load resource: .*(%s).*".formatted(expectedFailure)));
            assertThat(browser.requestedUrls()).isNotEmpty().allMatch(url -> url.startsWith(origin()));
        } finally {
            network.close();
            emptyTheService();
        }
    }

    String origin() {
        return "http://127.0.0.1:%d/".formatted(network.port());
    }

    static void signIn(String token) {
        browser.type("Token", token);
        browser.click("Sign in");
    }

    static void visit(String path) {
        browser.run("location.hash = arguments[0]", path);
    }

    /** Opens the form for an export that has the name of its dataset and provider. */
    static void beginExport(Export export) {
        browser.click("New export");
        browser.type("Name", export.name());
        browser.choose("Dataset", "acme/%s@1.0.0".formatted(export.name()));
        browser.choose("Provider", export.name());
        // The legend can be read while the list is still hidden and empty.
        browser.sees("dialog [name=tables]:has(label)", "Tables");
    }

    static JsonNode storedRequest(Export export) {
        return api.get("/exports/" + export.name()).ok().get("request");
    }

    private static void emptyTheService() {
        list("exports")
                .forEach(export ->
                        api.delete("/exports/" + export.get("name").asString()).ok());
        list("jobs")
                .forEach(job -> api.put("/jobs/%s/stop?force=true".formatted(job.get("id")))
                        .ok());
        api.delete("/jobs").ok();
        Export.patiently().until(() -> {
            var left = list("problems");
            left.forEach(problem -> api.delete("/problems/" + problem.get("id")));
            return left.isEmpty();
        });
        list("providers")
                .forEach(provider -> api.delete(
                                "/providers/" + provider.get("name").asString())
                        .ok());
        list("datasets")
                .forEach(dataset -> api.delete("/datasets/%s/%s"
                                .formatted(
                                        dataset.get("namespace").asString(),
                                        dataset.get("name").asString()))
                        .ok());
    }

    private static JsonNode list(String things) {
        return api.get("/" + things).ok().get(things);
    }
}
