package dev.blockferry.snowflake;

import dev.blockferry.destination.Destination.Check;
import dev.blockferry.error.BlockferryException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;

/** Tries each thing that an export does, on objects of its own that it drops again. */
final class ProviderChecks {
    private static final String TAG = "blockferry test";

    private final SnowflakeSettings settings;
    private final Sessions sessions;
    private final List<Check> checks = new ArrayList<>();
    private final String probe =
            "_BLOCKFERRY_TEST_" + Fence.randomId().replace("-", "").toUpperCase(Locale.ROOT);
    private String role = "";

    ProviderChecks(SnowflakeSettings settings, Sessions sessions) {
        this.settings = settings;
        this.sessions = sessions;
    }

    List<Check> run() {
        // A session that is still open would hide a key that no longer works.
        sessions.retire(TAG);
        if (check("connection", "", this::signIn)) {
            String database = Sql.quote(settings.database());
            check("warehouse", "GRANT USAGE ON WAREHOUSE " + Sql.quote(settings.warehouse()), this::warehouse);
            if (check("database", "GRANT USAGE ON DATABASE " + database, this::database)) {
                checkSchema("data_schema", settings.dataSchema(), List.of("TABLE", "VIEW"));
                checkSchema("state_schema", settings.stateSchema(), List.of("TABLE", "VIEW", "STAGE"));
                check("state", "", this::state);
            }
        }
        sessions.retire(TAG);
        return List.copyOf(checks);
    }

    private String signIn(Session session) {
        role = session.query("SELECT CURRENT_ROLE()", row -> row.getString(1)).getFirst();
        return "Signed in to " + settings.account() + " as " + settings.user() + " with role " + role + ".";
    }

    private String warehouse(Session session) {
        session.define("USE WAREHOUSE " + Sql.quote(settings.warehouse()));
        return "The role can use warehouse " + settings.warehouse() + ".";
    }

    private String database(Session session) {
        session.define("USE DATABASE " + Sql.quote(settings.database()));
        return "The role can use database " + settings.database() + ".";
    }

    private void checkSchema(String name, String schema, List<String> kinds) {
        ObjectName object = new ObjectName(settings.database(), schema, probe);
        String grant =
                "GRANT CREATE SCHEMA ON DATABASE %s, or create the schema and GRANT USAGE, CREATE %s ON SCHEMA %s"
                        .formatted(Sql.quote(settings.database()), String.join(", CREATE ", kinds), object.schemaSql());
        check(name, grant, session -> {
            if (Catalog.objects(session, object, probe).isEmpty()) {
                createAndDrop(session, "SCHEMA", Sql.quote(settings.database()) + "." + Sql.quote(probe), "");
                return "Schema " + schema + " will be created.";
            }
            for (String kind : kinds) {
                String body = switch (kind) {
                    case "TABLE" -> " (PROBE BOOLEAN)";
                    case "VIEW" -> " AS SELECT 1 AS PROBE";
                    default -> "";
                };
                createAndDrop(session, kind, object.sql(), body);
            }
            return "The role can create what an export needs in schema " + schema + ".";
        });
    }

    private String state(Session session) {
        ObjectName state = new ObjectName(settings.database(), settings.stateSchema(), TableNames.EXPORT_STATE);
        if (!Catalog.exists(session, state)) {
            return state + " will be created.";
        }
        ExportState.checkOurs(session, state);
        return state + " is Blockferry's.";
    }

    private static void createAndDrop(Session session, String kind, String name, String body) {
        session.define("CREATE " + kind + " IF NOT EXISTS " + name + body);
        session.define("DROP " + kind + " IF EXISTS " + name);
    }

    private boolean check(String name, String grant, Function<Session, String> attempt) {
        try {
            checks.add(new Check(name, true, sessions.call(TAG, attempt)));
            return true;
        } catch (RuntimeException e) {
            String detail =
                    grant.isEmpty() || !(e instanceof BlockferryException && e.getCause() instanceof Exception cause)
                            ? Objects.toString(e.getMessage())
                            : Errors.sentence(cause) + " If it exists: " + grant + " TO ROLE " + role + ".";
            checks.add(new Check(name, false, detail));
            return false;
        }
    }
}
