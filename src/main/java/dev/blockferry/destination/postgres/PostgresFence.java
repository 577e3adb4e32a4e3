package dev.blockferry.destination.postgres;

import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.Purpose;
import dev.blockferry.destination.protocol.Owner;
import java.sql.SQLException;
import java.util.Optional;
import java.util.UUID;

/** One table's row in {@code blockferry_tables}, which says who may write it and where its export stands. */
record PostgresFence(StateRows state) {
    /** Plain SQL cannot raise an error but by a failed cast. An error lets COMMIT travel in the same round trip. */
    private static final String FAIL_UNLESS_ONE_ROW =
            "SELECT (CASE count(*) WHEN 1 THEN '1' ELSE '" + PostgresErrors.FENCE + "' END)::int";

    /** @param ledgerJson read only when it is wanted, so that a reset can clear one that is damaged */
    record Row(Owner owner, Optional<String> ledgerJson) {}

    /**
     * What must still be so for a commit to count.
     *
     * @param relation the table's OID, which changes if it is dropped and made again
     * @param repairing whether the table's newest rows may be missing
     */
    record Expected(long tableId, UUID token, long sequence, long relation, boolean hasPosition, boolean repairing) {
        Expected next() {
            return new Expected(tableId, token, sequence + 1, relation, true, repairing);
        }
    }

    Optional<Row> read(PostgresSession session, StateSchema schema) throws SQLException {
        if (!schema.has(StateSchema.TABLES)) {
            return Optional.empty();
        }
        return session.first(
                row -> new Row(
                        new Owner(
                                row.getString(1),
                                row.getString(2),
                                state.settings().stateSchema()),
                        Optional.ofNullable(row.getString(3))),
                "SELECT dataset, source_table, ledger FROM " + state.rowsOf(StateSchema.TABLES),
                state.key());
    }

    /** Waits for a commit that is under way, and keeps later ones out. */
    void lock(PostgresSession session) throws SQLException {
        session.execute(Script.of("SELECT FROM " + state.rowsOf(StateSchema.TABLES) + " FOR UPDATE", state.key()));
    }

    Expected claim(PostgresSession session, Layout layout, long relation, boolean hasPosition, Purpose purpose)
            throws SQLException {
        UUID token = UUID.randomUUID();
        return session.first(
                        row -> new Expected(
                                row.getLong(1),
                                token,
                                row.getLong(2),
                                relation,
                                hasPosition,
                                purpose == Purpose.REPAIR),
                        """
                        INSERT INTO %s (target_schema, target_table, dataset, source_table, export_tables, token,
                          sequence, has_rows)
                        VALUES (?, ?, ?, ?, ?, ?, 0, false)
                        ON CONFLICT (target_schema, target_table) DO UPDATE
                        SET token = excluded.token, export_tables = excluded.export_tables
                        RETURNING id, sequence
                        """.formatted(table()),
                        state.key(state.target().dataset(), state.target().sourceTable(), exportTables(layout), token))
                .orElseThrow();
    }

    /** Writes a token that nobody holds. */
    Script revoke(Script script) {
        return update(script, "token", UUID.randomUUID());
    }

    Script recordExportTables(Script script, Layout layout) {
        return update(script, "export_tables", exportTables(layout));
    }

    /**
     * Keeps a load that is already fenced from taking locks, and one whose table was changed by hand from building on it.
     * It locks the table against TRUNCATE until the commit. Loads ahead of it may still raise the sequence.
     */
    Script requireUsable(Script script, Expected expected, String hasNewestRows) {
        return require(script, expected, isUsable(expected, hasNewestRows));
    }

    void requireToken(Script script, Expected expected) {
        require(script, expected, "true");
    }

    boolean isCurrent(PostgresSession session, Expected expected, NewestRows newest) throws SQLException {
        return Relation.find(
                                session,
                                state.settings().dataSchema(),
                                state.target().table())
                        .isPresent()
                && session.ask("SELECT true FROM " + table() + " t WHERE " + matches(expected) + " AND "
                        + isUsable(expected, newest.now(session)));
    }

    boolean hasLostNewestRows(PostgresSession session, NewestRows newest) throws SQLException {
        return session.ask(
                "SELECT has_rows AND NOT " + newest.now(session) + " FROM " + table() + " t WHERE " + StateRows.KEY,
                state.key());
    }

    /** The step on which exactly-once rests: it fails the transaction unless the row is as expected. */
    void advance(Script script, Expected expected, Ledger ledger, boolean wroteNewestRows) {
        script.add("""
                WITH advanced AS (
                  UPDATE %s t SET sequence = t.sequence + 1, ledger = ?, has_rows = t.has_rows OR %s WHERE %s RETURNING 1)
                %s FROM advanced
                """.formatted(table(), wroteNewestRows, matches(expected), FAIL_UNLESS_ONE_ROW), ledger.toJson());
    }

    /** Once the digests are recorded. */
    void lookForNewestRows(Script script, long tableId, String hasNewestRows) {
        script.add("UPDATE " + table() + " t SET has_rows = " + hasNewestRows + " WHERE id = ?", tableId);
    }

    private Script update(Script script, String column, Object value) {
        return script.add(
                "UPDATE " + table() + " SET " + column + " = ? WHERE " + StateRows.KEY,
                value,
                state.settings().dataSchema(),
                state.target().table());
    }

    private Script require(Script script, Expected expected, String condition) {
        return script.add(
                FAIL_UNLESS_ONE_ROW + " FROM " + table() + " t WHERE id = ? AND token = ? AND " + condition,
                expected.tableId(),
                expected.token());
    }

    private static String isUsable(Expected expected, String hasNewestRows) {
        String visible = "NOT row_security_active(" + expected.relation() + "::oid)";
        return expected.repairing() ? visible : visible + " AND (NOT t.has_rows OR " + hasNewestRows + ")";
    }

    private String matches(Expected expected) {
        String hasPosition = " AND EXISTS (SELECT FROM " + state.name(StateSchema.POSITIONS)
                + " p WHERE p.target_schema = t.target_schema"
                + " AND p.target_table = t.target_table AND p.block_number IS NOT NULL)";
        return "t.id = " + expected.tableId() + " AND t.token = '" + expected.token() + "' AND t.sequence = "
                + expected.sequence()
                + " AND to_regclass(format('%I.%I', t.target_schema, t.target_table))::oid::int8 = "
                + expected.relation() + (expected.hasPosition() ? hasPosition : "");
    }

    private String table() {
        return state.name(StateSchema.TABLES);
    }

    private static String[] exportTables(Layout layout) {
        return layout.exportTables().stream().distinct().sorted().toArray(String[]::new);
    }
}
