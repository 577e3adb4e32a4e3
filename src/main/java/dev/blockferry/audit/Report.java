package dev.blockferry.audit;

import dev.blockferry.rows.BlockRange;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/**
 * What a verify or repair has found so far, and all that it needs to resume on another worker. A repair's differences
 * are those that it found and then mended.
 *
 * @param endBlock the position when the work began, or the requested end if that is lower
 * @param currentBlock the last block dealt with
 * @param replacedRows rows that {@code append} keeps from replaced blocks, which are no fault
 * @param blocksNotCompared exported blocks in the range that the source no longer covers, or that await a reorg
 * @param truncated whether there were more than {@link #MOST_DIFFERENCES} differences
 * @param lastDifferenceOpen whether no equal block has followed the last difference, so that it can still grow
 */
public record Report(
        long startBlock,
        long endBlock,
        long currentBlock,
        long sourceRows,
        long destinationRows,
        long replacedRows,
        long blocksNotCompared,
        List<Difference> differences,
        boolean truncated,
        boolean lastDifferenceOpen) {
    public static final int MOST_DIFFERENCES = 1000;

    private static final JsonMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .build();

    public Report {
        differences = List.copyOf(differences);
    }

    static Report begin(long startBlock, long endBlock) {
        return new Report(startBlock, endBlock, startBlock - 1, 0, 0, 0, 0, List.of(), false, false);
    }

    public static Report fromJson(String json) {
        return JSON.readValue(json, Report.class);
    }

    public String toJson() {
        return JSON.writeValueAsString(this);
    }

    public boolean equal() {
        return differences.isEmpty();
    }

    /** Passes the blocks up to {@code block}, of which those from {@code coveredFrom} on were exported. */
    Report skipping(long block, long coveredFrom) {
        if (block <= currentBlock) {
            return this;
        }
        long skipped = Math.max(0, block - Math.max(currentBlock, coveredFrom - 1));
        return new Report(
                startBlock,
                endBlock,
                block,
                sourceRows,
                destinationRows,
                replacedRows,
                blocksNotCompared + skipped,
                differences,
                truncated,
                false);
    }

    Report plus(BlockRange piece, List<BlockTally> tallies) {
        List<Difference> found = new ArrayList<>(differences);
        boolean open = lastDifferenceOpen;
        boolean cut = truncated;
        for (BlockTally tally : tallies) {
            if (!tally.differs()) {
                open = false;
            } else if (open) {
                found.add(found.removeLast().merge(tally.difference()));
            } else if (found.size() < MOST_DIFFERENCES) {
                found.add(tally.difference());
                open = true;
            } else {
                cut = true;
            }
        }
        return new Report(
                startBlock,
                endBlock,
                piece.last(),
                sourceRows + tallies.stream().mapToLong(BlockTally::sourceRows).sum(),
                destinationRows
                        + tallies.stream().mapToLong(BlockTally::storedRows).sum(),
                replacedRows
                        + tallies.stream().mapToLong(BlockTally::replacedRows).sum(),
                blocksNotCompared,
                found,
                cut,
                open);
    }
}
