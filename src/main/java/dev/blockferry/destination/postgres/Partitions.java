package dev.blockferry.destination.postgres;

import dev.blockferry.destination.TableDesign;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.Blocks;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;

/**
 * The partitions of a table at one moment. Reading them locks none.
 *
 * <p>Each gets its index on {@code _block_num} no later than in the transaction that commits its first rows. So the
 * table needs none of its own, which would make every new partition keep one up while it is loaded.
 */
record Partitions(Relation table, PartitionMark mark, NavigableMap<Long, Partition> byFirstBlock) {
    /** The first release that can detach a partition without blocking readers. */
    static final int LEAST_SERVER_VERSION = 14;

    /** @param detaching whether detaching it was begun and not finished, so that it holds no rows for new readers */
    record Partition(Relation relation, BlockRange blocks, boolean indexed, boolean detaching) {}

    /** Whether Blockferry could take over making a table's partitions. A default partition would take their rows. */
    static boolean canBeMade(PostgresSession session, Relation table) throws SQLException {
        return session.ask("""
                SELECT true FROM pg_partitioned_table p
                JOIN pg_attribute a ON a.attrelid = p.partrelid AND a.attnum = p.partattrs[0]
                WHERE p.partrelid = ?::oid AND p.partstrat = 'r' AND p.partnatts = 1 AND p.partdefid = 0
                  AND a.attname = ?::name AND a.atttypid = 'int8'::regtype
                """, table.oid(), Blocks.COLUMN);
    }

    /** Empty unless Blockferry makes them. */
    static Optional<Partitions> of(PostgresSession session, Relation table) throws SQLException {
        return new PartitionReader().read(session, table);
    }

    /** Empty if there is no such table. */
    static Optional<Partitions> of(PostgresSession session, String schema, String name) throws SQLException {
        return new PartitionReader().read(session, schema, name);
    }

    Optional<Partition> at(long block) {
        return Optional.ofNullable(byFirstBlock.floorEntry(block))
                .map(Map.Entry::getValue)
                .filter(partition -> partition.blocks.contains(block));
    }

    /** The blocks of the partition that holds a block, or of the one to make, which fits between its neighbours. */
    BlockRange rangeAt(long block) {
        return at(block).map(Partition::blocks).orElseGet(() -> {
            BlockRange usual = BlockRange.aligned(block, mark.blocks());
            Map.Entry<Long, Partition> below = byFirstBlock.floorEntry(block);
            Long above = byFirstBlock.higherKey(block);
            return new BlockRange(
                    below == null
                            ? usual.first()
                            : Math.max(usual.first(), below.getValue().blocks.last() + 1),
                    above == null ? usual.last() : Math.min(usual.last(), above - 1));
        });
    }

    /** Counts those that a load would make, too. */
    BlockRange lockablePart(BlockRange blocks) {
        long last = rangeAt(blocks.first()).last();
        for (int count = 1; count < TableDesign.MOST_PARTITIONS_AT_ONCE && last < blocks.last(); count++) {
            last = rangeAt(last + 1).last();
        }
        return new BlockRange(blocks.first(), Math.min(last, blocks.last()));
    }

    /** Whether a row of this block can be written as things are. */
    boolean accept(long block) {
        return at(block).filter(partition -> !isExpired(partition.blocks)).isPresent();
    }

    boolean isExpired(BlockRange partition) {
        return partition.last() < mark.expiredBelow();
    }

    /** Oldest first. */
    List<Partition> expired() {
        return byFirstBlock.values().stream()
                .takeWhile(partition -> isExpired(partition.blocks))
                .toList();
    }

    List<Partition> overlapping(BlockRange blocks) {
        return List.copyOf(byFirstBlock
                .subMap(rangeAt(blocks.first()).first(), true, blocks.last(), true)
                .values());
    }
}
