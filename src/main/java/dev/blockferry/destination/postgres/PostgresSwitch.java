package dev.blockferry.destination.postgres;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.postgresql.util.ServerErrorMessage;

/**
 * Puts a rebuilt table in an old one's place, within the caller's transaction. Views are redefined rather than made
 * again, so their own grants and the views above them stay as they are. The old table is dropped without CASCADE, so
 * PostgreSQL itself names whatever else depends on it.
 */
final class PostgresSwitch {
    private final PostgresSession session;
    private final PostgresInspection old;

    private final Relation rebuilt;
    private final String name;

    /** @param object what the statement carries over, for the message if it cannot */
    record Step(String object, String sql) {}

    PostgresSwitch(PostgresSession session, PostgresInspection old, Relation rebuilt, String name) {

        this.session = session;
        this.old = old;
        this.rebuilt = rebuilt;
        this.name = name;
    }

    /** Indexes take long to build, so that happens while readers still have the old table. */
    DependentObjects.Copies prepare() throws SQLException {
        // Makes the catalog print every name with its schema.
        session.execute(Script.of("SELECT set_config('search_path', 'pg_catalog', true)"));
        DependentObjects.Copies copies =
                new DependentObjects(session, old.existingTable(), rebuilt).indexesAndConstraints();
        run(copies.builds());
        List<String> partitions = Partitions.of(session, rebuilt).stream()
                .flatMap(all -> all.byFirstBlock().values().stream())
                .map(partition -> partition.relation().sql())
                .toList();
        run(PartitionMaker.restrictions(session, old.existingTable(), partitions).stream()
                .map(sql -> new Step("the owner and the grants", sql))
                .toList());
        return copies;
    }

    void run(PostgresShape shape) throws SQLException {
        Optional<Relation> newView = PostgresShape.liveView(session, rebuilt);
        List<Step> renames = new ArrayList<>(List.of(rename(rebuilt, name)));
        newView.ifPresent(view -> renames.add(rename(view, name + PostgresShape.LIVE_SUFFIX)));
        if (old.table().isEmpty()) {
            run(renames);
            return;
        }
        Relation table = old.table().get();
        PostgresSwitchChecks checks = new PostgresSwitchChecks(session, old, shape, rebuilt.name());
        checks.run();
        DependentObjects.Copies copies = prepare();
        DependentObjects dependents = new DependentObjects(session, table, rebuilt);
        List<Relation> replaced = checks.replaced();
        Optional<Relation> oldView = replaced.stream().filter(Relation::isView).findAny();
        Readers.awaitGap(session, rebuilt);
        Readers.awaitGapToDrop(session, table);
        run(viewLocks(replaced));
        session.execute(Script.of("LOCK TABLE " + table.sql() + ", " + rebuilt.sql()));

        List<Step> steps = new ArrayList<>(dependents.rightsAndComments());
        if (oldView.isPresent() && newView.isPresent()) {
            steps.addAll(new DependentObjects(session, oldView.get(), newView.get()).rightsAndComments());
        }
        steps.add(new Step(
                "the comment",
                Relation.commentDdl(
                        rebuilt.sql(),
                        PartitionMark.with(rebuilt.partitionMark(), OwnerComment.with(old.owner(), table.comment())))));
        List<Step> drops = new ArrayList<>();
        for (Relation relation : replaced) {
            String aside = temporaryName();
            // Only a table whose partitions Blockferry makes is sure to have an upkeep that drops the rest.
            if (rebuilt.partitionMark().isPresent() && Leftovers.hasTooManyPartitions(session, relation)) {
                steps.add(new Step(name, new Leftovers(table.schema(), name).labelDdl(relation)));
                steps.addAll(indexesAside(relation));
                steps.add(rename(relation, aside));
                continue;
            }
            steps.add(rename(relation, aside));
            drops.add(new Step(
                    "what depends on " + relation.name(),
                    (relation.isView() ? "DROP VIEW " : "DROP TABLE ") + Identifiers.quote(relation.schema(), aside)));
        }
        steps.addAll(renames);
        steps.addAll(viewDefinitions(replaced));
        steps.addAll(drops);
        steps.addAll(copies.renames(Identifiers.quote(table.schema(), name)));
        steps.addAll(dependents.triggers());
        run(steps);
    }

