package dev.blockferry.destination.postgres;

import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.Purpose;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.destination.protocol.Agreement;
import dev.blockferry.destination.protocol.ColumnFit;
import dev.blockferry.destination.protocol.Owner;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.Blocks;
import java.sql.SQLException;
import java.util.Optional;

/** What the database holds of one target, which is known not to be another export's. It lasts for one transaction. */
record PostgresInspection(
        PostgresSession session,
        StateRows state,
        StateSchema schema,
        Optional<Relation> table,
        boolean hasPosition,
        Optional<PostgresFence.Row> fence)
        implements Agreement.Facts<SQLException> {

    /** Refuses a table that is another owner's, and state that is not ours to read. */
    static PostgresInspection read(PostgresSession session, StateRows state) throws SQLException {
        PostgresSettings settings = state.settings();
        PostgresNames.checkTableName(settings, state.target().table());
        StateSchema schema = StateSchema.inspect(session, settings);
        PostgresInspection found = new PostgresInspection(
                session,
                state,
                schema,
                Relation.find(session, settings.dataSchema(), state.target().table()),
                state.positions().exist(session, schema),
                state.fence().read(session, schema));
        if (found.table.isPresent() && !found.table.get().isTable()) {
            throw ColumnFit.notATable(found.name());
        }
        found.owner()
                .requireAccess(
                        found.name(),
                        found.mark(),
                        found.fence.filter(_ -> found.hasPosition).map(PostgresFence.Row::owner),
                        "the table");
        return found;
    }

    /** Ends the loads of earlier writers, and reads what they left. Does not disturb another owner's. */
    static PostgresInspection excludingWriters(PostgresSession session, StateRows state) throws SQLException {
        if (read(session, state).schema().has(StateSchema.TABLES)) {
            Locks.endLoads(
                    session, state.settings().dataSchema(), state.target().table());
            state.fence().lock(session);
        }
        return read(session, state);
    }

    Owner owner() {
        return Owner.of(state.target(), state.settings().stateSchema());
    }

    Relation existingTable() {
        return table.orElseThrow(() -> Agreement.missing(this));
    }

    /** Whether an export has claimed the table. The mark was checked to be this export's. */
    boolean isMarked() {
        return mark().isPresent();
    }

    void requireAgreement(Purpose purpose) throws SQLException {
        if (table.isPresent()) {
            UserObjects.refuseRowSecurity(session, table.get());
        }
        Agreement.require(this, purpose);
    }

    /** Also one that is void, because its position was deleted. */
    boolean hasLedger() {
        return fence.flatMap(PostgresFence.Row::ledgerJson).isPresent();
    }

    Optional<String> ledgerJson() {
        return fence.filter(_ -> hasPosition).flatMap(PostgresFence.Row::ledgerJson);
    }

    @Override
    public String name() {
        return state.settings().dataSchema() + "." + state.target().table();
    }

    @Override
    public boolean exists() {
        return table.isPresent();
    }

    @Override
    public Optional<Ledger> ledger() {
        return ledgerJson().map(Ledger::fromJson);
    }

    @Override
    public boolean hasDigests() {
        return schema.has(StateSchema.DIGESTS);
    }

    @Override
    public boolean hasBlockColumn() throws SQLException {
        return existingTable().hasColumn(session, Blocks.COLUMN);
    }

    @Override
    public boolean hasRows() throws SQLException {
        return table.isPresent()
                && (UserObjects.hidesRows(session, table.get()) || table.get().hasRows(session));
    }

    /** A claim alone writes no rows, and a reset leaves none. If the state has no word of either, it was lost. */
    @Override
    public boolean wasExported() throws SQLException {
        return isMarked()
                && (hasPosition || (fence.isPresent() ? fence.get().ledgerJson().isPresent() : !hasResets()));
    }

    @Override
    public Agreement.Newest newestRows(ReorgPolicy policy) throws SQLException {
        String live = PostgresBlocks.live(session, existingTable(), policy);
        return new Agreement.Newest(
                session.patiently(
                        _ -> state.fence().hasLostNewestRows(session, new NewestRows(state, existingTable()))),
                PostgresBlocks.extent(session, existingTable(), live)
                        .map(BlockRange::last)
                        .orElse(-1L));
    }

    private boolean hasResets() throws SQLException {
        return schema.has(StateSchema.RESETS)
                && session.ask("SELECT true FROM " + state.rowsOf(StateSchema.RESETS), state.key());
    }

    private Optional<Owner> mark() {
        return table.flatMap(found -> OwnerComment.in(found.comment()));
    }
}
