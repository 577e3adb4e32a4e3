package dev.blockferry.destination.postgres;

import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Purpose;
import dev.blockferry.destination.protocol.Change;
import dev.blockferry.destination.protocol.Roster;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** The transactions that put a rebuilt table, with its state, in an old one's place. */
record PostgresRebuild(Database database, StateRows old, StateRows rebuilt, Layout layout) {
    List<String> rehearse() {
        PostgresShape shape = shape();
        return database.read(session -> new PostgresSwitchChecks(
                        session,
                        PostgresInspection.read(session, old),
                        shape,
                        rebuilt.target().table())
                .run());
    }

    void prepare() {
        database.change(List.of(rebuilt.target().table()), session -> {
            Relation table =
                    PostgresInspection.excludingWriters(session, rebuilt).existingTable();
            new Indexes(table.schema(), table.name(), layout.design()).buildAtOnce(session, table);
            PostgresSwitch next = new PostgresSwitch(
                    session,
                    PostgresInspection.read(session, old),
                    table,
                    old.target().table());
            return session.patiently(_ -> next.prepare());
        });
        // Only the server knows everything that stands in the way, so the switch is made once and taken back.
        changeBoth(session -> {
            session.execute(Script.of("SAVEPOINT rehearsal"));
            switchTables(session);
            return session.execute(Script.of("ROLLBACK TO rehearsal"));
        });
    }

    void replace(Runnable permit) {
        changeBoth(session -> {
            PostgresInspection found = PostgresInspection.read(session, rebuilt);
            if (found.table().isEmpty() && !found.hasPosition()) {
                return 0L;
            }
            permit.run();
            Optional<Roster> roster = old.completeBlocks().dueRoster(session, found.schema(), layout);
            // An earlier release may have loaded the rebuilt table.
            StateSchema.complete(session, database.settings());
            switchTables(session);
            session.execute(old.changes().log(old.takeOver(session, rebuilt, layout), Change.REBUILD));
            old.completeBlocks().enrol(session, roster);
            return 0L;
        });
    }

    private void switchTables(PostgresSession session) throws SQLException {
        PostgresShape shape = shape();
        PostgresInspection replaced = PostgresInspection.excludingWriters(session, old);
        PostgresInspection fresh = PostgresInspection.excludingWriters(session, rebuilt);
        fresh.requireAgreement(Purpose.EXPORT);
        Relation table = fresh.existingTable();
        shape.bind(table.columns(session));
        session.patiently(_ -> {
            new PostgresSwitch(session, replaced, table, old.target().table()).run(shape);
            return 0L;
        });
    }

    private void changeBoth(PostgresSession.Work<Long> work) {
        database.change(List.of(old.target().table(), rebuilt.target().table()), work);
    }

    private PostgresShape shape() {
        return new PostgresShape(database.settings(), old.target().table(), layout);
    }
}
