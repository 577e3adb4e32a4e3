package dev.blockferry.snowflake;

import dev.blockferry.destination.DestinationError;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.snowflake.Catalog.StoredColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
        List<String> removed = old.stream().filter(name -> !next.contains(name)).toList();
        session.stream("SHOW VIEWS IN DATABASE " + Sql.quote(table.database()), row -> {
            String schema = row.getString("schema_name");
            String text = Objects.requireNonNullElse(row.getString("text"), "");
            boolean reads = (mentions(text, table.name())
                            || mentions(text, names.liveView().name()))
                    && (schema.equals(table.schema()) || mentions(text, table.schema()))
                    && !(next.contains(Shape.DELETED_AT) && Shape.LIVE_VIEW_COMMENT.equals(row.getString("comment")));
            boolean breaks = Boolean.parseBoolean(row.getString("is_materialized"))
                    || (!old.equals(next) && ALL_COLUMNS.matcher(text).find())
                    || removed.stream().anyMatch(column -> mentions(text, column));
            if (reads && breaks) {
                stuck.add("view " + schema + "." + row.getString("name"));
            }
        });
    }

    private static boolean mentions(String text, String name) {
        return Pattern.compile("(?iu)(?<![\\w$])" + Pattern.quote(name.replace("\"", "\"\"")) + "(?![\\w$])")
                .matcher(text)
                .find();
    }
}
