package dev.blockferry.simulation;

import java.nio.file.Path;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code -Dsimulation.histories=N} and {@code -Dsimulation.postgres=N} run any number of histories in memory and on
 * PostgreSQL, and {@code -Dsimulation.seed=S} sets the first. Those with real files are a twentieth as many.
 */
class SimulationTest {
    private static final long FIRST_SEED = Long.getLong("simulation.seed", 0);
    private static final int HISTORIES = Integer.getInteger("simulation.histories", 600);
    private static final int ON_POSTGRES = Integer.getInteger("simulation.postgres", Math.min(HISTORIES, 6));
    private static final int WITH_FILES = Math.ceilDiv(HISTORIES, 20);
    private static final int EVENTS = 150;
    private static final int OPERATIONS = 60;

    @Test
    void everyCommitLeavesWhatTheModelExpectsInMemory() {
        forEachSeed(HISTORIES, seed -> new History(seed, new MemoryWarehouse()).run(EVENTS));
    }

    @Test
    void aFencedRunDoesNotWaitForBlocksThatItsSuccessorHasPassed() {
        new History(33_163, new MemoryWarehouse()).run(EVENTS);
    }

    @Test
    void everyCommitLeavesWhatTheModelExpectsOnPostgres() {
        forEachSeed(ON_POSTGRES, seed -> {
            try (PostgresWarehouse warehouse = PostgresWarehouse.ofSeed(seed)) {
                new History(seed, warehouse).run(EVENTS);
            }
        });
    }

    @Test
    void rowsUpToTheCompleteBlockAreOfOneForkInMemory() {
        forEachSeed(Math.ceilDiv(HISTORIES, 10), seed -> {
            MemoryWarehouse warehouse = new MemoryWarehouse();
            new ForksHistory(seed, warehouse, new MemoryReader(warehouse)).run(EVENTS);
        });
    }

    @Test
    void noOperationCostsRowsInMemory() {
        forEachSeed(HISTORIES, seed -> new OperationsHistory(seed, new MemoryWarehouse()).run(OPERATIONS));
    }

    @Test
    void aRepairFromTheFirstBlockSettlesATableThatIsEqualButOutOfStep() {
        new OperationsHistory(20_539, new MemoryWarehouse()).run(OPERATIONS);
    }

    @Test
    void noOperationCostsRowsOnPostgres() {
        forEachSeed(ON_POSTGRES, seed -> {
            try (PostgresWarehouse warehouse = PostgresWarehouse.ofSeed(seed)) {
                new OperationsHistory(seed, warehouse).run(OPERATIONS);
            }
        });
    }

    @Test
    void retentionLogsEveryRemovalAndKeepsItsWindowInMemory() {
        forEachSeed(Math.ceilDiv(HISTORIES, 2), seed -> new RetentionHistory(seed, new MemoryWarehouse()).run(EVENTS));
    }

    @Test
    void aRepairLowersNoFloorOverRowsThatWereRemovedBehindIt() {
        new RetentionHistory(52, new MemoryWarehouse()).run(EVENTS);
        new RetentionHistory(932, new MemoryWarehouse()).run(EVENTS);
    }

    @Test
    void retentionLogsEveryRemovalAndKeepsItsWindowOnPostgres() {
        forEachSeed(ON_POSTGRES / 2, seed -> {
            try (PostgresWarehouse warehouse = PostgresWarehouse.ofSeed(seed)) {
                new RetentionHistory(seed, warehouse).run(EVENTS);
            }
        });
    }

    @Test
    void filesThatAreMergedPrunedOrLateCostAndDoubleNoRowInMemory(@TempDir Path temp) {
        forEachSeed(WITH_FILES, seed -> FilesHistory.run(seed, new MemoryWarehouse(), temp));
    }

    @Test
    void filesThatAreMergedPrunedOrLateCostAndDoubleNoRowOnPostgres(@TempDir Path temp) {
        forEachSeed(ON_POSTGRES / 2, seed -> FilesHistory.run(seed, PostgresWarehouse.ofSeed(seed), temp));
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
