package dev.blockferry.engine;

import static java.util.Objects.requireNonNull;

import dev.blockferry.destination.Correction;
import dev.blockferry.destination.DestinationError;
import dev.blockferry.destination.FileChanges;
import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.Load;
import dev.blockferry.destination.LoggedReorg;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.destination.Writer;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.source.Chain;
import dev.blockferry.source.Checkpoint;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One claim on a table: what it has recorded, what it holds back and what it is loading. Each of the three continues
 * the one before, and only the first survives a failure.
 */
final class ClaimedTable implements AutoCloseable {
    /** How soon an idle table notices that its destination failed over to an older state, or lost the table. */
    private static final Duration IDLE_CHECK_INTERVAL = Duration.ofSeconds(30);

    private final Engine engine;
    private final ExportContext context;
    private final Layout layout;
    private final Writer writer;
    private final Pipeline pipeline = new Pipeline();
    private Optional<Ledger> recorded;
    private @Nullable HeldProgress held;
    /** What the oldest loading microbatch continues. */
    private @Nullable Ledger base;

    /** Set while the oldest microbatch must bring the record of files up to date, and not only add to it. */
    private Optional<FileRecord> outdatedFiles = Optional.empty();

    private Instant lastContact;

    /** Takes over the writer. */
    ClaimedTable(Engine engine, ExportContext context, Layout layout, Writer writer) {
        this.engine = engine;
        this.context = context;
        this.layout = layout;
        this.writer = writer;
        recorded = writer.ledger();
        lastContact = engine.clock().instant();
    }

    /** @param committed false if its progress is held */
    record Finished(Plan plan, Loaded loaded, boolean committed) {}

    Layout layout() {
        return layout;
    }

    Optional<Ledger> recorded() {
        return recorded;
    }

    Optional<HeldProgress> held() {
        return Optional.ofNullable(held);
    }

    int loading() {
        return pipeline.size();
    }

    /** The end of all that is uncommitted. If it is intact, so is everything that it continues. */
    Optional<Checkpoint> uncommittedTip() {
        return loading() > 0
                ? Optional.of(pipeline.newest().checkpoint())
                : held().map(progress -> progress.ledger().position());
    }

    void dropUncommitted() {
        held = null;
        pipeline.discard();
    }

    /** Begins the first microbatch, waiting for a connection and for memory. */
    void begin(Reconciler.Resume resume, Plan plan) {
        Ledger from = resume.ledger();
        base = from;
        outdatedFiles = resume.files();
        if (plan.blocks().isEmpty()) {
            pipeline.startWithoutRows(plan, writer.begin(plan.correction()));
            return;
        }
        BlockRange blocks = plan.blocks().get();
        Optional<Replay> replay = replays(from, blocks.first())
                ? Optional.of(new Replay(
                        context.target().rows(layout),
                        new BlockRange(blocks.first(), Math.min(blocks.last(), from.highestWritten())),
                        from.notes().addedColumns()))
                : Optional.empty();
        Transfer transfer = transfer(from, plan, blocks, replay);
        long bytes = plan.chain().estimatedBytes(blocks);
        Load load = writer.begin(plan.correction());
        try {
            pipeline.start(plan, load, transfer, engine.memory().take(bytes), engine.loaders());
        } catch (RuntimeException e) {
            load.close();
            throw e;
        }
    }

    /** Begins a microbatch behind those that are loading, if that takes no waiting. */
    boolean tryBeginNext(MicrobatchPlanner planner, Chain chain, long bytes) {
        Ledger from = requireNonNull(base);
        Plan newest = pipeline.newest();
        // What arrived since the target was reached waits its turn, which may be a commit interval away.
        if (newest.reachesTarget()) {
            return false;
        }
        // Rows must not be loaded beside a correction or a replay of the same blocks.
        if (!(newest.correction() instanceof Correction.None)
                || replays(from, newest.checkpoint().block() + 1)) {
            return false;
        }
        Plan plan = planner.after(chain, from.origin(), newest.checkpoint(), newest.horizon(), Correction.NONE, bytes);
        if (plan.blocks().isEmpty()) {
            return false;
        }
        BlockRange blocks = plan.blocks().get();
        Optional<MemoryBudget.Share> memory = engine.memory().tryTake(chain.estimatedBytes(blocks));
        if (memory.isEmpty()) {
            return false;
        }
        Optional<Load> load = Optional.empty();
        try {
            load = writer.tryBeginNext();
        } finally {
            if (load.isEmpty()) {
                memory.get().close();
            }
        }
        load.ifPresent(next -> pipeline.start(
                plan, next, transfer(from, plan, blocks, Optional.empty()), memory.get(), engine.loaders()));
        return load.isPresent();
    }

