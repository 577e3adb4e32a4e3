package dev.blockferry.ui;

import org.junit.jupiter.api.Test;

class BrowserTest extends DashboardRig {
    @Test
    void aClickReachesATargetThatMovesAwayUnderThePointer() {
        browser.type("Token", ADMIN_TOKEN);
        browser.run("addEventListener('pointerdown', () => (document.body.style.paddingTop = '200px'), {once: true})");

        browser.click("Sign in");

        browser.sees("main", "No exports yet");
    }
}
