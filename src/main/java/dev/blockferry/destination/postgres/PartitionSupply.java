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
    private final boolean linked;
    private final Consumer<Script> guard;
    private final Set<Long> indexedSince = ConcurrentHashMap.newKeySet();
    private volatile Partitions known;

    /**
     * @param linked whether the table has foreign keys. Attaching then waits for the loads on their other side, which may
     *     be waiting for ours in turn, unseen by the server. So it must be done while none of ours is open.
     * @param guard as for {@link PartitionMaker#provide}
     */
    PartitionSupply(PartitionMaker maker, Partitions known, boolean linked, Consumer<Script> guard) {
        this.maker = maker;
        this.known = known;
        this.linked = linked;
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
        /** Those that this load's COPY is sure to see, whatever has become known since it began. */
        private Partitions visible = known;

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
            BlockRange blocks = expected;
            boolean bulk = blocks != null && batch.getRowCount() >= BULK_ROWS;
            SortedSet<Long> missing = missingFor(batch);
            if (blocks != null && linked) {
                addMissing(missing, visible.lockablePart(blocks), Integer.MAX_VALUE);
            } else if (blocks != null && bulk && !missing.isEmpty()) {
                BlockRange.of(missing.last(), blocks.last())
                        .ifPresent(rest -> addMissing(missing, rest, PartitionMaker.MOST_AT_ONCE));
            }
            if (!missing.isEmpty()) {
                provide(missing, !bulk);
                visible = known;
            }
            return !missing.isEmpty();
        }

        /** A block of each partition that the batch needs and the table lacks. */
        private SortedSet<Long> missingFor(VectorSchemaRoot batch) {
            UInt8Vector blocks = Blocks.of(batch);
            SortedSet<Long> missing = new TreeSet<>();
            BlockRange current = null;
            for (int row = 0; row < batch.getRowCount(); row++) {
                long block = blocks.get(row);
                if (current == null || !current.contains(block)) {
                    current = visible.rangeAt(block);
                    written = written == null ? current : written.span(current);
                    if (!visible.accept(block)) {
                        missing.add(Math.max(current.first(), 0));
                    }
                }
            }
            return missing;
        }

        private void addMissing(SortedSet<Long> missing, BlockRange blocks, int most) {
            for (long last = blocks.first() - 1; last < blocks.last() && missing.size() < most; ) {
                BlockRange next = visible.rangeAt(last + 1);
                if (!visible.accept(last + 1)) {
                    missing.add(Math.max(next.first(), 0));
                }
                last = next.last();
            }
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
