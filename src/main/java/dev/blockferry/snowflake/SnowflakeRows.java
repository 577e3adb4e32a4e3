package dev.blockferry.snowflake;

import dev.blockferry.destination.BlockDigest;
import dev.blockferry.destination.StoredRows;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.snowflake.Catalog.StoredColumn;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** Each question is one query. The warehouse hashes the rows; only hashes and nested values are downloaded. */
final class SnowflakeRows implements StoredRows {
    private final Account account;
    private final TableNames names;
    private final String andLive;
    private final Fingerprint fingerprint;
    private final List<String> nested;

    SnowflakeRows(Account account, Shape shape, Map<String, StoredColumn> stored) {
        this.account = account;
        names = shape.names();
        andLive = shape.andLive(stored);
        fingerprint = new Fingerprint(shape.columns());
        nested = fingerprint.nestedSql();
    }

    static String where(BlockRange blocks) {
        return " WHERE " + Shape.BLOCK + " BETWEEN " + blocks.first() + " AND " + blocks.last();
    }

    @Override
    public void fingerprints(VectorSchemaRoot batch, long[] into) {
        fingerprint.fill(batch, into);
    }

    @Override
    public void scan(BlockRange range, Visitor visitor) {
        stream(select(range, fingerprint.scalarHashSql()), row -> visitor.row(block(row), hash(row)));
    }

    @Override
    public List<BlockDigest> summarize(BlockRange range) {
        String groups = IntStream.rangeClosed(1, 1 + nested.size())
                .mapToObj(String::valueOf)
                .collect(Collectors.joining(", "));
        SortedMap<Long, BlockDigest> blocks = new TreeMap<>();
        stream(
                select(range, "SUM(" + fingerprint.scalarHashSql() + "), COUNT(*)") + " GROUP BY " + groups,
                row -> blocks.merge(
                        block(row),
                        new BlockDigest(block(row), row.getLong(nested.size() + 3), hash(row)),
                        BlockDigest::plus));
        return List.copyOf(blocks.values());
    }

    @Override
    public Optional<BlockRange> extent() {
        String sql = "SELECT COUNT(%1$s), MIN(%1$s), MAX(%1$s) FROM %2$s WHERE TRUE%3$s"
                .formatted(Shape.BLOCK, names.table().sql(), andLive);
        return account.call(
                names,
                session -> session.<Optional<BlockRange>>query(
                                sql,
                                row -> row.getLong(1) == 0
                                        ? Optional.empty()
                                        : Optional.of(new BlockRange(row.getLong(2), row.getLong(3))))
                        .getFirst());
    }

    /** Selects the block, the nested values, and then {@code rest}. */
    private String select(BlockRange range, String rest) {
        List<String> columns = new ArrayList<>(List.of(Shape.BLOCK));
        columns.addAll(nested);
        columns.add(rest);
        return "SELECT " + String.join(", ", columns) + " FROM " + names.table().sql() + where(range) + andLive;
    }

    private void stream(String sql, Session.Handler handler) {
        account.call(names, session -> {
            session.stream(sql, handler);
            return true;
        });
    }

    private static long block(ResultSet row) throws SQLException {
        return row.getLong(1);
    }

    private long hash(ResultSet row) throws SQLException {
        List<@Nullable String> documents = new ArrayList<>();
        for (int index = 0; index < nested.size(); index++) {
            documents.add(row.getString(2 + index));
        }
        return new BigInteger(row.getString(2 + nested.size())).longValue() * fingerprint.nestedFactor(documents);
    }
}
