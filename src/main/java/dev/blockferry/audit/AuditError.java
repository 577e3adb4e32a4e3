package dev.blockferry.audit;

import dev.blockferry.error.ErrorCode;

public enum AuditError implements ErrorCode {
    /** The table to adopt is not equal to the source up to the stated block. */
    ADOPTED_TABLE_DIFFERS;

    @Override
    public boolean canPass() {
        return false;
    }
}
