package dev.blockferry.destination;

import java.time.Duration;
import java.util.List;

/**
 * One provider's warehouse, shared by all of its tables in a process. Thread-safe. It connects on demand, bounds its
 * connections and gives up idle ones. Failures are {@code BlockferryException}s with a {@link DestinationError}.
 */
public interface Destination extends AutoCloseable {
    Traits traits();

    /** Does no I/O. */
    TargetTable table(Target target);

    /** Tries the connection and the grants that an export needs, and leaves nothing behind. Does not throw. */
    List<Check> test();

    @Override
    void close();

    /**
     * @param billedWhileAwake whether statements cost money, so that idle tables send none and commits are aligned
     * @param commitInterval the default of {@code commit_interval_secs}
     * @param microbatchBytes the decoded size of a microbatch that loads best
     */
    record Traits(boolean billedWhileAwake, Duration commitInterval, long microbatchBytes) {}

    /** @param detail what was found and, if the check failed, what to do */
    record Check(String name, boolean passed, String detail) {}
}
