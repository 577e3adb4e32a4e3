package dev.blockferry.engine;

import dev.blockferry.destination.Destination;
import dev.blockferry.destination.TargetTable;
import dev.blockferry.source.SourceTable;
import java.time.InstantSource;

/** What the exports of one process share: settings, clock, memory and loader threads. Thread-safe. */
public final class Engine implements AutoCloseable {
    public Engine(EngineSettings settings, InstantSource clock) {}

    /** Does no I/O. The caller keeps ownership of the source table. */
    public TableExport export(
            ExportSpec spec, SourceTable source, TargetTable target, Destination.Traits traits, Supervisor supervisor) {
        throw new UnsupportedOperationException();
    }

    /** What an export would do now, or the exception that would stop it. Writes nothing. */
    public DryRun dryRun(ExportSpec spec, SourceTable source, TargetTable target) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void close() {}
}
