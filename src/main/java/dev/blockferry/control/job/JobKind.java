package dev.blockferry.control.job;

/** An export, or one of the operations on an export's tables. */
public enum JobKind {
    EXPORT,
    VERIFY,
    REPAIR,
    RESET,
    /** Raises the floor to the first of its limits. */
    FLOOR,
    /** An operation of a later release, which can be listed and stopped. */
    UNKNOWN
}
