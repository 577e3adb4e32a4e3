package dev.blockferry.destination;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One provider's settings, read as one kind of destination. No method contacts the warehouse. Bad settings throw an
 * {@code IllegalArgumentException} whose message is meant for the user.
 */
public interface DestinationConnector {
    /** Refuses settings that cannot work. */
    Identity check();

    Destination open();

    /** The name that the warehouse gives a table, so that two spellings of it are known to be one. */
    default String physicalName(String table) {
        return table;
    }

    /** Whether its tables follow a {@link TableDesign}. If not, a job that asks for one is refused. */
    default boolean takesTableDesign() {
        return false;
    }

    /**
     * The settings that every kind has.
     *
     * @param takeoverWait how long a claim waits for a frozen predecessor
     */
    record Common(
            String dataSchema, String stateSchema, @Nullable Integer maxConnections, Duration takeoverWait) {}

    /**
     * Hashes of both are stored, so the parts and their order are permanent.
     *
     * @param target names the server, the database and the data schema
     * @param binding whatever else cannot change under a running export
     */
    record Identity(List<String> target, List<String> binding) {}
}
