package dev.blockferry.engine;

import dev.blockferry.destination.Membership;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.destination.TableDesign;
import dev.blockferry.source.Chain;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;

/**
 * What a job asks of one table, with every default resolved.
 *
 * @param manifestHash of the dataset version, or {@link TableIdentity#derived} from it
 * @param columns the source columns to export, or empty for all; {@code _block_num} is always included
 * @param exportTables the target names of all the job's tables
 * @param versionNames says, for a message, which version of the dataset has a manifest hash
 */
public record ExportSpec(
        String manifestHash,
        List<String> columns,
        List<String> exportTables,
        Membership membership,
        ReorgPolicy policy,
        Bounds bounds,
        Pace pace,
        TableDesign design,
        Retention retention,
        UnaryOperator<String> versionNames) {
    public ExportSpec {
        columns = List.copyOf(columns);
        exportTables = List.copyOf(exportTables);
    }

    public ExportSpec(
            String manifestHash,
            List<String> columns,
            List<String> exportTables,
            ReorgPolicy policy,
            Bounds bounds,
            Pace pace) {
        this(
                manifestHash,
                columns,
                exportTables,
                Membership.UNNAMED,
                policy,
                bounds,
                pace,
                TableDesign.PLAIN,
                Retention.FOREVER,
                hash -> "manifest " + hash);
    }

    public ExportSpec with(List<String> tables, Membership role, Bounds other) {
        return new ExportSpec(
                manifestHash, columns, tables, role, policy, other, pace, design, retention, versionNames);
    }

    public ExportSpec with(TableDesign other, Retention kept) {
        return new ExportSpec(
                manifestHash, columns, exportTables, membership, policy, bounds, pace, other, kept, versionNames);
    }

    /** For a fresh table that begins at a raised floor, without the blocks from {@code first} up to there. */
    public ExportSpec givingUp(long first, long floor) {
        return with(
                exportTables,
                membership,
                new Bounds(
                        OptionalLong.of(floor),
                        bounds.endBlock(),
                        bounds.confirmations(),
                        bounds.maxReorgDepth(),
                        false,
                        OptionalLong.of(bounds.givenUpFrom().orElse(first))));
    }

    ExportSpec through(long block) {
        return with(
                exportTables,
                membership,
                new Bounds(bounds.startBlock(), OptionalLong.of(block), Confirmations.NONE, bounds.maxReorgDepth()));
    }

    /**
     * @param endBlock inclusive
     * @param relativeStart whether the start block only tells where the head was, and so says nothing about a table that
     *     has begun
     * @param givenUpFrom set if the start block is a raised floor: where the table would begin otherwise
     */
    public record Bounds(
            OptionalLong startBlock,
            OptionalLong endBlock,
            Confirmations confirmations,
            long maxReorgDepth,
            boolean relativeStart,
            OptionalLong givenUpFrom) {
        public Bounds(OptionalLong startBlock, OptionalLong endBlock, Confirmations confirmations, long maxReorgDepth) {
            this(startBlock, endBlock, confirmations, maxReorgDepth, false, OptionalLong.empty());
        }

        /** The start block, if the job named one. */
        public OptionalLong namedStart() {
            return relativeStart ? OptionalLong.empty() : startBlock;
        }

        /** The last block that may be exported from this listing. */
        public long target(Chain chain) {
            return Math.min(confirmations.lastConfirmed(chain), endBlock.orElse(Long.MAX_VALUE));
        }
    }

    /**
     * @param streams how many microbatches of a backfill may load at once, or {@link #AUTOMATIC}
     * @param maxRowsPerSecond a throttle on this table, or 0 for none
     */
    public record Pace(Duration stateHeartbeat, Duration commitInterval, int streams, long maxRowsPerSecond) {
        /** As many streams as the destination turns out to take. */
        public static final int AUTOMATIC = 0;

        /**
         * How long a block may wait by design once the table has caught up. Under {@code append}, one without rows is
         * then held for a heartbeat, and recorded at the commit after it.
         */
        public Duration plannedWait(ReorgPolicy policy) {
            return policy == ReorgPolicy.APPEND ? commitInterval.multipliedBy(2).plus(stateHeartbeat) : commitInterval;
        }
    }
}
