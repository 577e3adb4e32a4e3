package dev.blockferry.catalog;

import com.fasterxml.jackson.annotation.JsonValue;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Locale;

@Schema(enumAsRef = true)
public enum ProviderKind {
    POSTGRES,
    SNOWFLAKE;

    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
