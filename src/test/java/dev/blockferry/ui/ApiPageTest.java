package dev.blockferry.ui;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ApiPageTest extends DashboardRig {
    private static final String LIST_WORKERS = "#operations-Workers-listWorkers";

    /** Unlike the dashboard, the page has pictures in its style sheet. */
    @AfterEach
    void askedNoOtherOrigin() {
        assertThat(browser.consoleMessages()).isEmpty();
        assertThat(browser.requestedUrls()).allMatch(url -> url.startsWith(origin()) || url.startsWith("data:"));
        browser.openAfresh(origin());
    }

    @Test
    void aRequestRunsWithTheTabsTokenWhichIsNeverShown() {
        signIn(READ_TOKEN);
        browser.click("API");
        browser.sees("#caller", "sent as read-token");
        browser.sees(LIST_WORKERS, "List workers");
        browser.run("document.querySelector(arguments[0]).click()", LIST_WORKERS + " button");
        browser.click("Try it out");
        browser.click("Execute");

        browser.sees(".live-responses-table", "200", "node_id");
        browser.sees(".curl-command", "curl", "/workers");
        assertThat(browser.run("return document.documentElement.outerHTML").toString())
                .doesNotContain(READ_TOKEN);
        assertThat(browser.texts(".authorize, .authorization__btn")).isEmpty();

        browser.click("Back to the dashboard");
        browser.sees("#navigation", "read-token", "Sign out");
    }

    @Test
    void withoutATokenThePageSaysWhereToSignIn() {
        browser.openAfresh(origin() + "docs");

        browser.sees("#caller", "sign in on the dashboard");
    }
}
