package dev.blockferry.source;

import dev.blockferry.error.Fault;
import java.util.Optional;

/** One consistent listing of a table. */
public sealed interface Snapshot permits Snapshot.Empty, Chain {
    Snapshot EMPTY = new Empty(Optional.empty());

    /** What hides later data that the source already has, such as a missing file. Shown while the export waits. */
    Optional<Fault> obstacle();

    /** The table covers no block yet, so not even its schema is known. */
    record Empty(Optional<Fault> obstacle) implements Snapshot {}
}