    /** Frees their names for the rebuilt table's. */
    private List<Step> indexesAside(Relation table) throws SQLException {
        return session.list(
                row -> new Step(row.getString(1), "ALTER INDEX " + row.getString(1) + " RENAME TO " + temporaryName()),
                "SELECT indexrelid::regclass FROM pg_index WHERE indrelid = ?::oid",
                table.oid());
    }

    static String temporaryName() {
        return "blockferry_" + UUID.randomUUID().toString().replace("-", "");
    }

    /** A reader locks a view before its table. Taking ours in the same order keeps us from deadlocking with one. */
    private List<Step> viewLocks(List<Relation> replaced) throws SQLException {
        return session.list(DependentObjects::step, """
                WITH RECURSIVE views (oid, level) AS (
                  SELECT unnest(?::oid[]), 0
                  UNION
                  SELECT r.ev_class, v.level + 1 FROM views v
                  JOIN pg_depend d ON d.refclassid = 'pg_class'::regclass AND d.refobjid = v.oid
                  JOIN pg_rewrite r ON d.classid = 'pg_rewrite'::regclass AND r.oid = d.objid
                  WHERE r.ev_class <> v.oid AND v.level < 100)
                SELECT 'view ' || c.oid::regclass, format('ALTER VIEW %s OWNER TO %s', c.oid::regclass, c.relowner::regrole)
                FROM views JOIN pg_class c USING (oid) WHERE c.relkind = 'v'
                GROUP BY c.oid HAVING min(level) <= 1 ORDER BY max(level) DESC
                """, (Object) oids(replaced));
    }

    /** Read before the renames and run after them, so that the same text then means the rebuilt table. */
    private List<Step> viewDefinitions(List<Relation> replaced) throws SQLException {
        return session.list(DependentObjects::step, """
                SELECT DISTINCT 'view ' || c.oid::regclass, format('CREATE OR REPLACE VIEW %s %s AS %s', c.oid::regclass,
                  'WITH (' || array_to_string(c.reloptions, ', ') || ')', rtrim(pg_get_viewdef(c.oid), ';'))
                FROM pg_depend d
                JOIN pg_rewrite r ON d.classid = 'pg_rewrite'::regclass AND r.oid = d.objid
                JOIN pg_class c ON c.oid = r.ev_class
                WHERE d.refclassid = 'pg_class'::regclass AND d.refobjid = ANY (?::oid[])
                  AND c.relkind = 'v' AND c.oid <> ALL (?::oid[])
                ORDER BY 1
                """, oids(replaced), oids(replaced));
    }

    /** Tries every step, so that one refusal names all the objects that stand in the way. */
    private void run(List<Step> steps) throws SQLException {
        List<String> refused = new ArrayList<>();
        for (Step step : steps) {
            // A drop fails only for the reasons already found, and what follows it would then fail as well.
            if (!refused.isEmpty() && step.sql().startsWith("DROP ")) {
                break;
            }
            session.execute(Script.of("SAVEPOINT step"));
            try {
                session.executeVerbatim(step.sql());
                session.execute(Script.of("RELEASE step"));
            } catch (SQLException e) {
                if (PostgresErrors.lostConnection(e) || !PostgresErrors.hasState(e, "0A", "22", "23", "2B", "42")) {
                    throw e;
                }
                session.execute(Script.of("ROLLBACK TO step"));
                refused.add(step.object() + " (" + explain(e) + ")");
                if (step.sql().startsWith("DROP ")) {
                    break;
                }
            }
        }
        if (!refused.isEmpty()) {
            throw PostgresSwitchChecks.refusal(old.name(), refused, List.of());
        }
    }

    private String explain(SQLException e) {
        return PostgresErrors.server(e)
                .filter(_ -> PostgresErrors.hasState(e, "2B"))
                .map(ServerErrorMessage::getDetail)
                .map(detail -> detail.replace("\n", ", ").replaceAll("blockferry_\\p{XDigit}{32}", "(old)"))
                .orElseGet(() -> PostgresErrors.reason(e));
    }

    private static Step rename(Relation relation, String to) {
        return new Step(relation.name(), "ALTER TABLE " + relation.sql() + " RENAME TO " + Identifiers.quote(to));
    }

    private static long[] oids(List<Relation> relations) {
        return relations.stream().mapToLong(Relation::oid).toArray();
    }
}
