package dev.blockferry.api.document;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.blockferry.control.connector.SettingField;
import dev.blockferry.settings.Setting;
import io.swagger.v3.oas.models.media.ArraySchema;
import io.swagger.v3.oas.models.media.BooleanSchema;
import io.swagger.v3.oas.models.media.IntegerSchema;
import io.swagger.v3.oas.models.media.MapSchema;
import io.swagger.v3.oas.models.media.NumberSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Puts the settings of all kinds into one flat schema, since client generators mangle {@code oneOf}. */
final class SettingSchemas {
    private SettingSchemas() {}

    static void addTo(Schema<?> definition, List<SettingField> fields) {
        fields.stream()
                .collect(groupingBy(SettingField::name, LinkedHashMap::new, toList()))
                .forEach((name, uses) -> definition.addProperty(name, property(uses)));
    }

    private static Schema<?> property(List<SettingField> uses) {
        Schema<?> property = switch (uses.getFirst().type()) {
            case STRING -> new StringSchema();
            case INTEGER -> new IntegerSchema();
            case NUMBER -> new NumberSchema().format("double");
            case BOOLEAN -> new BooleanSchema();
            case ARRAY -> new ArraySchema().items(new StringSchema());
            case OBJECT -> new MapSchema().additionalProperties(new StringSchema());
        };
        uses.stream()
                .map(SettingField::example)
                .filter(example -> !example.isEmpty())
                .findFirst()
                .ifPresent(property::setExample);
        return property.nullable(true).description(description(uses));
    }

    /** Kinds of which the same is said share a sentence: "amp and flight, secret. A bearer token." */
    private static String description(List<SettingField> uses) {
        Map<String, List<String>> kindsByText = new LinkedHashMap<>();
        for (SettingField use : uses) {
            String text = (use.required() ? ", required" : "")
                    + (use.secret() && use.format() == Setting.Format.DEFAULT ? ", secret" : "")
                    + ". " + use.descriptionAmong(uses);
            kindsByText.computeIfAbsent(text.strip(), _ -> new ArrayList<>()).add(use.kind());
        }
        return kindsByText.entrySet().stream()
                .map(said -> String.join(" and ", said.getValue()) + said.getKey())
                .collect(joining(" "));
    }
}
