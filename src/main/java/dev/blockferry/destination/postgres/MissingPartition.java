package dev.blockferry.destination.postgres;

import dev.blockferry.error.Fault;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Remembers that a load failed for want of a partition, so that its rows are not sent again until there may be one. */
final class MissingPartition {
    /** The source may have replaced the row meanwhile, so the load is tried now and then all the same. */
    private static final Duration REMEMBERED_FOR = Duration.ofMinutes(10);

    private record Failure(String partitions, Fault fault, long nanos) {}

    private volatile @Nullable Failure last;

    /** Refuses while the partitions are as they were at a failure. Returns what to tell of the next. */
    Consumer<Fault> watch(String partitions) {
        Failure failure = last;
        if (failure != null
                && failure.partitions.equals(partitions)
                && System.nanoTime() - failure.nanos < REMEMBERED_FOR.toNanos()) {
            throw failure.fault.exception();
        }
        return fault -> last = new Failure(partitions, fault, System.nanoTime());
    }
}
