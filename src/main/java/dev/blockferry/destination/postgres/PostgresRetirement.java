package dev.blockferry.destination.postgres;

import dev.blockferry.destination.Correction;
import dev.blockferry.destination.DestinationError;
import dev.blockferry.destination.postgres.PostgresShape.Binding;
import dev.blockferry.destination.protocol.Effects;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.BlockRange;
import java.sql.SQLException;
import java.util.List;

/** Retires a table's rows, in a load's transaction. */
record PostgresRetirement(PostgresSession session, Relation table, Binding binding, StateRows state) {
    static final String FOREIGN_KEY_VIOLATION = "23503";

    /** Returns how many rows were deleted or flagged. */
    long apply(Effects.Retirement retirement) throws SQLException {
        return switch (retirement) {
            case Effects.Keep _ -> 0;
            case Effects.Delete(BlockRange blocks) -> delete(_ -> retire("DELETE FROM %s", blocks));
            case Effects.Flag(BlockRange blocks) -> retire("UPDATE %s SET _deleted_at = now()", blocks);
            case Effects.Expire(BlockRange blocks) -> expire(blocks);
            case Effects.DeleteCopies(Correction.Trim trim) ->
                delete(_ -> ((PostgresRows) trim.rows()).trim(session, trim.blocks(), trim.keep()));
        };
    }

    /** Rows that go with their partitions are not counted. */
    private long expire(BlockRange blocks) throws SQLException {
        long dropped = ExpiredPartitions.declare(session, table, blocks.last());
        long first =
                dropped > blocks.first() && !UserObjects.watchesDeletions(session, table) ? dropped : blocks.first();
        return first > blocks.last()
                ? 0
                : delete(_ -> change("DELETE FROM %s", "_block_num BETWEEN " + first + " AND " + blocks.last()));
    }

    private long retire(String statement, BlockRange blocks) throws SQLException {
        return change(statement, binding.liveBetween(blocks.first(), blocks.last()));
    }

    /** A trigger or a rule can cancel the statement without an error. */
    private long change(String statement, String condition) throws SQLException {
        String where = " WHERE " + condition;
        long retired = session.executePatiently(Script.of(statement.formatted(binding.table()) + where));
        List<String> left = session.patiently(_ -> session.strings(
                "SELECT min(_block_num) FROM " + binding.table() + where + " HAVING min(_block_num) IS NOT NULL"));
        if (!left.isEmpty()) {
            throw new BlockferryException(
                    DestinationError.VALUE_DOES_NOT_FIT,
                    "A trigger or rule on %s keeps the replaced or expired rows of block %s from being retired, so nothing was committed. Change it, and start the job again. A BEFORE DELETE trigger must return OLD."
                            .formatted(table.label(), left.getFirst()));
        }
        return retired;
    }

    private long delete(PostgresSession.Work<Long> deletion) throws SQLException {
        // The lock keeps a key from being added after the check. Deferring lets the rows that follow satisfy a key
        // again.
        session.execute(Script.of("LOCK TABLE ONLY " + table.sql() + " IN ROW EXCLUSIVE MODE")
                .add("SET CONSTRAINTS ALL DEFERRED"));
        UserObjects.refuseCascadeToAnExport(session, table, state.exportedTables());
        try {
            return deletion.run(session);
        } catch (SQLException e) {
            if (!PostgresErrors.hasState(e, FOREIGN_KEY_VIOLATION)) {
                throw e;
            }
            throw new BlockferryException(
                    DestinationError.DESTINATION_BLOCKED,
                    "PostgreSQL refused: %s. The table waits until the rows that refer to the replaced or expired ones are gone. If they refer to a value that the new rows have too, such as the block number, make the key DEFERRABLE."
                            .formatted(PostgresErrors.reason(e)),
                    e);
        }
    }
}
