package dev.blockferry.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    private static final long HUGE = 1L << 40;

    @Test
    void backfillsQueueWhileSmallReadsPass() throws InterruptedException {
        MemoryBudget budget = new MemoryBudget(100 << 20);
        MemoryBudget.Share first = budget.take(HUGE);
        assertThat(budget.tryTake(HUGE)).isEmpty();

        Thread second = Thread.ofPlatform().start(() -> budget.take(HUGE).close());
        await().until(() -> second.getState() == Thread.State.WAITING);
        assertThat(budget.tryTake(5 << 20))
                .as("an extra stream does not overtake")
                .isEmpty();
        budget.take(1 << 20).close();

        first.close();
        second.join();
        assertThat(budget.tryTake(HUGE)).isPresent();
    }

    @Test
    void aReadLargerThanTheWholeBudgetStillRunsAlone() {
        MemoryBudget budget = new MemoryBudget(8 << 20);
        assertThat(budget.tryTake(HUGE)).isPresent();
        assertThat(budget.tryTake(HUGE)).isEmpty();
    }
}
