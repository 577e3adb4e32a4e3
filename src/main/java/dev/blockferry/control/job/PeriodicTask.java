package dev.blockferry.control.job;

import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;

/** Repeats a task against the control database on its own thread. An outage is logged once, and so is its end. */
public final class PeriodicTask implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PeriodicTask.class);

    private static final Duration OUTAGE_PAUSE = Duration.ofMillis(500);

    private final String name;
    private final Runnable task;
    private final ScheduledExecutorService executor;
    private final AtomicBoolean hurried = new AtomicBoolean();
    private boolean failing;
    private long notBefore = System.nanoTime();

    private PeriodicTask(String name, Runnable task) {
        this.name = name;
        this.task = task;
        this.executor = new ScheduledThreadPoolExecutor(
                1, Thread.ofPlatform().daemon().name(name).factory(), new ThreadPoolExecutor.DiscardPolicy());
    }

    public static PeriodicTask every(Duration pause, String name, Runnable task) {
        PeriodicTask chore = new PeriodicTask(name, task);
        var _ = chore.executor.scheduleWithFixedDelay(chore::attempt, 0, pause.toMillis(), TimeUnit.MILLISECONDS);
        return chore;
    }

    /** Adds one attempt that does not wait for the pause to end. Any thread may ask. */
    public void hurry() {
        if (hurried.compareAndSet(false, true)) {
            executor.execute(() -> {
                hurried.set(false);
                if (!executor.isShutdown()) {
                    attempt();
                }
            });
        }
    }

    /** Lets an attempt that is under way finish, unless it hangs. */
    @Override
    public void close() {
        executor.shutdown();
        try {
            if (!executor.awaitTermination(2, TimeUnit.SECONDS)) {
                executor.shutdownNow();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void attempt() {
        if (System.nanoTime() - notBefore < 0) {
            return;
        }
        try {
            task.run();
            if (failing) {
                LOG.info("The {} works again", name);
            }
            failing = false;
        } catch (RuntimeException | Error e) { // Anything that escaped would silently cancel the schedule.
            if (!failing) {
                LOG.warn(
                        "The {} failed and will keep trying: {}",
                        name,
                        NestedExceptionUtils.getMostSpecificCause(e).toString());
                LOG.debug("Cause", e);
            } else {
                notBefore = System.nanoTime() + OUTAGE_PAUSE.toNanos();
            }
            failing = true;
        }
    }
}
