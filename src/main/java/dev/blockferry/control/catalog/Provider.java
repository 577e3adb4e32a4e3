package dev.blockferry.control.catalog;

import dev.blockferry.control.connector.ProviderDefinition;
import dev.blockferry.destination.DestinationConnector;
import java.util.function.Supplier;

/**
 * @param shown the definition without its secrets
 * @param targetKey equal for providers that write into the same schema of the same database, as far as their settings
 *     tell; the marks on the tables catch the rest
 * @param connector has no secrets either, so it cannot connect
 */
public record Provider(ProviderDefinition shown, String targetKey, Supplier<DestinationConnector> connector) {
    /** The name that a table has in the warehouse. */
    public String physicalName(String table) {
        return connector.get().physicalName(table);
    }

    public boolean takesTableDesign() {
        return connector.get().takesTableDesign();
    }
}
