package dev.blockferry.destination.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.SQLException;
import java.util.UUID;

/** Advisory locks, each held until its transaction ends. All releases must derive the same keys. */
final class Locks {
    static final String EXCLUSIVE = "SELECT pg_advisory_xact_lock(?)";
    static final String SHARED = "SELECT pg_advisory_xact_lock_shared(?)";

    private Locks() {}

    /** Held to create schemas and state tables, which PostgreSQL's IF NOT EXISTS does not make safe. */
    static long creation() {
        return key("creation");
    }

    /** Held to attach partitions to any table with foreign keys, since two such tables lock each other for that. */
    static long linkedPartitions() {
        return key("linked partitions");
    }

    /** Held to claim a table or to change it. */
    static long claim(String schema, String table) {
        return key("claim", schema, table);
    }

    /** Shared by a table's loads. It excludes nobody; it shows a successor which sessions to end, pooler or not. */
    static long load(String schema, String table) {
        return key("load", schema, table);
    }

    /**
     * Ends the sessions with an open load of this table, where our role may. They could never commit, but a frozen one
     * would keep its row locks and hold back vacuum for ever.
     */
    static void endLoads(PostgresSession session, String schema, String table) throws SQLException {
        session.execute(Script.of("""
                SELECT pg_terminate_backend(l.pid)
                FROM pg_locks l
                JOIN pg_stat_activity a ON a.pid = l.pid AND a.datid = l.database
                JOIN pg_roles r ON r.oid = a.usesysid
                WHERE l.locktype = 'advisory' AND l.objsubid = 1 AND (l.classid::int8 << 32 | l.objid::int8) = ?
                  AND a.datname = current_database() AND l.pid <> pg_backend_pid()
                  AND (current_setting('is_superuser') = 'on' OR NOT r.rolsuper
                    AND (pg_has_role(r.oid, 'USAGE') OR pg_has_role('pg_signal_backend', 'USAGE')))
                """, load(schema, table)));
    }

    private static long key(String... parts) {
        return UUID.nameUUIDFromBytes(("blockferry\0" + String.join("\0", parts)).getBytes(UTF_8))
                .getMostSignificantBits();
    }
}
