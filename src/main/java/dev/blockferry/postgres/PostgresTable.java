package dev.blockferry.postgres;

import dev.blockferry.destination.BlockDigest;
import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.LoggedReorg;
import dev.blockferry.destination.StoredRows;
import dev.blockferry.destination.Target;
import dev.blockferry.destination.TargetTable;
import dev.blockferry.destination.Writer;
import dev.blockferry.postgres.Relation.Attribute;
import dev.blockferry.postgres.TableShape.Binding;
import dev.blockferry.postgres.TableState.Fence;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Each method is one transaction, DDL included, so a refusal or a crash leaves nothing behind. */
final class PostgresTable implements TargetTable {
    private final Database database;
    private final PostgresSettings settings;
    private final Target target;
    private final TableState state;

    PostgresTable(Database database, Target target) {
        this.database = database;
        this.target = target;
        settings = database.settings();
        state = new TableState(settings, target);
    }

    @Override
    public Optional<Ledger> ledger() {
        return database.read(session -> standing(session).ledger());
    }

    @Override
    public List<String> rehearse(Layout layout) {
        TableShape shape = shape(layout);
        return database.read(session -> {
            Standing standing = standing(session);
            standing.requireAgreement(session);
            return missingDdl(session, standing, shape);
        });
    }

    @Override
    public Writer claim(Layout layout) {
        return claim(layout, Standing::requireAgreement);
    }

    @Override
    public Writer adopt(Layout layout) {
        return claim(layout, Standing::requireAdoptable);
    }

    @Override
    public void revoke() {
        if (Names.flaw(target.table()).isPresent()) {
            return;
        }
        change(session -> {
            String schema = settings.stateSchema();
            if (Relation.find(session, schema, StateSchema.TABLES).isEmpty() || !state.isOurs(session)) {
                return 0L;
            }
            Locks.endLoads(session, settings.dataSchema(), target.table());
            return session.execute(state.revoke());
        });
    }

    @Override
    public List<BlockDigest> digests(long fromBlock) {
        return database.read(session -> hasPosition(session) ? state.digests(session, fromBlock) : List.of());
    }

    @Override
    public List<LoggedReorg> reorgs(long skip) {
        return database.read(session -> hasPosition(session) ? state.reorgs(session, skip) : List.of());
    }

    @Override
    public StoredRows rows(Layout layout) {
        TableShape shape = shape(layout);
        return database.read(session -> {
            Relation table = Relation.find(session, settings.dataSchema(), target.table())
                    .filter(Relation::isTable)
                    .orElse(null);
            if (table == null) {
                table = standing(session).existingTable();
            }
            return new PostgresRows(database, shape.bind(table.attributes(session)), table.hasBlockIndex(session));
        });
    }

    @Override
    public void reset(Runnable permit) {
        change(session -> {
            permit.run();
            Standing standing = exclude(session);
            if (standing.table().isPresent()) {
                session.execute(Script.of("TRUNCATE " + standing.existingTable().sql()));
            }
            return session.execute(state.forget(standing.state().present()));
        });
    }

    @Override
    public void addColumns(Layout layout) {
        TableShape shape = shape(layout);
        change(session -> {
            Standing standing = standing(session);
            if (standing.table().isEmpty() && !standing.positioned()) {
                return 0L;
            }
            Relation table = standing.existingTable();
            List<String> additions = shape.addColumnsDdl(session, table.attributes(session));
            if (!additions.isEmpty()) {
                Locks.endLoads(session, settings.dataSchema(), target.table());
                session.execute(new Script().addAll(additions));
            }
            return session.executePatiently(new Script().addAll(completeDdl(session, table, shape)));
        });
    }

    @Override
    public void replaceWith(Target rebuilt, Layout layout, Runnable permit) {
        TableShape shape = shape(layout);
        PostgresTable successor = new PostgresTable(database, rebuilt);
        database.change(List.of(target.table(), rebuilt.table()), session -> {
            Standing found = successor.standing(session);
            if (found.table().isEmpty() && !found.positioned()) {
                return 0L;
            }
            permit.run();
            Standing old = exclude(session);
            Standing fresh = successor.exclude(session);
            fresh.requireAgreement(session);
            Relation table = fresh.existingTable();
            shape.bind(table.attributes(session));
            session.patiently(_ -> {
                new TableSwitch(session, old, table, target.table()).run();
                return 0L;
            });
            return session.execute(state.takeOver(successor.state, layout));
        });
    }

    private interface Admission {
        /** Returns whether the table has rows. */
        boolean check(Standing standing, Session session) throws SQLException;
    }

    private Writer claim(Layout layout, Admission admission) {
        TableShape shape = shape(layout);
        PostgresWriter.Claim claim = change(session -> {
            if (!StateSchema.inspect(session, settings).missingDdl(session).isEmpty()) {
                session.execute(Script.of(Locks.EXCLUSIVE, Locks.creation()));
            }
            Standing standing = exclude(session);
            boolean hasRows = admission.check(standing, session);
            session.executePatiently(new Script().addAll(missingDdl(session, standing, shape)));
            Relation table = Relation.find(session, settings.dataSchema(), target.table())
                    .orElseThrow();
            Binding binding = shape.bind(table.attributes(session));
            Fence fence = state.claim(session, layout, table.oid(), standing.positioned(), hasRows);
            return new PostgresWriter.Claim(target.table(), layout, binding, standing.ledger(), fence);
        });
        return new PostgresWriter(database, state, claim);
    }

    /** Ends the loads of earlier writers, and reads what they left. Does not disturb another owner's. */
    private Standing exclude(Session session) throws SQLException {
        if (standing(session).state().has(StateSchema.TABLES)) {
            Locks.endLoads(session, settings.dataSchema(), target.table());
            state.lock(session);
        }
        return standing(session);
    }

    private List<String> missingDdl(Session session, Standing standing, TableShape shape) throws SQLException {
        List<String> ddl = new ArrayList<>(standing.state().missingDdl(session));
        Optional<Relation> table = standing.table();
        ddl.addAll(table.isPresent() ? completeDdl(session, table.get(), shape) : shape.createDdl(session));
        String comment = table.map(Relation::comment).orElse("");
        if (Mark.in(comment).isEmpty()) {
            ddl.add("COMMENT ON TABLE " + Names.quote(settings.dataSchema(), target.table()) + " IS "
                    + Names.literal(standing.owner().addedTo(comment)));
        }
        return ddl;
    }

    private static List<String> completeDdl(Session session, Relation table, TableShape shape) throws SQLException {
        List<Attribute> attributes = table.attributes(session);
        shape.bind(attributes);
        return shape.completeDdl(session, table, attributes);
    }

    private boolean hasPosition(Session session) throws SQLException {
        return state.hasPosition(session, StateSchema.inspect(session, settings));
    }

    private Standing standing(Session session) throws SQLException {
        return Standing.read(session, settings, target);
    }

    private TableShape shape(Layout layout) {
        return new TableShape(settings, target.table(), layout);
    }

    private <T> T change(Session.Work<T> work) {
        return database.change(List.of(target.table()), work);
    }
}
