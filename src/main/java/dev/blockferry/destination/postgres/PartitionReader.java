package dev.blockferry.destination.postgres;

import dev.blockferry.destination.postgres.Partitions.Partition;
import dev.blockferry.rows.BlockRange;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a table's partitions from the catalog. Describing one costs ten times as much as listing it, so a later read
 * describes only those that have been attached since, or had no index yet. The bounds that it gives are always current,
 * but an indexed partition may since have lost its name or its index. Any thread may use it.
 */
final class PartitionReader {
    private static final Pattern BOUNDS =
            Pattern.compile("FOR VALUES FROM \\((?:'(-?\\d+)'|MINVALUE)\\) TO \\((?:'(-?\\d+)'|MAXVALUE)\\)");

    private volatile Map<Attachment, Partition> described = Map.of();

    /** @param version of its row in {@code pg_inherits}, which attaching or detaching writes anew */
    private record Attachment(long oid, long version) {}

    /** Empty if there is no such table, or Blockferry does not make its partitions. */
    Optional<Partitions> read(PostgresSession session, String schema, String name) throws SQLException {
        Optional<Relation> table = Relation.find(session, schema, name);
        return table.isEmpty() ? Optional.empty() : read(session, table.get());
    }

    Optional<Partitions> read(PostgresSession session, Relation table) throws SQLException {
        Optional<PartitionMark> mark = table.partitionMark();
        if (mark.isEmpty()) {
            return Optional.empty();
        }
        Map<Attachment, Partition> before = described;
        Map<Attachment, Partition> now = new HashMap<>();
        List<Long> unknown = new ArrayList<>();
        for (Attachment attachment : session.list(
                row -> new Attachment(row.getLong(1), row.getLong(2)),
                "SELECT inhrelid, xmin FROM pg_inherits WHERE inhparent = ?::oid",
                table.oid())) {
            Partition known = before.get(attachment);
            if (known != null && known.indexed()) {
                now.put(attachment, known);
            } else {
                unknown.add(attachment.oid());
            }
        }
        if (!unknown.isEmpty()) {
            describe(session, table, unknown).forEach(found -> now.put(found.getKey(), found.getValue()));
        }
        described = now;
        NavigableMap<Long, Partition> byFirstBlock = new TreeMap<>();
        now.values().forEach(partition -> byFirstBlock.put(partition.blocks().first(), partition));
        return Optional.of(new Partitions(table, mark.get(), byFirstBlock));
    }

    private static List<Map.Entry<Attachment, Partition>> describe(
            PostgresSession session, Relation table, List<Long> oids) throws SQLException {
        return session
                .list(
                        row -> {
                            var relation = new Relation(
                                    row.getLong(1), row.getString(2), row.getString(3), row.getString(4), "");
                            boolean indexed = row.getBoolean(6);
                            boolean detaching = row.getBoolean(7);
                            var attachment = new Attachment(relation.oid(), row.getLong(8));
                            return bounds(row.getString(5))
                                    .map(blocks ->
                                            Map.entry(attachment, new Partition(relation, blocks, indexed, detaching)));
                        },
                        """
                SELECT c.oid, n.nspname, c.relname, c.relkind, pg_get_expr(c.relpartbound, 0), EXISTS (%s),
                  h.inhdetachpending, h.xmin
                FROM pg_inherits h JOIN pg_class c ON c.oid = h.inhrelid JOIN pg_namespace n ON n.oid = c.relnamespace
                WHERE h.inhparent = ?::oid AND h.inhrelid = ANY (?::bigint[]::oid[])
                """.formatted(Relation.blockIndexOf("c.oid")),
                        table.oid(),
                        oids.toArray(Long[]::new))
                .stream()
                .flatMap(Optional::stream)
                .toList();
    }

    /** Empty for a default partition. */
    private static Optional<BlockRange> bounds(String expression) {
        Matcher bounds = BOUNDS.matcher(expression);
        return !bounds.matches()
                ? Optional.empty()
                : Optional.of(new BlockRange(
                        bounds.group(1) == null ? Long.MIN_VALUE : Long.parseLong(bounds.group(1)),
                        bounds.group(2) == null ? Long.MAX_VALUE : Long.parseLong(bounds.group(2)) - 1));
    }
}
