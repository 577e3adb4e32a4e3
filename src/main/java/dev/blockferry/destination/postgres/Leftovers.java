package dev.blockferry.destination.postgres;

import com.google.common.collect.Lists;
import dev.blockferry.destination.TableDesign;
import dev.blockferry.destination.Target;
import java.sql.SQLException;
import java.util.List;

/**
 * What is no longer part of a table, and could not be dropped in the transaction that made it so: a partition that was
 * detached, or a replaced or discarded table with too many to lock. Its comment says so, and lets it be found after a crash.
 */
record Leftovers(String schema, String table) {
    /** Dropping takes six locks or more for each partition, and a server has room for some thousands. */
    static boolean hasTooManyPartitions(PostgresSession session, Relation table) throws SQLException {
        return table.isPartitioned()
                && session.ask(
                        "SELECT count(*) > ? FROM pg_inherits WHERE inhparent = ?::oid",
                        TableDesign.MOST_PARTITIONS_AT_ONCE,
                        table.oid());
    }

    static Leftovers of(PostgresSettings settings, Target target) {
        return new Leftovers(settings.dataSchema(), target.tableOnceSwitched());
    }

    /** Has no effect while the relation is still a partition. */
    String labelDdl(Relation relation) {
        return Relation.commentDdl(relation.sql(), label());
    }

    void drop(Chore chore) {
        for (Relation leftover : chore.briefly(session -> session.list(
                row -> new Relation(row.getLong(1), row.getString(2), row.getString(3), row.getString(4), ""),
                """
                SELECT c.oid, n.nspname, c.relname, c.relkind
                FROM pg_description d JOIN pg_class c ON c.oid = d.objoid JOIN pg_namespace n ON n.oid = c.relnamespace
                WHERE d.classoid = 'pg_class'::regclass AND d.objsubid = 0 AND d.description = ?
                  AND NOT c.relispartition AND pg_has_role(c.relowner, 'USAGE')
                """,
                label()))) {
            List<String> partitions = chore.briefly(session -> session.strings(
                    "SELECT inhrelid::regclass FROM pg_inherits WHERE inhparent = ?::oid AND ?",
                    leftover.oid(),
                    leftover.isPartitioned()));
            for (List<String> some : Lists.partition(partitions, TableDesign.MOST_PARTITIONS_AT_ONCE)) {
                chore.briefly(session ->
                        session.executePatiently(Script.of("DROP TABLE IF EXISTS " + String.join(", ", some))));
            }
            chore.briefly(session -> {
                Readers.awaitGapToDrop(session, leftover);
                return session.executePatiently(Script.of("DROP TABLE " + leftover.sql()));
            });
        }
    }

    private String label() {
        return "blockferry: no longer part of " + Identifiers.quote(schema, table) + ", and about to be dropped";
    }
}
