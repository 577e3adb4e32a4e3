package dev.blockferry.destination.postgres;

import dev.blockferry.destination.postgres.Partitions.Partition;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Drops the partitions that a commit has declared expired. That commit was fenced, and this need not be: such a
 * partition never takes rows again, and no other ever gets its name.
 *
 * <p>Each is detached first, since dropping an attached one locks the table's readers out.
 */
record ExpiredPartitions(Database database, String table) {
    /** On a partition that is about to be detached, so that it is still found if a crash comes before its DROP. */
    private static final String LABEL = "blockferry: an expired partition, which will be dropped";

    /** Bounds the locks of one transaction. */
    private static final int MOST_DROPPED_AT_ONCE = 256;

    /**
     * Declares, in a fenced transaction that writes no rows, that the partitions up to a block have expired. Returns the
     * block below which all rows will go with their partitions.
     */
    static long declare(PostgresSession session, Relation table, long lastBlock) throws SQLException {
        if (table.partitionMark().isEmpty()) {
            return 0;
        }
        table.lockAgainstDdl(session);
        Partitions partitions =
                Partitions.of(session, table.schema(), table.name()).orElseThrow(PostgresErrors::fenced);
        long firstKept =
                partitions.at(lastBlock + 1).map(kept -> kept.blocks().first()).orElse(lastBlock + 1);
        if (firstKept > partitions.mark().expiredBelow()) {
            session.execute(Script.of(partitions.mark().expireBelow(partitions.table(), firstKept)));
        }
        return firstKept;
    }

    /** Waits for the queries that may be reading them, for as long as the chore lasts. */
    void drop(Chore chore, BooleanSupplier goOn) {
        dropDetached(chore);
        List<Partition> expired = chore.briefly(session ->
                Partitions.of(session, schema(), table).map(Partitions::expired).orElse(List.of()));
        // The server allows only one that is half detached.
        for (Partition partition : expired.stream()
                .sorted(Comparator.comparing(Partition::detaching).reversed())
                .toList()) {
            if (!goOn.getAsBoolean()) {
                return;
            }
            String sql = partition.relation().sql();
            String detach = "ALTER TABLE " + Identifiers.quote(schema(), table) + " DETACH PARTITION " + sql;
            if (partition.detaching()) {
                // It keeps new partitions from being attached while it waits.
                chore.briefly(session -> session.execute(Script.of(detach + " FINALIZE")));
            } else {
                chore.briefly(session -> session.execute(Script.of(Relation.commentDdl(sql, LABEL))));
                chore.concurrently(detach + " CONCURRENTLY");
            }
            chore.briefly(session -> session.executePatiently(Script.of("DROP TABLE IF EXISTS " + sql)));
        }
    }

    /** For a claim that may write below the floor. Does nothing if that would keep a reader waiting. */
    static void dropIfUnread(PostgresSession session, Relation table) throws SQLException {
        List<String> expired = Partitions.of(session, table).stream()
                .flatMap(partitions -> partitions.expired().stream())
                .map(partition -> partition.relation().sql())
                .limit(MOST_DROPPED_AT_ONCE)
                .toList();
        if (expired.isEmpty()) {
            return;
        }
        String names = String.join(", ", expired);
        try {
            session.executePatiently(Script.of("SAVEPOINT unread")
                    .add("LOCK TABLE ONLY " + table.sql() + ", " + names + " NOWAIT")
                    .add("DROP TABLE " + names));
        } catch (SQLException e) {
            if (PostgresErrors.lostConnection(e)) {
                throw e;
            }
            session.execute(Script.of("ROLLBACK TO unread"));
        }
    }

    /** Of any table in the schema, since theirs may have been replaced by now. */
    private void dropDetached(Chore chore) {
        List<String> detached = chore.briefly(session -> session.strings("""
                SELECT format('%I.%I', n.nspname, c.relname)
                FROM pg_description d JOIN pg_class c ON c.oid = d.objoid JOIN pg_namespace n ON n.oid = c.relnamespace
                WHERE d.classoid = 'pg_class'::regclass AND d.objsubid = 0 AND d.description = ?
                  AND n.nspname = ?::name AND NOT c.relispartition AND pg_has_role(c.relowner, 'USAGE')
                """, LABEL, schema()));
        detached.forEach(
                sql -> chore.briefly(session -> session.executePatiently(Script.of("DROP TABLE IF EXISTS " + sql))));
    }

    private String schema() {
        return database.settings().dataSchema();
    }
}
