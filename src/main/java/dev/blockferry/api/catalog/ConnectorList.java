package dev.blockferry.api.catalog;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;

public record ConnectorList(List<ConnectorKind> providers, List<ConnectorKind> sources) {

    public record ConnectorKind(
            @Schema(example = "postgres") String kind, List<ConnectorSetting> settings) {}

    public record ConnectorSetting(
            @Schema(example = "url") String name,

            @Schema(
                    description = "string, integer, number, boolean, or an array or object of strings.",
                    example = "string")
            String type,

            boolean required,

            @Schema(description = "Whether replies mask it, or the password in it.")
            boolean secret,

            @Schema(description = "Whether it holds PEM certificates, and so several lines.")
            boolean certificates,

            @Schema(description = "May be empty.") String description,
            @Schema(description = "May be empty.") String example) {}
}
