package dev.blockferry.destination.snowflake;

import com.google.common.collect.ImmutableMap;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.destination.StoredBlocks;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.BlockTime;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** @param andLive see {@link SnowflakeShape#andLive} */
record SnowflakeBlocks(Account account, TableNames names, String andLive) implements StoredBlocks {

    static String andLive(ReorgPolicy policy, Set<String> columns) {
        return policy == ReorgPolicy.SOFT_DELETE && columns.contains(SnowflakeShape.DELETED_AT)
                ? SnowflakeShape.AND_LIVE
                : "";
    }

    /** An SQL condition: the table has a row in the newest block that has a digest, or above. Metadata answers it. */
    static String hasNewestRows(TableNames names) {
        return "(SELECT COALESCE(MAX(%s), -1) FROM %s) >= (SELECT COALESCE(MAX(BLOCK_NUMBER), 0) FROM %s)"
                .formatted(
                        SnowflakeShape.BLOCK,
                        names.table().sql(),
                        names.digests().sql());
    }

    static boolean hasNewestRows(SnowflakeSession session, TableNames names) {
        return session.number("SELECT IFF(" + hasNewestRows(names) + ", 1, 0)") == 1;
    }

    static Optional<BlockRange> extent(SnowflakeSession session, TableNames names, String andLive) {
        String sql = "SELECT COUNT(%1$s), MIN(%1$s), MAX(%1$s) FROM %2$s WHERE TRUE%3$s"
                .formatted(SnowflakeShape.BLOCK, names.table().sql(), andLive);
        return session.<Optional<BlockRange>>query(
                        sql,
                        row -> row.getLong(1) == 0
                                ? Optional.empty()
                                : Optional.of(new BlockRange(row.getLong(2), row.getLong(3))))
                .getFirst();
    }

    @Override
    public Optional<BlockRange> extent() {
        return account.call(names, session -> extent(session, names, andLive));
    }

    @Override
    public List<Long> list(BlockRange range, int limit) {
        String sql = "SELECT DISTINCT %s FROM %s%s%s ORDER BY 1 LIMIT %d"
                .formatted(SnowflakeShape.BLOCK, names.table().sql(), SnowflakeRows.where(range), andLive, limit);
        return account.call(names, session -> session.query(sql, row -> row.getLong(1)));
    }

    @Override
    public Map<Long, Long> count(BlockRange range) {
        String sql = "SELECT %1$s, COUNT(*) FROM %2$s%3$s%4$s GROUP BY %1$s"
                .formatted(SnowflakeShape.BLOCK, names.table().sql(), SnowflakeRows.where(range), andLive);
        List<Map.Entry<Long, Long>> counts =
                account.call(names, session -> session.query(sql, row -> Map.entry(row.getLong(1), row.getLong(2))));
        return ImmutableMap.copyOf(counts);
    }

    @Override
    public OptionalLong blockOfRow(BlockRange range, long skip) {
        return firstBlock(range, "ORDER BY 1 LIMIT 1 OFFSET " + skip);
    }

    @Override
    public Optional<Long> latestSecond(long block, BlockTime time) {
        String column = SnowflakeColumn.of(time.column()).sql();
        String sql = "SELECT %s FROM %s%s%s AND %s IS NOT NULL ORDER BY 1 DESC LIMIT 1"
                .formatted(
                        time.isNumber() ? column : "DATE_PART(EPOCH_NANOSECOND, " + column + ")",
                        names.table().sql(),
                        SnowflakeRows.where(new BlockRange(block, block)),
                        andLive,
                        column);
        List<BigDecimal> found = account.call(names, session -> session.query(sql, row -> row.getBigDecimal(1)));
        return found.stream().findFirst().map(value ->
                (long) value.movePointLeft(time.isNumber() ? 0 : 9).doubleValue());
    }

    @Override
    public OptionalLong firstSince(BlockRange range, BlockTime time, Instant cutoff) {
        return firstBlock(range, "AND " + compared(time, ">=", cutoff) + " ORDER BY 1 LIMIT 1");
    }

    @Override
    public OptionalLong lastBefore(BlockRange range, BlockTime time, Instant cutoff) {
        return firstBlock(range, "AND " + compared(time, "<", cutoff) + " ORDER BY 1 DESC LIMIT 1");
    }

    /** Whatever zone the session has. */
    private static String compared(BlockTime time, String operator, Instant cutoff) {
        String column = SnowflakeColumn.of(time.column()).sql();
        return time.isNumber()
                ? "%s %s %d".formatted(column, operator, cutoff.getEpochSecond())
                : "DATE_PART(EPOCH_NANOSECOND, %s) %s %d000000000".formatted(column, operator, cutoff.getEpochSecond());
    }

    private OptionalLong firstBlock(BlockRange range, String clauses) {
        String sql = "SELECT %s FROM %s%s%s %s"
                .formatted(SnowflakeShape.BLOCK, names.table().sql(), SnowflakeRows.where(range), andLive, clauses);
        List<Long> found = account.call(names, session -> session.query(sql, row -> row.getLong(1)));
        return found.stream().mapToLong(Long::longValue).findFirst();
    }
}