    private boolean replays(Ledger from, long block) {
        return layout.policy() == ReorgPolicy.APPEND && block <= from.highestWritten();
    }

    private Transfer transfer(Ledger from, Plan plan, BlockRange blocks, Optional<Replay> replay) {
        return new Transfer(
                engine.reader(plan.chain(), layout), blocks, from.origin().digestKey(), plan.horizon(), replay);
    }

    /**
     * Waits for the oldest microbatch and commits it, or holds its progress.
     *
     * @param mayHold false when something besides progress must be recorded
     */
    Finished finishOldest(boolean mayHold) {
        Loaded loaded = pipeline.awaitOldest();
        Pipeline.Microbatch microbatch = pipeline.oldest();
        Plan plan = microbatch.plan();
        Ledger ledger = Ledgers.advance(requireNonNull(base), plan, loaded, layout.policy());
        Instant now = engine.clock().instant();
        HeldProgress extended = held == null ? new HeldProgress(ledger, 1, now) : held.plus(ledger);
        boolean hold = mayHold
                && layout.policy() == ReorgPolicy.APPEND
                && loaded.digests().isEmpty()
                && extended.timeLeft(now, context.spec().pace().stateHeartbeat())
                        .isPositive();
        if (hold) {
            held = extended;
        }
        base = hold ? ledger : commit(microbatch, ledger, loaded);
        pipeline.closeOldest();
        return new Finished(plan, loaded, !hold);
    }

    Plan oldestPlan() {
        return pipeline.oldest().plan();
    }

    /** Returns the ledger as it was stored. */
    private Ledger commit(Pipeline.Microbatch microbatch, Ledger ledger, Loaded loaded) {
        Instant start = engine.clock().instant();
        long rowsRetired = context.commit(microbatch.load(), ledger, loaded.digests(), fileChanges(microbatch.plan()));
        outdatedFiles = Optional.empty();
        Ledger stored = ledger.afterRetiring(microbatch.plan().correction(), rowsRetired);
        recorded = Optional.of(stored);
        held = null;
        lastContact = engine.clock().instant();
        context.supervisor().committed(loaded, Duration.between(start, lastContact));
        if (microbatch.plan().correction() instanceof Correction.Reorg(long fork, long depth)) {
            context.supervisor().reorged(new LoggedReorg(fork, depth, rowsRetired, lastContact));
        }
        return stored;
    }

    private FileChanges fileChanges(Plan plan) {
        long position = plan.checkpoint().block();
        long before = recorded.map(ledger -> ledger.position().block()).orElse(-1L);
        return outdatedFiles
                .map(record -> record.changesTo(plan.chain(), position))
                .orElseGet(() -> FileChanges.adding(FileRecord.listed(plan.chain(), before, position)));
    }

    /** Removes the rows of the oldest blocks, and raises the floor past them. No microbatch may be loading. */
    void expire(BlockRange blocks) {
        long floor = blocks.last() + 1;
        Ledger raised = recorded.orElseThrow().withFloor(floor);
        context.commitWithoutRows(writer, new Correction.Expire(blocks), raised, List.of());
        recorded = Optional.of(raised);
        held = held == null ? null : held.withFloor(floor);
        lastContact = engine.clock().instant();
    }

    void checkWhileIdle() {
        Instant now = engine.clock().instant();
        if (context.traits().billedWhileAwake() || now.isBefore(lastContact.plus(IDLE_CHECK_INTERVAL))) {
            return;
        }
        lastContact = now;
        requireCurrent();
    }

    void requireCurrent() {
        if (!writer.isCurrent()) {
            throw new BlockferryException(
                    DestinationError.DESTINATION_FENCED,
                    "The destination's state is no longer this run's: another writer claimed the table, or the database failed over. The run claims it again.");
        }
    }

    @Override
    public void close() {
        try (writer) {
            dropUncommitted();
        }
    }
}
