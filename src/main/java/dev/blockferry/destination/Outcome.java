package dev.blockferry.destination;

import dev.blockferry.error.Fault;

/** How a commit ended. */
public sealed interface Outcome {
    /** @param rowsRetired rows that the correction deleted or flagged */
    record Committed(long rowsRetired) implements Outcome {}

    /** Certainly not applied. */
    record Rejected(Fault cause) implements Outcome {}

    /** Applied whole or not at all; only the next claim can tell. */
    record Unknown(Fault cause) implements Outcome {}
}
