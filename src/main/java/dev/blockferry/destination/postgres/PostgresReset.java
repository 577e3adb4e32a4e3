package dev.blockferry.destination.postgres;

import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.protocol.Agreement;
import dev.blockferry.destination.protocol.Change;
import java.sql.SQLException;
import java.util.List;

/** Empties a table, or drops a rebuild's, within a transaction that has locked its writers out. */
record PostgresReset(PostgresSession session, PostgresInspection inspection) {
    /** Whether this request has been carried out. */
    static boolean isRecorded(PostgresSession session, StateRows state, String request) throws SQLException {
        return StateSchema.inspect(session, state.settings()).has(StateSchema.RESETS)
                && session.ask(
                        "SELECT true FROM " + state.rowsOf(StateSchema.RESETS) + " AND request = ?",
                        state.key(request));
    }

    /** Those that had been exported, and that resets left in the table. */
    List<String> formerColumns() throws SQLException {
        StateRows state = inspection.state();
        return inspection.schema().has(StateSchema.RESETS)
                ? session.strings("SELECT unnest(columns) FROM " + state.rowsOf(StateSchema.RESETS), state.key())
                : List.of();
    }

    /** Also where there is no state yet, since a later job may write what the same request would then empty. */
    static void createState(PostgresSession session, PostgresSettings settings) throws SQLException {
        StateSchema.complete(session, settings);
        if (!StateSchema.inspect(session, settings).has(StateSchema.RESETS)) {
            session.execute(Script.of(Locks.EXCLUSIVE, Locks.creation()));
            StateSchema schema = StateSchema.inspect(session, settings);
            if (!schema.has(StateSchema.RESETS)) {
                session.execute(Script.of(schema.ddl(StateSchema.RESETS)));
            }
        }
    }

    /** Refuses a table that cannot or must not be emptied. Returns whether there is anything to empty. */
    boolean check() throws SQLException {
        boolean hasRows = Agreement.requireResettable(inspection);
        if (hasRows) {
            UserObjects.refuseTruncation(session, inspection.existingTable());
        }
        return hasRows;
    }

    void empty() throws SQLException {
        if (check()) {
            Relation table = inspection.existingTable();
            Readers.awaitGap(session, table);
            session.executePatiently(Script.of("TRUNCATE " + table.sql()));
        }
        session.execute(inspection.state().forget(inspection.schema()));
    }

    /** May leave {@link Leftovers}. */
    void drop() throws SQLException {
        if (inspection.isMarked()) {
            Relation table = inspection.existingTable();
            Readers.awaitGapToDrop(session, table);
            Script drops = new Script();
            PostgresShape.liveView(session, table).ifPresent(view -> drops.add("DROP VIEW " + view.sql()));
            if (Leftovers.hasTooManyPartitions(session, table)) {
                StateRows state = inspection.state();
                drops.add(Leftovers.of(state.settings(), state.target()).labelDdl(table))
                        .add("ALTER TABLE " + table.sql() + " RENAME TO " + PostgresSwitch.temporaryName());
            } else {
                drops.add("DROP TABLE " + table.sql());
            }
            session.executePatiently(drops);
        }
        session.execute(inspection.state().forget(inspection.schema()));
    }

    void logChange(boolean hadRows) throws SQLException {
        Script script = new Script();
        Change.ofReset(inspection.hasPosition(), inspection.hasLedger(), hadRows)
                .ifPresent(change -> inspection.state().changes().log(script, change));
        session.execute(script);
    }

    void record(String request) throws SQLException {
        String[] columns = inspection
                .ledgerJson()
                .flatMap(Ledger::columnsIn)
                .orElse(List.of())
                .toArray(String[]::new);
        StateRows state = inspection.state();
        session.execute(Script.of(
                "INSERT INTO " + state.name(StateSchema.RESETS) + " VALUES (?, ?, ?, ?::text[], now())",
                state.key(request, columns)));
    }
}
