package dev.blockferry.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpHeaders;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An answer of a {@link Service}. */
public record Reply(int status, HttpHeaders headers, String text) {
    public JsonNode json() {
        return JsonMapper.shared().readTree(text);
    }

    /** The body of a reply that must be a success. */
    public JsonNode ok() {
        assertThat(status).as(text).isBetween(200, 299);
        return json();
    }

    /** Empty for a success. */
    public String errorCode() {
        return json().path("error_code").asString("");
    }

    public String errorMessage() {
        return json().path("error_message").asString("");
    }

    /** Asserts the status, the code and parts of the message. */
    public void assertRefused(int expectedStatus, String code, String... inMessage) {
        assertThat(status + " " + errorCode()).as(text).isEqualTo(expectedStatus + " " + code);
        for (String part : inMessage) {
            assertThat(errorMessage()).contains(part);
        }
    }
}
