package dev.blockferry.simulation;

import java.util.function.LongConsumer;
import org.junit.jupiter.api.Test;

/** {@code -Dsimulation.histories=N} runs any number of histories, and {@code -Dsimulation.seed=S} sets the first. */
class SimulationTest {
    private static final long FIRST_SEED = Long.getLong("simulation.seed", 0);
    private static final int HISTORIES = Integer.getInteger("simulation.histories", 600);
    private static final int EVENTS = 150;

    @Test
    void everyCommitLeavesWhatTheModelExpectsInMemory() {
        forEachSeed(HISTORIES, seed -> new History(seed, new MemoryTable()).run(EVENTS));
    }

    @Test
    void everyCommitLeavesWhatTheModelExpectsOnPostgres() {
        forEachSeed(Math.ceilDiv(HISTORIES, 100), seed -> {
            try (PostgresWarehouse warehouse = new PostgresWarehouse()) {
                new History(seed, warehouse).run(EVENTS);
            }
        });
    }

    private static void forEachSeed(int count, LongConsumer history) {
        for (long seed = FIRST_SEED; seed < FIRST_SEED + count; seed++) {
            try {
                history.accept(seed);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError(
                        "Repeat with -Dsimulation.seed=%d -Dsimulation.histories=1".formatted(seed), e);
            }
        }
    }
}
