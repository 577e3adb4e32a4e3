package dev.blockferry.snowflake;

import dev.blockferry.destination.DestinationError;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.snowflake.Catalog.StoredColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Finds what would not survive the replacement of a table. Snowflake's views find their tables by name and its record
 * of dependencies is hours late, so views are judged by their text.
 */
record Dependents(Session session, TableNames names) {
    private static final Pattern ALL_COLUMNS = Pattern.compile("(?i)(SELECT|DISTINCT|,|\\.)\\s*\\*");

    void checkCanFollow(Map<String, StoredColumn> old, Map<String, StoredColumn> next, Survey table, Survey rebuilt) {
        List<String> stuck = new ArrayList<>();
        String owner = table.table().orElseThrow().owner();
        if (!owner.equals(rebuilt.table().orElseThrow().owner())) {
            stuck.add("the ownership of role " + owner);
        }
        addViews(stuck, List.copyOf(old.keySet()), List.copyOf(next.keySet()));
        String database = Sql.quote(names.table().database());
        session.stream("SHOW STREAMS IN DATABASE " + database, row -> {
            String source = Objects.requireNonNullElse(row.getString("table_name"), "");
            if (source.replace("\"", "").equals(names.table().toString().replace("\"", ""))) {
                stuck.add("stream " + row.getString("schema_name") + "." + row.getString("name"));
            }
        });
        stuck.addAll(session.query(
                """
                SELECT DISTINCT POLICY_NAME FROM TABLE(%s.INFORMATION_SCHEMA.POLICY_REFERENCES(\
                REF_ENTITY_NAME => %s, REF_ENTITY_DOMAIN => 'TABLE'))""".formatted(database, Sql.literal(names.table().sql())), row -> "policy " + row.getString(1)));
        if (!stuck.isEmpty()) {
            throw new BlockferryException(
                    DestinationError.SWITCH_REFUSED,
                    "%s cannot be switched to its rebuilt table, because these would not follow: %s. Remove them, and"
                                    .formatted(names.table(), String.join(", ", stuck))
                            + " restore them after the switch.");
        }
    }

    private void addViews(List<String> stuck, List<String> old, List<String> next) {
        ObjectName table = names.table();
        Predicate<String> namesTable =
                mentions(table.name()).or(mentions(names.liveView().name()));
        Predicate<String> namesSchema = mentions(table.schema());
        Predicate<String> needsOldColumns = old.stream()
                .filter(name -> !next.contains(name))
                .map(Dependents::mentions)
                .reduce(text -> !old.equals(next) && ALL_COLUMNS.matcher(text).find(), Predicate::or);
        session.stream("SHOW VIEWS IN DATABASE " + Sql.quote(table.database()), row -> {
            String schema = row.getString("schema_name");
            String text = Objects.requireNonNullElse(row.getString("text"), "");
            boolean remade =
                    next.contains(Shape.DELETED_AT) && Shape.LIVE_VIEW_COMMENT.equals(row.getString("comment"));
            boolean reads =
                    !remade && (schema.equals(table.schema()) || namesSchema.test(text)) && namesTable.test(text);
            if (reads && (Boolean.parseBoolean(row.getString("is_materialized")) || needsOldColumns.test(text))) {
                stuck.add("view " + schema + "." + row.getString("name"));
            }
        });
    }

    private static Predicate<String> mentions(String name) {
        return Pattern.compile("(?iu)(?<![\\w$])" + Pattern.quote(name.replace("\"", "\"\"")) + "(?![\\w$])")
                .asPredicate();
    }
}
