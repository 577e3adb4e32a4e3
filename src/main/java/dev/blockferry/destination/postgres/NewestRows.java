package dev.blockferry.destination.postgres;

import dev.blockferry.destination.BlockDigest;
import dev.blockferry.rows.BlockRange;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * SQL conditions that hold if a table has rows from its newest digest on. They take its row of {@code
 * blockferry_tables} as {@code t}.
 *
 * <p>For a partitioned table the block is looked up first. Given a subquery, the server would plan for every partition
 * and lock it.
 */
record NewestRows(StateRows state, Relation table) {
    boolean needsLookUp() {
        return table.isPartitioned();
    }

    String withoutLookUp() {
        return withoutLookUp(0);
    }

    /** Looks upwards, since the top of the index may be full of other loads' uncommitted rows. */
    private String withoutLookUp(long floor) {
        return """
                ((SELECT min(d._block_num) FROM %s d WHERE d._block_num >=
                  (SELECT greatest(max(block_number), %d) FROM %s WHERE table_id = t.id)) IS NOT NULL)""".formatted(table.sql(), floor, state.name(StateSchema.DIGESTS));
    }

    String now(PostgresSession session) throws SQLException {
        return after(session, Optional.empty(), List.of(), 0);
    }

    /** For the end of a commit that drops and adds these digests. Rows below its floor may be about to go. */
    String after(PostgresSession session, Optional<BlockRange> dropped, List<BlockDigest> added, long floor)
            throws SQLException {
        if (!needsLookUp()) {
            return withoutLookUp(floor);
        }
        long stored = session.list(
                        row -> row.getLong(1),
                        "SELECT coalesce(max(block_number), 0) FROM %s WHERE table_id = %s AND block_number NOT BETWEEN ? AND ?"
                                .formatted(state.name(StateSchema.DIGESTS), state.id()),
                        state.key(
                                dropped.map(BlockRange::first).orElse(-1L),
                                dropped.map(BlockRange::last).orElse(-1L)))
                .getFirst();
        long newest = added.stream().mapToLong(BlockDigest::block).reduce(Math.max(stored, floor), Math::max);
        // Partitions are searched in order, so those that are being loaded, and have no index yet, come last.
        return "EXISTS (SELECT FROM " + table.sql() + " WHERE _block_num >= " + newest + ")";
    }
}
