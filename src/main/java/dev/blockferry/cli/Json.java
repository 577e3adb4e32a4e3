package dev.blockferry.cli;

import java.util.Collection;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Builds a request body, leaving out what the user did not give, so that the API's defaults apply. */
final class Json {
    /** Keeps numbers as they were written, since a manifest's hash depends on them. */
    static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private final ObjectNode object = MAPPER.createObjectNode();

    Json put(String name, @Nullable Object value) {
        if (value != null && !(value instanceof Collection<?> values && values.isEmpty())) {
            object.set(name, value instanceof JsonNode node ? node : MAPPER.valueToTree(value));
        }
        return this;
    }

    ObjectNode node() {
        return object;
    }
}
