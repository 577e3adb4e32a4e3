package dev.blockferry.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.destination.LoggedReorg;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.engine.ExportError;
import dev.blockferry.engine.Step;
import dev.blockferry.engine.TableExport;
import dev.blockferry.engine.verify.Operation;
import dev.blockferry.engine.verify.Scope;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * One random life of a table: its chain grows, forks and is compacted while its export fails, crashes and races a
 * zombie, and a verify runs beside it. The model checks every commit, and at the end the table must have caught up.
 */
final class History {
    private final Random random;
    private final Rig rig;
    private final MemorySource source;
    private final RandomChain chain;
    /** Pruning and failovers exclude each other: together they lose blocks for good. */
    private final boolean prunes;

    private Model model;
    private TableExport export;
    private TableExport zombie;
    private Operation verify;
    private Runnable failover = () -> {};

    private boolean busy;

    History(long seed, Warehouse warehouse) {
        random = new Random(new SplittableRandom(seed).nextLong());
        rig = new Rig(warehouse);
        source = rig.source;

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
        chain = new RandomChain(random, source, rig.maxReorgDepth, true);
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
            chain.change();
        } else if (roll < 33) {
            pruneOrFailOver();
        } else if (roll < 37) {
            zombie.close();
            zombie = export;
            export = rig.start();
        } else if (roll < 42) {
            step(rig.step(zombie::step));
        } else if (roll < 54) {
            stepVerify();
        } else {
            for (int count = pick(1, 1, 6); count > 0; count--) {
                step(rig.step(export::step));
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
                chain.change();
                step(rig.step(export::step));
            }
        });
        Step step = rig.step(verify::step);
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
        return rig.verify(Scope.WHOLE);
    }

    private void changeSourceMidway() {
        if (busy && random.nextInt(40) == 0) {
            chain.change();
        }
    }

    private void pruneOrFailOver() {
        if (prunes) {
            source.prune(Math.min(source.head(), MemorySource.commonLength(model.chain(), source.history()) - 1));
        } else if (rig.warehouse instanceof MemoryWarehouse table) {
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
        long head = Math.max(chain.highestHead(), 25) + 1 + rig.confirmations;
        source.extend(head, _ -> List.of(7L));
        rig.pass(Duration.ofMinutes(3), export);
        assertThat(rig.position()).isEqualTo(head - rig.confirmations);
        assertThat(model.chain()).isEqualTo(source.history().subList(0, (int) rig.position() + 1));
        assertThat(rig.warehouse.table().reorgs(0))
                .hasSize((int) rig.ledger().totals().reorgs());
        assertThat(rig.warehouse.table().reorgs(0).stream()
                        .mapToLong(LoggedReorg::rowsRetired)
                        .sum())
                .isEqualTo(rig.ledger().totals().retiredRows());
        assertThat(rig.ledger().checkpoints()).hasSizeLessThan(16);

        Operation last = newVerify();
        assertThat(rig.settle(last::step)).isInstanceOf(Step.Completed.class);
        assertThat(last.report().orElseThrow().differences()).isEmpty();
        export.close();
        assertThat(rig.table.openLoads()).isZero();
        assertThat(rig.engine().allocatedBytes()).isZero();
    }

    @SafeVarargs
    @SuppressWarnings("varargs")
    private <T> T pick(T... choices) {
        return RandomChain.pick(random, choices);
    }
}
