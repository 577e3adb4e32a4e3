package dev.blockferry.destination.postgres;

import static java.util.stream.Collectors.joining;

import dev.blockferry.destination.DestinationError;
import dev.blockferry.error.BlockferryException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A statement that waits for an exclusive lock makes every later reader wait behind it. So before one is sent, the
 * present readers get a moment to finish, and if one does not, the statement is not sent at all.
 */
final class Readers {
    private static final int PATIENCE_MILLIS = 2_000;
    private static final int POLL_MILLIS = 50;

    private static final String HOLDERS = """
            SELECT DISTINCT virtualtransaction, pid FROM pg_locks
            WHERE locktype = 'relation' AND granted AND pid IS DISTINCT FROM pg_backend_pid()
                AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
                AND (relation IN (SELECT ?::oid UNION SELECT relid FROM pg_partition_tree(?::oid))
                    OR ? AND mode <> 'ShareUpdateExclusiveLock'
                        AND relation IN (
                          SELECT unnest(ARRAY[conrelid, confrelid]) FROM pg_constraint WHERE ?::oid IN (conrelid, confrelid)))
            """;

    private record Holder(String transaction, int pid) {}

    private Readers() {}

    /** From here on, the transaction waits only briefly for any lock. */
    static void awaitGap(PostgresSession session, Relation table) throws SQLException {
        awaitGap(session, table, false);
    }

    /** Dropping a table or a partition also locks those on the other side of its foreign keys. */
    static void awaitGapToDrop(PostgresSession session, Relation table) throws SQLException {
        awaitGap(session, table, true);
    }

    private static void awaitGap(PostgresSession session, Relation table, boolean referenced) throws SQLException {
        // Keeps no reader or writer waiting, but makes autovacuum give way, which takes longer than a brief wait.
        session.execute(Script.of("LOCK TABLE " + table.sql() + " IN SHARE UPDATE EXCLUSIVE MODE"));
        Set<Holder> first = new HashSet<>(holders(session, table, referenced));
        for (int waited = 0; !first.isEmpty(); waited += POLL_MILLIS) {
            if (waited >= PATIENCE_MILLIS) {
                throw new BlockferryException(
                        DestinationError.DESTINATION_BLOCKED,
                        "%s.%s needs a brief exclusive lock, and waits for a long transaction so as not to block other readers. It goes on when that ends; see pg_stat_activity for pid %s."
                                .formatted(
                                        table.schema(),
                                        table.name(),
                                        first.stream()
                                                .map(holder -> String.valueOf(holder.pid))
                                                .sorted()
                                                .collect(joining(", "))));
            }
            session.execute(Script.of("SELECT pg_sleep(?)", POLL_MILLIS / 1000.0));
            first.retainAll(holders(session, table, referenced));
        }
        session.execute(Script.of("SELECT set_config('lock_timeout', ?, true)", String.valueOf(PATIENCE_MILLIS)));
    }

    private static List<Holder> holders(PostgresSession session, Relation table, boolean referenced)
            throws SQLException {
        return session.list(
                row -> new Holder(row.getString(1), row.getInt(2)),
                HOLDERS,
                table.oid(),
                table.oid(),
                referenced,
                table.oid());
    }
}
