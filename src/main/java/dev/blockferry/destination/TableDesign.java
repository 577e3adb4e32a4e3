package dev.blockferry.destination;

import java.util.List;
import java.util.OptionalLong;

/**
 * How a table's rows are to be stored. It never changes which rows those are.
 *
 * @param partitionBlocks how many blocks each new partition spans. Without it, a table stays as it is.
 * @param indexes the columns of each, besides the one on {@code _block_num}
 */
public record TableDesign(OptionalLong partitionBlocks, List<List<String>> indexes) {
    /** A transaction keeps a lock on each that it touches. */
    public static final int MOST_PARTITIONS_AT_ONCE = 128;

    public static final TableDesign PLAIN = new TableDesign(OptionalLong.empty(), List.of());

    public TableDesign {
        indexes = indexes.stream().map(List::copyOf).toList();
    }
}
