package dev.blockferry.destination.postgres;

import com.google.common.collect.ImmutableMap;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.destination.StoredBlocks;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.BlockTime;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** @param live an SQL condition that leaves out retired rows */
record PostgresBlocks(Database database, Relation table, String live, boolean indexed) implements StoredBlocks {

    static PostgresBlocks of(Database database, PostgresSession session, Relation table, ReorgPolicy policy)
            throws SQLException {
        return new PostgresBlocks(database, table, live(session, table, policy), table.hasBlockIndex(session));
    }

    static String live(PostgresSession session, Relation table, ReorgPolicy policy) throws SQLException {
        boolean flagged = policy == ReorgPolicy.SOFT_DELETE && table.hasColumn(session, PostgresShape.DELETED_AT);
        return flagged ? PostgresShape.DELETED_AT + " IS NULL" : "true";
    }

    @Override
    public Optional<BlockRange> extent() {
        return database.scan(session -> extent(session, table, live));
    }

    static Optional<BlockRange> extent(PostgresSession session, Relation table, String live) throws SQLException {
        if (table.partitionMark().isPresent()) {
            // One that is being loaded has no index. With scans off, its penalty would drown all other costs.
            session.execute(Script.of("SELECT set_config('enable_seqscan', 'on', true)"));
        }
        return session.patiently(_ -> session.first(
                row -> new BlockRange(row.getLong(1), row.getLong(2)),
                "SELECT * FROM (SELECT min(_block_num) AS low, max(_block_num) FROM %s WHERE %s) e WHERE low IS NOT NULL"
                        .formatted(table.sql(), live)));
    }

    @Override
    public List<Long> list(BlockRange range, int limit) {
        // Every probe names both ends, so that the server plans for no partition outside them.
        String rows = "%s WHERE %s AND _block_num BETWEEN %d AND %d"
                .formatted(table.sql(), live, range.first(), range.last());
        // With an index, one probe for each block instead of a look at each row.
        String sql = indexed ? """
                WITH RECURSIVE "blocks with rows" (block) AS (
                    SELECT min(_block_num) FROM %1$s
                    UNION ALL
                    SELECT (SELECT min(_block_num) FROM %1$s AND _block_num > "blocks with rows".block)
                    FROM "blocks with rows" WHERE block IS NOT NULL)
                SELECT block FROM "blocks with rows" WHERE block IS NOT NULL LIMIT %2$d
                """ : "SELECT DISTINCT _block_num FROM %s ORDER BY 1 LIMIT %d";
        return database.scan(
                session -> session.patiently(_ -> session.list(row -> row.getLong(1), sql.formatted(rows, limit))));
    }

    @Override
    public Map<Long, Long> count(BlockRange range) {
        String sql = "SELECT _block_num, count(*) FROM %s WHERE %s AND _block_num BETWEEN %d AND %d GROUP BY 1"
                .formatted(table.sql(), live, range.first(), range.last());
        return ImmutableMap.copyOf(database.<List<Map.Entry<Long, Long>>>scan(session ->
                session.patiently(_ -> session.list(row -> Map.entry(row.getLong(1), row.getLong(2)), sql))));
    }

    @Override
    public OptionalLong blockOfRow(BlockRange range, long skip) {
        return firstBlock(range, "ORDER BY 1 OFFSET " + skip);
    }

    @Override
    public Optional<Long> latestSecond(long block, BlockTime time) {
        String latest = "max(" + Identifiers.quote(time.name()) + ")";
        String sql = "SELECT %s FROM %s WHERE %s AND _block_num = %d HAVING %s IS NOT NULL"
                .formatted(
                        time.isNumber() ? latest : "floor(extract(epoch FROM " + latest + "))",
                        table.sql(),
                        live,
                        block,
                        latest);
        // Through a double, so that what is too large, or infinite, becomes the largest number.
        return database.scan(session -> session.patiently(_ -> session.first(row -> (long) row.getDouble(1), sql)));
    }

    @Override
    public OptionalLong firstSince(BlockRange range, BlockTime time, Instant cutoff) {
        return firstBlock(range, "AND " + compared(time, ">=", cutoff) + " ORDER BY 1");
    }

    @Override
    public OptionalLong lastBefore(BlockRange range, BlockTime time, Instant cutoff) {
        return firstBlock(range, "AND " + compared(time, "<", cutoff) + " ORDER BY 1 DESC");
    }

    /** The literal takes the column's type, and one without a zone ignores the Z. */
    private static String compared(BlockTime time, String operator, Instant cutoff) {
        return "%s %s %s"
                .formatted(
                        Identifiers.quote(time.name()),
                        operator,
                        time.isNumber() ? cutoff.getEpochSecond() : "'" + cutoff + "'");
    }

    private OptionalLong firstBlock(BlockRange range, String clauses) {
        String sql = "SELECT _block_num FROM %s WHERE %s AND _block_num BETWEEN %d AND %d %s LIMIT 1"
                .formatted(table.sql(), live, range.first(), range.last(), clauses);
        List<Long> found = database.scan(session -> session.patiently(_ -> session.list(row -> row.getLong(1), sql)));
        return found.stream().mapToLong(Long::longValue).findFirst();
    }
}
