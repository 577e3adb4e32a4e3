package dev.blockferry.cli;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.blockferry.api.catalog.DatasetReplies.DatasetSummary;
import dev.blockferry.api.catalog.DatasetReplies.Details;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.deser.std.NullifyingDeserializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Builds a request body, leaving out what the user did not give, so that the API's defaults apply. */
final class Json {
    private static final JsonSetter.Value EMPTY_IF_MISSING = JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY);

    /** Keeps numbers as written, since a manifest's hash depends on them, and reads records as {@link ApiReply} says. */
    static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(
                    DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                    DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .withConfigOverride(List.class, lists -> lists.setNullHandling(EMPTY_IF_MISSING))
            .withConfigOverride(Map.class, maps -> maps.setNullHandling(EMPTY_IF_MISSING))
            .addMixIn(Details.class, WithoutSource.class)
            .addMixIn(DatasetSummary.class, WithoutSource.class)
            .build();

    /** Binding a source's settings would load the connectors, whose libraries the command line runs without. */
    interface WithoutSource {
        @JsonDeserialize(using = NullifyingDeserializer.class)
        Object source();
    }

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
