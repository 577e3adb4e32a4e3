package dev.blockferry.control.job;

import static dev.blockferry.control.job.Export.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PeriodicTaskTest {
    private final AtomicInteger attempts = new AtomicInteger();
    private final Semaphore mayEnd = new Semaphore(0);

    @Test
    void hurryingDuringAnAttemptAddsOneMoreAndAfterClosingNone() {
        PeriodicTask task = PeriodicTask.every(Duration.ofDays(1), "task", () -> {
            attempts.incrementAndGet();
            mayEnd.acquireUninterruptibly();
        });
        try (task) {
            patiently().until(() -> attempts.get() == 1);
            task.hurry();
            task.hurry();
            mayEnd.release(10);
            patiently().until(() -> attempts.get() == 2);
        }
        task.hurry();

        assertThat(attempts).hasValue(2);
    }
}
