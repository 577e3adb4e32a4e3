package dev.blockferry.source;

/** One consistent listing of a table. */
public sealed interface Snapshot permits Snapshot.Empty, Chain {
    Snapshot EMPTY = new Empty();

    /** The table covers no block yet, so not even its schema is known. */
    record Empty() implements Snapshot {}
}
