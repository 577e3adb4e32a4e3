package dev.blockferry.destination.postgres;

import com.google.common.collect.Iterables;
import dev.blockferry.destination.postgres.Partitions.Partition;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.Blocks;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/**
 * Gives one writer's loads the partitions that their rows need. A backfill's have no index while they fill: the load
 * builds it before it commits, which locks other loads out, so no two loads ever share such a partition.
 */
final class PartitionSupply {
    /** A batch this large is taken for the start of more, so the load's later partitions are made with its first. */
    private static final int BULK_ROWS = 1_000;

    private final PartitionMaker maker;
    private final Consumer<Script> guard;
    private final Set<Long> indexedSince = ConcurrentHashMap.newKeySet();
    private volatile Partitions known;

    /** @param guard as for {@link PartitionMaker#provide} */
    PartitionSupply(PartitionMaker maker, Partitions known, Consumer<Script> guard) {
        this.maker = maker;
        this.known = known;
        this.guard = guard;
    }

    Share newShare() {
        return new Share();
    }

    private boolean isIndexed(Partition partition) {
        return partition.indexed() || indexedSince.contains(partition.relation().oid());
    }

    private synchronized void provide(SortedSet<Long> blocks, boolean indexed) {
        for (List<Long> some : Iterables.partition(blocks, PartitionMaker.MOST_AT_ONCE)) {
            known = maker.provide(some, indexed, guard);
        }
    }

    /** One load's partitions. */
    final class Share {
        private volatile @Nullable BlockRange expected;
        private @Nullable BlockRange written;
        private List<Partition> indexedHere = List.of();

        private Share() {}

        void expect(BlockRange blocks) {
            expected = blocks;
        }

        /** Whether a load of the next blocks may write beside this one. */
        boolean allowsNext() {
            BlockRange blocks = expected;
            Partitions now = known;
            return blocks != null
                    && (now.rangeAt(blocks.last()).last() == blocks.last()
                            || now.at(blocks.last())
                                    .filter(PartitionSupply.this::isIndexed)
                                    .isPresent());
        }

        /** Uses another connection. Returns whether any were missing, which a COPY that is running would not see. */
        boolean provideFor(VectorSchemaRoot batch) {
            SortedSet<Long> missing = missingFor(batch);
            if (!missing.isEmpty()) {
                make(missing, batch.getRowCount());
            }
            return !missing.isEmpty();
        }

        /** A block of each partition that the batch needs and the table lacks. */
        private SortedSet<Long> missingFor(VectorSchemaRoot batch) {
            Partitions now = known;
            UInt8Vector blocks = Blocks.of(batch);
            SortedSet<Long> missing = new TreeSet<>();
            BlockRange current = null;
            for (int row = 0; row < batch.getRowCount(); row++) {
                long block = blocks.get(row);
                if (current == null || !current.contains(block)) {
                    current = now.rangeAt(block);
                    written = written == null ? current : written.span(current);
                    if (!now.accept(block)) {
                        missing.add(Math.max(current.first(), 0));
                    }
                }
            }
            return missing;
        }

        private void make(SortedSet<Long> missing, int batchRows) {
            BlockRange blocks = expected;
            boolean bulk = blocks != null && batchRows >= BULK_ROWS;
            if (blocks != null && bulk) {
                Partitions now = known;
                for (long last = now.rangeAt(missing.last()).last();
                        last < blocks.last() && missing.size() < PartitionMaker.MOST_AT_ONCE;
                        last = now.rangeAt(last + 1).last()) {
                    missing.add(last + 1);
                }
            }
            provide(missing, !bulk);
        }

        /** In the load's transaction, after its last row. */
        void index(PostgresSession session) throws SQLException {
            if (written == null) {
                return;
            }
            indexedHere = known
                    .overlapping(written.span(Optional.ofNullable(expected).orElse(written)))
                    .stream()
                    .filter(partition -> !isIndexed(partition) && !known.isExpired(partition.blocks()))
                    .toList();
            written = null;
            Indexes.completeBlockIndexes(
                    session,
                    indexedHere.stream()
                            .map(partition -> partition.relation().sql())
                            .toList());
        }

        void committed() {
            indexedHere.forEach(
                    partition -> indexedSince.add(partition.relation().oid()));
        }
    }
}
