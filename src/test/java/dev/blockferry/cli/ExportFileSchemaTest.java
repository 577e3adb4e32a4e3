package dev.blockferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Derives the file's schema from the API document, so that every field of a request is a field of the file. */
class ExportFileSchemaTest {
    private static final Path PUBLISHED = Path.of("src/main/resources/dev/blockferry/cli", ExportFileSchema.RESOURCE);
    private static final String OUTLINE = """
            $schema: http://json-schema.org/draft-07/schema#
            title: Blockferry export file
            type: object
            additionalProperties: false
            patternProperties:
              ^x-.*$: {description: Ignored. A place for YAML anchors.}
            properties:
              providers:
                type: object
                propertyNames:
                  pattern: ^[a-z_][a-z0-9_]*$
                  description: Use lower-case letters, digits and _, and no digit first.
                additionalProperties: {$ref: "#/definitions/Provider"}
              datasets:
                type: object
                propertyNames:
                  pattern: ^[a-z0-9_]+/[a-z_][a-z0-9_]*@[0-9]+\\.[0-9]+\\.[0-9]+([-+][0-9A-Za-z.+-]+)?$
                  description: Write it as acme/eth_mainnet@1.0.0, in lower case and with a version of three numbers.
                additionalProperties: {$ref: "#/definitions/DatasetRegistration"}
              exports:
                type: object
                propertyNames:
                  pattern: ^[a-z0-9_][a-z0-9_-]*$
                  description: Use lower-case letters, digits, _ and -, and no - first.
                additionalProperties: {$ref: "#/definitions/CreateJobRequest"}
            """;

    private final JsonNode api = yaml(Files.readString(Path.of("openapi/blockferry.yaml")));
    private final ObjectNode definitions = Json.MAPPER.createObjectNode();

    ExportFileSchemaTest() throws IOException {}

    @Test
    void thePublishedSchemaFollowsTheApi() throws IOException {
        String expected = String.join("\n", RootCommand.prettyLines(derived())) + "\n";
        if (Boolean.getBoolean("openapi.write")) {
            Files.writeString(PUBLISHED, expected);
        }

        assertThat(Files.readString(PUBLISHED))
                .as("Regenerate it: ./mvnw test -Dtest=ExportFileSchemaTest -Dopenapi.write=true")
                .isEqualTo(expected);
    }

    private JsonNode derived() {
        withPemFiles(without(define("Provider"), "name"));
        withPemFiles(define("DatasetSource"));
        without(define("DatasetRegistration"), "namespace", "name", "version")
                .withObjectProperty("properties")
                .set("manifest", text("The path of Amp's manifest, a JSON file."));
        ObjectNode export = without(
                define("CreateJobRequest"), "kind", "dataset_namespace", "dataset_name", "version", "manifest_hash");
        export.withArrayProperty("required").add("dataset");
        export.withObjectProperty("properties")
                .set("dataset", text("NAMESPACE/NAME@REVISION: a version, a manifest hash or latest (the default)."));
        return yaml(OUTLINE).set("definitions", definitions);
    }

    private ObjectNode define(String name) {
        if (!definitions.has(name)) {
            definitions.set(name, translated(api.at("/components/schemas").required(name)));
        }
        return (ObjectNode) definitions.get(name);
    }

    /** From OpenAPI's dialect to JSON Schema. A file leaves out what a request may set to null. */
    private ObjectNode translated(JsonNode original) {
        ObjectNode schema = ((ObjectNode) original.deepCopy()).without(List.of("nullable", "example", "format"));
        if (schema.has("allOf")) {
            schema.setAll((ObjectNode) schema.remove("allOf").get(0));
        }
        if (schema.has("$ref")) {
            String name = schema.path("$ref").asString().replaceFirst(".*/", "");
            define(name);
            schema.put("$ref", "#/definitions/" + name);
        }
        for (String inner : List.of("items", "additionalProperties")) {
            if (schema.path(inner).isObject()) {
                schema.set(inner, translated(schema.path(inner)));
            }
        }
        original.path("properties").forEachEntry((name, field) -> {
            ObjectNode property = translated(field);
            // The API documents as text, or without a type, a block that may be a number or a word.
            if (name.endsWith("_block")
                    && property.path("type").asString("string").equals("string")) {
                property.putArray("type").add("integer").add("string");
            }
            schema.put("additionalProperties", false)
                    .withObjectProperty("properties")
                    .set(name, property);
        });
        return schema;
    }

    private static ObjectNode without(ObjectNode schema, String... fields) {
        schema.withObjectProperty("properties").remove(List.of(fields));
        schema.withArrayProperty("required").removeIf(field -> List.of(fields).contains(field.asString()));
        return schema;
    }

    private static void withPemFiles(ObjectNode schema) {
        ObjectNode properties = schema.withObjectProperty("properties");
        ExportFile.PEM_FIELDS.stream()
                .filter(properties::has)
                .forEach(field -> properties.set(
                        field + ExportFile.FILE_SUFFIX, text("The path of a PEM file, in place of " + field + ".")));
    }

    private static ObjectNode text(String description) {
        return new Json().put("type", "string").put("description", description).node();
    }

    private static ObjectNode yaml(String text) {
        return Json.MAPPER.valueToTree(new Yaml().load(text));
    }
}
