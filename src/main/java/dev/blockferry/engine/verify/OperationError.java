package dev.blockferry.engine.verify;

import dev.blockferry.error.ErrorCode;

public enum OperationError implements ErrorCode {
    /** The table to adopt is not equal to the source up to the stated block. */
    ADOPTED_TABLE_DIFFERS,
    /** The table has rows below the floor that was asked for, or has not reached it. */
    FLOOR_REFUSED,
    /** The rebuilt table would lack blocks that the old one has rows of. */
    REBUILD_WOULD_SHRINK,
    /** The repair fixed what it could, but part of its range could not be compared with the source. */
    REPAIR_INCOMPLETE,
    /** Rows that a repair wrote did not arrive as they were written. */
    REPAIR_INEFFECTIVE;

    @Override
    public boolean isRetryable() {
        return false;
    }
}
