package dev.blockferry.snowflake;

import dev.blockferry.error.BlockferryException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What exists. SHOW commands need no running warehouse, unlike the information schema. */
final class Catalog {
    private Catalog() {}

    record Entry(boolean isTable, String comment, String owner) {}

    /** @param filledIn whether a load may leave the column out */
    record StoredColumn(SqlType type, boolean nullable, boolean filledIn) {}

    /** The tables and views beside {@code near} whose names contain {@code part}; empty if the schema is missing. */
    static Optional<Map<String, Entry>> objects(Session session, ObjectName near, String part) {
        // Wildcards stand in for whatever LIKE might misread. Callers look names up exactly.
        String pattern = "%" + part.replaceAll("[^A-Z0-9_]+", "%") + "%";
        Map<String, Entry> found = new HashMap<>();
        try {
            session.stream(
                    "SHOW OBJECTS LIKE " + Sql.literal(pattern) + " IN SCHEMA " + near.schemaSql(),
                    row -> found.put(
                            row.getString("name"),
                            new Entry(
                                    !row.getString("kind").contains("VIEW"),
                                    Objects.requireNonNullElse(row.getString("comment"), ""),
                                    Objects.requireNonNullElse(row.getString("owner"), ""))));
        } catch (BlockferryException e) {
            if (Errors.isMissing(e)) {
                return Optional.empty();
            }
            throw e;
        }
        return Optional.of(found);
    }

    static Optional<Entry> find(Session session, ObjectName object) {
        return objects(session, object, object.name()).map(found -> found.get(object.name()));
    }

    static boolean exists(Session session, ObjectName object) {
        return find(session, object).isPresent();
    }

    /** In the table's order. */
    static Map<String, StoredColumn> columns(Session session, ObjectName table) {
        Map<String, StoredColumn> columns = new LinkedHashMap<>();
        session.stream("SHOW COLUMNS IN TABLE " + table.sql(), row -> {
            JsonNode type = JsonMapper.shared().readTree(row.getString("data_type"));
            boolean nullable = type.path("nullable").asBoolean(true);
            String generated = Objects.requireNonNullElse(row.getString("default"), "")
                    + Objects.requireNonNullElse(row.getString("autoincrement"), "");
            columns.put(
                    row.getString("column_name"),
                    new StoredColumn(SqlType.described(type), nullable, nullable || !generated.isEmpty()));
        });
        return columns;
    }
}
