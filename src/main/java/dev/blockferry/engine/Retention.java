package dev.blockferry.engine;

import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.BlockTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * How much history a table keeps. With both limits, a row stays while either keeps it.
 *
 * @param blocks counted back from the table's position, that block included
 * @param age counted back from the time of the newest rows, or from now if that is earlier
 */
public record Retention(OptionalLong blocks, Optional<Duration> age) {
    public static final Retention FOREVER = new Retention(OptionalLong.empty(), Optional.empty());

    public boolean isLimited() {
        return blocks.isPresent() || age.isPresent();
    }

    /** Where the window of a table that ends with a block begins, unless the age keeps more. That block always stays. */
    long highestFloor(long lastBlock) {
        return isLimited() ? Math.max(0, lastBlock - blocks.orElse(1) + 1) : 0;
    }

    /** Rows from this time on stay, whatever the newest are. */
    Optional<Instant> cutoff(Instant now) {
        return age.map(kept -> now.minus(kept).truncatedTo(ChronoUnit.SECONDS));
    }

    /**
     * The clock and the rows must both say that time has passed. So neither a source that stalls, nor a wrong clock, nor
     * a time far in the future empties a table.
     *
     * @param newestSecond of the last block with rows
     */
    Instant cutoff(Instant now, long newestSecond) {
        return cutoff(Instant.ofEpochSecond(Math.clamp(newestSecond, 0, now.getEpochSecond())))
                .orElseThrow();
    }

    /**
     * Refuses a table whose rows cannot be placed in a window.
     *
     * @param table begins the message
     * @param columns those that are exported, or empty for all
     */
    public void requireApplicable(String table, List<String> networks, Schema source, List<String> columns) {
        if (isLimited()) {
            requireOneNetwork(table, networks);
        }
        if (age.isEmpty()) {
            return;
        }
        BlockTime time = BlockTime.in(source)
                .orElseThrow(() -> notSupported(
                        "%s has no timestamp or integer column named %s, so the age of its rows is not known. Limit it by blocks, not by days."
                                .formatted(table, String.join(" or ", BlockTime.NAMES))));
        if (!columns.isEmpty() && !columns.contains(time.name())) {
            throw notSupported(
                    "%s is exported without \"%s\", so the age of its rows is not known. Add that column, or limit it by blocks, not by days."
                            .formatted(table, time.name()));
        }
    }

    public static void requireOneNetwork(String table, List<String> networks) {
        if (networks.size() > 1) {
            throw notSupported(
                    "%s spans the networks %s, whose block numbers cannot be compared, so it can have neither retention nor a floor."
                            .formatted(table, networks));
        }
    }

    private static BlockferryException notSupported(String message) {
        return new BlockferryException(ExportError.RETENTION_NOT_SUPPORTED, message);
    }
}
