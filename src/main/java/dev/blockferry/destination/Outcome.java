package dev.blockferry.destination;

import dev.blockferry.error.Fault;

/** How a commit ended. */
public sealed interface Outcome {
    /** For callers that treat both failures alike, by claiming again and reading what was recorded. */
    default long rowsRetiredOrThrow() {
        return switch (this) {
            case Committed(long rowsRetired) -> rowsRetired;
            case Rejected(Fault cause) -> throw cause.exception();
            case Unknown(Fault cause) -> throw cause.exception();
        };
    }

    /** @param rowsRetired rows that the correction deleted or flagged */
    record Committed(long rowsRetired) implements Outcome {}

    /** Certainly not applied. */
    record Rejected(Fault cause) implements Outcome {}

    /** Applied whole or not at all; only the next claim can tell. */
    record Unknown(Fault cause) implements Outcome {}
}
