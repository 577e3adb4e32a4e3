package dev.blockferry.control.job;

import dev.blockferry.control.catalog.Dataset;
import dev.blockferry.engine.ExportContext;
import dev.blockferry.source.Checkpoint;
import dev.blockferry.source.derived.ChildrenStore;
import dev.blockferry.source.derived.Contract;
import dev.blockferry.source.derived.abi.EvmAddress;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.ResultSetExtractor;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The {@code factory_children} table. */
@Repository
class KnownChildren {
    private static final Logger LOG = LoggerFactory.getLogger(KnownChildren.class);
    private static final int CHILD_BYTES = EvmAddress.BYTES + Long.BYTES;
    private static final String OF_DATASET = " d.namespace = :namespace AND d.name = :name AND d.manifest_hash = :hash";
    private static final String FROM =
            " FROM blockferry.factory_children JOIN blockferry.dataset d ON d.id = dataset_id WHERE factory = :factory AND"
                    + OF_DATASET;

    private final JdbcClient jdbc;

    /** By factory. A repair runs on its export's worker, so it need not tell other processes. */
    private final Map<String, Long> repairs = new ConcurrentHashMap<>();

    KnownChildren(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    boolean has(Dataset dataset, Contract contract) {
        return sql("SELECT EXISTS (SELECT" + FROM + ")", dataset, contract.factoryKey())
                .query(Boolean.class)
                .single();
    }

    ChildrenStore of(Dataset dataset, JobKind kind) {
        return new ChildrenStore() {
            @Override
            public Optional<Known> load(String factory) {
                try {
                    return sql("SELECT checkpoints, children" + FROM, dataset, factory)
                            .query((ResultSetExtractor<Optional<Known>>)
                                    rows -> rows.next() ? known(rows) : Optional.empty());
                } catch (DataAccessException e) {
                    throw ExportContext.leaseUnconfirmed();
                }
            }

            @Override
            public boolean save(String factory, Known known, long replacing) {
                ByteBuffer children = ByteBuffer.allocate(known.created().size() * CHILD_BYTES);
                known.created()
                        .forEach((address, block) ->
                                children.put(address.bytes()).putLong(block));
                try {
                    sql("""
                            INSERT INTO blockferry.factory_children AS saved
                            SELECT id, :factory, :checkpoints::json, :children FROM blockferry.dataset d WHERE%s
                            ON CONFLICT (dataset_id, factory) DO UPDATE
                            SET checkpoints = excluded.checkpoints, children = excluded.children
                            WHERE coalesce((saved.checkpoints -> -1 ->> 'block')::bigint, -1) <= :replacing""".formatted(OF_DATASET), dataset, factory)
                            .param("checkpoints", JsonColumns.write(known.checkpoints()))
                            .param("children", children.array())
                            .param("replacing", replacing)
                            .update();
                    return true;
                } catch (DataAccessException e) {
                    LOG.debug("Could not save the children of a factory", e);
                    return false;
                }
            }

            @Override
            public void announceRepair(String factory) {
                repairs.merge(dataset.manifestHash() + factory, 1L, Long::sum);
            }

            @Override
            public long repairs(String factory) {
                return repairs.getOrDefault(dataset.manifestHash() + factory, 0L);
            }

            @Override
            public Use use() {
                return switch (kind) {
                    case EXPORT -> Use.EXPORT;
                    case REPAIR -> Use.REPAIR;
                    case VERIFY, RESET, FLOOR, UNKNOWN -> Use.VERIFY;
                };
            }
        };
    }

    private static Optional<ChildrenStore.Known> known(ResultSet row) throws SQLException {
        Checkpoint[] checkpoints = JsonColumns.readIfPresent(row, "checkpoints", Checkpoint[].class);
        Map<EvmAddress, Long> created = new HashMap<>();
        for (ByteBuffer in = ByteBuffer.wrap(row.getBytes("children")); in.hasRemaining(); ) {
            created.put(new EvmAddress(in.getLong(), in.getLong(), in.getInt()), in.getLong());
        }
        return Optional.ofNullable(checkpoints).map(read -> new ChildrenStore.Known(List.of(read), created));
    }

    private JdbcClient.StatementSpec sql(String sql, Dataset dataset, String factory) {
        return jdbc.sql(sql)
                .param("namespace", dataset.namespace())
                .param("name", dataset.name())
                .param("hash", dataset.manifestHash())
                .param("factory", factory);
    }
}
