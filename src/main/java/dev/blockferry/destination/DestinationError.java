package dev.blockferry.destination;

import dev.blockferry.error.ErrorCode;

public enum DestinationError implements ErrorCode {
    /** No connection, a lost one, or a refused sign-in. */
    DESTINATION_UNREACHABLE(true),
    /** Reachable but not taking writes: a lock, a read-only server, a full disk, a missing grant. */
    DESTINATION_BLOCKED(true),
    /** The claim's token or sequence number is no longer the recorded one. */
    DESTINATION_FENCED(true),
    /** A foreign key of the user's refuses a row until the row that it refers to has been written. */
    PARENT_ROW_MISSING(true),
    /** A foreign key of the user's stands against deleting rows, or would pass the deletion on to another export. */
    FOREIGN_KEY_CONFLICT(false),
    DESTINATION_STATE_MISMATCH(false),
    /** The state was made by another program, or by a later release. */
    DESTINATION_STATE_FOREIGN(false),
    DESTINATION_TABLE_OWNED(false),
    /** The table's columns do not fit the source's. */
    SCHEMA_MISMATCH(false),
    /** A name that the destination would cut or merge with another. */
    NAME_NOT_SUPPORTED(false),
    /** A value that the destination cannot store, or that a constraint of the user's refuses. */
    VALUE_DOES_NOT_FIT(false),
    /** An index that was asked for cannot be built on these columns or values. */
    INDEX_REFUSED(false),
    /** The destination does not understand a statement, so sending it again cannot help. */
    STATEMENT_NOT_SUPPORTED(false),
    /** Something that depends on the table cannot follow it to a rebuilt one. */
    SWITCH_REFUSED(false);

    private final boolean isRetryable;

    DestinationError(boolean isRetryable) {
        this.isRetryable = isRetryable;
    }

    @Override
    public boolean isRetryable() {
        return isRetryable;
    }
}
