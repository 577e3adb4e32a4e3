package dev.blockferry.engine;

/** One table's export. One thread steps it; any thread may read its status. */
public final class TableExport implements AutoCloseable {
    /** Commits at most one microbatch. Reports faults in the result instead of throwing. */
    public Step step() {
        throw new UnsupportedOperationException();
    }

    public ExportStatus status() {
        throw new UnsupportedOperationException();
    }

    /**
     * Drops the claim and all that is uncommitted, so that something else can write the table. A later step claims it
     * again and continues from what the destination then says.
     */
    public void release() {}

    @Override
    public void close() {}
}
