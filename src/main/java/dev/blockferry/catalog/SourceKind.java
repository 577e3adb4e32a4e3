package dev.blockferry.catalog;

import com.fasterxml.jackson.annotation.JsonValue;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Locale;

@Schema(enumAsRef = true)
public enum SourceKind {
    AMP,
    PARQUET,
    FLIGHT;

    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
