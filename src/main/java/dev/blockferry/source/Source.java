package dev.blockferry.source;

import java.util.List;
import java.util.Set;

/** The tables of one dataset. Thread-safe. Failures are {@code BlockferryException}s with a {@link SourceError}. */
public interface Source extends AutoCloseable {
    Set<Capability> capabilities();

    /** The tables that exist now, sorted by name, each with the revision that a new export would take. */
    List<TableRef> tables();

    /** Does no I/O. The table stays on the given revision whatever appears beside it. */
    SourceTable open(TableRef table);

    @Override
    default void close() {}

    enum Capability {
        /** Blocks are hash-linked, so a reorg is told apart from a source that is merely shorter. */
        BLOCK_HASHES,
        /** First rows and sizes are known without reading rows, so empty ranges are crossed at once. */
        STATISTICS,
        SEVERAL_NETWORKS
    }
}
