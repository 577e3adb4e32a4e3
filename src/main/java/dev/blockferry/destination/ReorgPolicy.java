package dev.blockferry.destination;

import com.fasterxml.jackson.annotation.JsonValue;

/** What happens to the rows of replaced blocks. */
public enum ReorgPolicy {
    REPLACE("replace"),
    SOFT_DELETE("soft-delete"),
    APPEND("append");

    private final String label;

    ReorgPolicy(String label) {
        this.label = label;
    }

    /** The name in the API and in stored state. */
    @JsonValue
    public String label() {
        return label;
    }
}
