package dev.blockferry.engine;

import dev.blockferry.destination.Load;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The microbatches of one table that are loading, in the order in which they must commit. */
final class Pipeline {
    private final Deque<Microbatch> open = new ArrayDeque<>();

    record Microbatch(Plan plan, Load load, @Nullable Transfer transfer, CompletableFuture<Loaded> result) {}

    int size() {
        return open.size();
    }

    Plan newest() {
        return open.getLast().plan;
    }

    Microbatch oldest() {
        return open.getFirst();
    }

    /** Takes over the load and the share of memory. */
    void start(Plan plan, Load load, Transfer transfer, MemoryBudget.Share memory, Executor executor) {
        plan.blocks().ifPresent(load::expect);
        CompletableFuture<Loaded> result = CompletableFuture.supplyAsync(
                () -> {
                    try (memory) {
                        return transfer.intoWithMemoryReserved(load);
                    }
                },
                executor);
        open.add(new Microbatch(plan, load, transfer, result));
    }

    void startWithoutRows(Plan plan, Load load) {
        open.add(new Microbatch(plan, load, null, CompletableFuture.completedFuture(Loaded.NOTHING)));
        load.finish();
    }

    Loaded awaitOldest() {
        return Futures.await(oldest().result);
    }

    void closeOldest() {
        open.removeFirst().load.close();
    }

    /** Waits for the loaders to let go unless the thread is interrupted; each load is closed when its loader has. */
    void discard() {
        for (Microbatch microbatch : open) {
            if (microbatch.transfer != null) {
                microbatch.transfer.cancel();
            }
        }
        CompletableFuture<?> closed = CompletableFuture.allOf(
                open.stream().map(Pipeline::closeWhenIdle).toArray(CompletableFuture<?>[]::new));
        open.clear();
        try {
            closed.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException e) {
            throw new IllegalStateException("closing a load must not throw", e.getCause());
        }
    }

    private static CompletableFuture<?> closeWhenIdle(Microbatch microbatch) {
        return microbatch.result.exceptionally(_ -> Loaded.NOTHING).thenRun(microbatch.load::close);
    }
}
