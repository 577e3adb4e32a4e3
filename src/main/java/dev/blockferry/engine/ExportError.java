package dev.blockferry.engine;

import dev.blockferry.error.ErrorCode;

public enum ExportError implements ErrorCode {
    ADBC_BLOCK_BOUNDS_MULTI_NETWORK(false),
    COLUMN_NOT_FOUND(false),
    DATASET_VERSION_CHANGED(false),
    /** The job waits for safe or finalized blocks, and its source does not say which those are. */
    FINALITY_UNKNOWN(false),
    REORG_POLICY_MISMATCH(false),
    REORG_TOO_DEEP(false),
    /** A repair began on a table that its export had refused, and has not checked all that was in doubt. */
    REPAIR_UNFINISHED(false),
    /** The table spans several networks, or its rows do not say how old they are. */
    RETENTION_NOT_SUPPORTED(false),
    SOURCE_HISTORY_EXTENDED(false),
    TOO_MANY_PARTITIONS(false),
    /** The worker could not confirm its lease, so it writes nothing. */
    LEASE_UNCONFIRMED(true),
    /** A step neither ends nor fails. It is shown while the export waits, and never thrown. */
    TABLE_STALLED(true),
    /** The worker ran out of heap, or of memory for batches. Its other tables may have been the cause. */
    OUT_OF_MEMORY(true),

    /** A fault that nothing anticipated. Retrying is safe, since every attempt starts from the destination's state. */
    INTERNAL_ERROR(true);

    private final boolean isRetryable;

    ExportError(boolean isRetryable) {
        this.isRetryable = isRetryable;
    }

    @Override
    public boolean isRetryable() {
        return isRetryable;
    }
}
