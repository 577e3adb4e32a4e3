package dev.blockferry.job;

/** An export, or one of the operations on an export's tables. */
public enum JobKind {
    EXPORT,
    VERIFY,
    REPAIR,
    RESET
}
