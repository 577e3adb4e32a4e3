package dev.blockferry.control.job;

import dev.blockferry.error.Refusal;

public enum JobError implements Refusal {
    INVALID_JOB_ID(400),
    INVALID_EXPORT_NAME(400),
    LIMIT_INVALID(400),
    LIMIT_TOO_LARGE(400),
    ADBC_START_AFTER_END_BLOCK(400),
    /** A start block relative to the head of a source that has no blocks yet. */
    START_BLOCK_UNRESOLVED(400),
    /** An end block relative to the head of a table that has no blocks yet. */
    END_BLOCK_UNRESOLVED(400),
    JOB_NOT_FOUND(404),
    EXPORT_NOT_FOUND(404),
    EVENT_NOT_FOUND(404),
    OPERATION_NOT_FOUND(404),
    WORKER_NOT_FOUND(404),
    PROBLEM_NOT_FOUND(404),
    /** Only what once happened can be dismissed. */
    PROBLEM_ONGOING(409),
    ACTIVE_JOB_CONFLICT(409),
    ADBC_TABLE_IN_USE(409),
    /** A job that is active, has an active operation, or is the newest of a named export, cannot be deleted. */
    JOB_CONFLICT(409),
    /** The stored job is of a later release, or damaged. */
    JOB_UNREADABLE(409),
    /** The provider no longer leads to the tables that the job wrote. */
    PROVIDER_CHANGED(409),
    /** The request was only to create an export. */
    EXPORT_EXISTS(412);

    private final int status;

    JobError(int status) {
        this.status = status;
    }

    @Override
    public int status() {
        return status;
    }
}
