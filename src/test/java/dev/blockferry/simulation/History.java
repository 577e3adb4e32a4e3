package dev.blockferry.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.audit.Operation;
import dev.blockferry.audit.Scope;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.engine.ExportError;
import dev.blockferry.engine.Step;
import dev.blockferry.engine.TableExport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * One random life of a table: its chain grows, forks and is compacted while its export fails, crashes and races a
 * zombie, and a verify runs beside it. The model checks every commit, and at the end the table must have caught up.
 */
final class History {
    private final Random random;
    private final Rig rig;
    private final MemorySource source;
    private final List<List<Block>> abandonedForks = new ArrayList<>();
    private final double density;
    /** Pruning and failovers exclude each other: together they lose blocks for good. */
    private final boolean prunes;

    private Model model;
    private TableExport export;
    private TableExport zombie;
    private Operation verify;
    private Runnable failover = () -> {};
    private long highestHead;
    private boolean busy;

    History(long seed, Warehouse warehouse) {
        random = new Random(new SplittableRandom(seed).nextLong());
        rig = new Rig(warehouse);
        source = rig.source;
        density = pick(0.05, 0.5, 1.0);
        prunes = random.nextBoolean();
        rig.policy = List.of(ReorgPolicy.values()).get(Math.floorMod(seed, 3));
        rig.startBlock = pick(OptionalLong.empty(), OptionalLong.of(random.nextInt(25)));
        rig.confirmations = pick(0, 0, 3);
        rig.maxReorgDepth = pick(12, 10_000);
        rig.heartbeat = Duration.ofSeconds(pick(0, 5, 60));
        rig.commitInterval = Duration.ofSeconds(pick(0, 0, 4));
        rig.billedWhileAwake = random.nextInt(4) == 0;
        rig.streams = pick(1, 2, 4);
        rig.maxInterval = pick(1, 4, 100);
        rig.sparseRows = pick(0, 3);
        rig.microbatchRows = pick(3, 50);
        model = Model.empty(rig.policy, rig.startBlock.orElse(0));
    }

    void run(int events) {
        double faultRate = pick(0.0, 0.02, 0.1);
        rig.faults = _ -> {
            changeSourceMidway();
            return random.nextDouble() < faultRate;
        };
        source.beforeEachBatch(this::changeSourceMidway);
        rig.onCommit = ledger -> model = model.after(
                source.issuerOf(ledger.position()), ledger.position().block(), rig.warehouse.stored());
        export = rig.start();
        zombie = rig.start();
        verify = newVerify();
        for (int event = 0; event < events; event++) {
            busy = true;
            next();
        }
        busy = false;
        rig.faults = _ -> false;
        zombie.close();
        catchUp();
    }

    private void next() {
        int roll = random.nextInt(100);
        if (roll < 30) {
            changeSource();
        } else if (roll < 33) {
            pruneOrFailOver();
        } else if (roll < 37) {
            zombie.close();
            zombie = export;
            export = rig.start();
        } else if (roll < 42) {
            step(zombie.step());
        } else if (roll < 54) {
            stepVerify();
        } else {
            for (int count = pick(1, 1, 6); count > 0; count--) {
                step(export.step());
            }
        }
        rig.now = rig.now.plusMillis(random.nextInt(1500));
    }

    private void step(Step step) {
        assertThat(step).isNotInstanceOf(Step.Failed.class);
        if (step instanceof Step.Retry retry) {
            assertThat(retry.cause().code()).isNotEqualTo(ExportError.INTERNAL_ERROR);
        }
    }

    private void stepVerify() {
        // The export commits in the middle of the comparison, which is when false alarms would arise.
        source.beforeEachBatch(() -> {
            source.beforeEachBatch(this::changeSourceMidway);
            if (random.nextInt(3) == 0) {
                changeSource();
                step(export.step());
            }
        });
        Step step = verify.step();
        source.beforeEachBatch(this::changeSourceMidway);
        step(step);
        verify.report()
                .ifPresent(report ->
                        assertThat(report.differences()).as("false alarms").isEmpty());
        if (step instanceof Step.Completed) {
            verify = newVerify();
        }
    }

