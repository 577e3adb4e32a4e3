package dev.blockferry.destination;

/**
 * A destination table and the source that owns it. The table's mark names the dataset, the source table and the
 * provider's state schema, but no version.
 *
 * @param dataset {@code namespace/name}
 */
public record Target(String table, String dataset, String sourceTable) {}
