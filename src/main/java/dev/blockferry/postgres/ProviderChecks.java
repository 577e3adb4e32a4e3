package dev.blockferry.postgres;

import dev.blockferry.destination.Destination.Check;
import dev.blockferry.error.BlockferryException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Asks the server whether an export could run. Only reads. */
final class ProviderChecks {
    private static final int OLDEST_VERSION = 13;

    private ProviderChecks() {}

    static List<Check> run(Database database) {
        PostgresSettings settings = database.settings();
        List<Check> checks = new ArrayList<>();
        try {
            // Not a read-only transaction, which would hide whether the server takes writes.
            database.pool().transaction(database.transactions().change(), session -> {
                checks.addAll(server(session));
                checks.add(schema(session, "data_schema", settings.dataSchema(), true));
                checks.addAll(state(session, settings));
                return checks;
            });
        } catch (BlockferryException e) {
            checks.add(new Check("connection", false, String.valueOf(e.getMessage())));
        }
        return List.copyOf(checks);
    }

    private static List<Check> server(Session session) throws SQLException {
        return session.first(
                        row -> List.of(
                                new Check(
                                        "connection",
                                        true,
                                        "Signed in to database %s as %s."
                                                .formatted(row.getString(1), row.getString(2))),
                                check(
                                        "version",
                                        row.getInt(3) >= OLDEST_VERSION,
                                        "The server is PostgreSQL " + row.getInt(3) + ".",
                                        "Upgrade it to " + OLDEST_VERSION + " or later."),
                                check(
                                        "encoding",
                                        List.of("UTF8", "SQL_ASCII").contains(row.getString(4)),
                                        "The database's encoding is " + row.getString(4) + ".",
                                        "It cannot store all text; use a database made with ENCODING 'UTF8'."),
                                check(
                                        "writable",
                                        !row.getBoolean(5),
                                        row.getBoolean(5) ? "The server is read-only." : "The server takes writes.",
                                        "Point the URL at the primary, or turn off default_transaction_read_only.")),
                        """
                        SELECT current_database(), current_user, current_setting('server_version_num')::int / 10000,
                          current_setting('server_encoding'), current_setting('transaction_read_only')::bool
                        """)
                .orElseThrow();
    }

    private static Check schema(Session session, String setting, String schema, boolean needsCreate)
            throws SQLException {
        List<String> grants = session.strings(
                """
                SELECT format('GRANT %s ON SCHEMA %I TO %I', p, nspname, current_user)
                FROM pg_namespace, unnest(?::text[]) p WHERE nspname = ?::name AND NOT has_schema_privilege(oid, p)
                UNION ALL
                SELECT format('CREATE SCHEMA %I AUTHORIZATION %I', s, current_user) FROM CAST(? AS name) s
                WHERE s NOT IN (SELECT nspname FROM pg_namespace)
                  AND NOT has_database_privilege(current_database(), 'CREATE')
                """, needsCreate ? new String[] {"USAGE", "CREATE"} : new String[] {"USAGE"}, schema, schema);
        return granted(setting, "schema " + schema, grants);
    }

    private static List<Check> state(Session session, PostgresSettings settings) throws SQLException {
        StateSchema state;
        try {
            state = StateSchema.inspect(session, settings);
        } catch (BlockferryException foreign) {
            return List.of(new Check("state_schema", false, String.valueOf(foreign.getMessage())));
        }
        boolean incomplete = !state.present().containsAll(StateSchema.OBJECTS);
        List<String> grants = session.strings("""
                SELECT format('GRANT %s ON %I.%I TO %I', string_agg(p, ', '), n.nspname, c.relname, current_user)
                FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace,
                  unnest('{SELECT,INSERT,UPDATE,DELETE}'::text[]) p
                WHERE n.nspname = ?::name AND c.relname = ANY (?::name[]) AND c.relkind = 'r'
                  AND NOT has_table_privilege(c.oid, p)
                GROUP BY n.nspname, c.relname ORDER BY 1
                """, settings.stateSchema(), StateSchema.OBJECTS.toArray(String[]::new));
        return List.of(
                schema(session, "state_schema", settings.stateSchema(), incomplete),
                granted("state_tables", "the state's tables", grants));
    }

    private static Check granted(String name, String subject, List<String> missing) {
        return check(
                name,
                missing.isEmpty(),
                (missing.isEmpty() ? "The role can use or create " : "The role lacks rights to ") + subject + ".",
                "As an administrator, run: " + String.join("; ", missing) + ";");
    }

    private static Check check(String name, boolean passed, String found, String advice) {
        return new Check(name, passed, passed ? found : found + " " + advice);
    }
}