    private Operation newVerify() {
        return Operation.verify(rig.engine(), rig.assignment(), Scope.WHOLE, Optional.empty());
    }

    private void changeSourceMidway() {
        if (busy && random.nextInt(40) == 0) {
            changeSource();
        }
    }

    private void changeSource() {
        int roll = random.nextInt(100);
        long tip = source.history().size() - 1L;
        if (roll < 45 || source.segmentCount() == 0) {
            source.extend(tip + pick(1, 1, 2, 9, 20), this::rows);
        } else if (roll < 65) {
            reorg(tip);
        } else if (roll < 73 && !abandonedForks.isEmpty()) {
            List<Block> earlier = abandonedForks.remove(random.nextInt(abandonedForks.size()));
            int common = MemorySource.commonLength(source.history(), earlier);
            if (common >= lowestFork() && common < earlier.size()) {
                abandonedForks.add(source.history());
                source.switchTo(earlier);
            }
        } else if (roll < 87) {
            int from = random.nextInt(source.segmentCount());
            source.compact(from, random.nextInt(from, source.segmentCount()));
        } else if (roll < 94) {
            source.collect();
        } else {
            source.loseLastSegment();
        }
        highestHead = Math.max(highestHead, source.history().size() - 1);
    }

    private void reorg(long tip) {
        long fork = Math.max(lowestFork(), tip - random.nextInt(pick(3, 12, 60)));
        if (fork > tip) {
            return;
        }
        List<Block> old = source.history();
        abandonedForks.add(old);
        // Replaced blocks often keep some or all of a table's rows.
        source.reorg(
                fork,
                Math.max(fork, tip + random.nextInt(-4, 5)),
                block -> block <= tip && random.nextInt(3) == 0
                        ? old.get((int) block).values()
                        : rows(block));
    }

    private long lowestFork() {
        return Math.max(source.first(), highestHead - rig.maxReorgDepth + 1);
    }

    /** Few distinct values, so that identical rows occur within a block and across forks. */
    private List<Long> rows(long block) {
        int count = block > 3 && random.nextDouble() < density ? random.nextInt(1, 5) : 0;
        return Stream.generate(() -> random.nextLong(3)).limit(count).toList();
    }

    private void pruneOrFailOver() {
        if (prunes) {
            source.prune(Math.min(source.head(), MemorySource.commonLength(model.chain(), source.history()) - 1));
        } else if (rig.warehouse instanceof MemoryTable table) {
            if (random.nextBoolean()) {
                failover.run();
            }
            Runnable restore = table.standby();
            Model then = model;
            failover = () -> {
                restore.run();
                model = then;
            };
        }
    }

    private void catchUp() {
        // Past every earlier head, since an export rightly waits for a source that is shorter than it.
        long head = Math.max(highestHead, 25) + 1 + rig.confirmations;
        source.extend(head, _ -> List.of(7L));
        rig.pass(Duration.ofMinutes(3), export);
        assertThat(rig.position()).isEqualTo(head - rig.confirmations);
        assertThat(model.chain()).isEqualTo(source.history().subList(0, (int) rig.position() + 1));
        assertThat(rig.warehouse.table().reorgs(0))
                .hasSize((int) rig.ledger().totals().reorgs());
        assertThat(rig.ledger().checkpoints()).hasSizeLessThan(16);

        Operation last = newVerify();
        assertThat(rig.settle(last::step)).isInstanceOf(Step.Completed.class);
        assertThat(last.report().orElseThrow().differences()).isEmpty();
        export.close();
        assertThat(rig.table.openLoads()).isZero();
        assertThat(rig.engine().allocatedBytes()).isZero();
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
