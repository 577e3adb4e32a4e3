package dev.blockferry.engine;

import dev.blockferry.destination.Ddl;
import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.TargetTable;
import dev.blockferry.source.Chain;
import dev.blockferry.source.SourceTable;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** What the exports of one process share: settings, clock, memory and loader threads. Thread-safe. */
public final class Engine implements AutoCloseable {
    private final EngineSettings settings;
    private final InstantSource clock;
    private final RandomGenerator random;
    private final ExecutorService loaders;
    private final MemoryBudget memory;
    private final BufferAllocator allocator = new RootAllocator();
    private final AtomicLong loadedBytes = new AtomicLong();

    public Engine(EngineSettings settings, InstantSource clock) {
        this(
                settings,
                clock,
                new SecureRandom(),
                Executors.newCachedThreadPool(
                        Thread.ofPlatform().name("loader-", 1).daemon().factory()));
    }

    /** With a seeded generator and a direct executor, a run repeats exactly. */
    public Engine(EngineSettings settings, InstantSource clock, RandomGenerator random, ExecutorService loaders) {
        this.settings = settings;
        this.clock = clock;
        this.random = random;
        this.loaders = loaders;
        memory = new MemoryBudget(settings.memoryBytes());
    }

    /** Does no I/O. The caller keeps ownership of the source table. */
    public TableExport export(ExportContext context) {
        return new TableExport(this, context);
    }

    /** What an export would do now, or the exception that would stop it. Writes nothing. */
    public DryRun dryRun(ExportSpec spec, SourceTable source, TargetTable target) {
        Optional<Ledger> ledger = target.ledger();
        ledger.ifPresent(recorded -> LedgerCompatibility.checkVersion(spec, recorded));
        if (!(source.snapshot() instanceof Chain chain)) {
            return DryRun.withoutSource(ledger);
        }
        Layout layout = LedgerCompatibility.layout(spec, chain, ledger);
        ledger.ifPresent(recorded -> LedgerCompatibility.checkExport(spec, layout, recorded));
        return dryRun(spec, chain, ledger, target.rehearse(layout));
    }

    /** The dry run of a table that has, or will first be given, this ledger. */
    public DryRun dryRun(ExportSpec spec, Chain chain, Optional<Ledger> ledger, Ddl ddl) {
        Window window = window(spec, chain, LedgerCompatibility.layout(spec, chain, ledger));
        ExportSpec narrowed = ledger.isPresent() ? spec : window.estimatedSpec();
        PartitionCuts.requireFew(narrowed, chain, ledger);
        return DryRun.of(new MicrobatchPlanner(narrowed, settings), chain, ledger, ddl)
                .withNotes(ledger.map(recorded -> RetentionNotes.of(window, recorded))
                        .orElseGet(() -> RetentionNotes.ofFresh(spec, narrowed, chain)));
    }

    public Window window(ExportSpec spec, Chain chain, Layout layout) {
        return new Window(spec, reader(chain, layout), clock.instant());
    }

    public SourceReader reader(Chain chain, Layout layout) {
        return new SourceReader(chain, layout, allocator, memory, loaders, null);
    }

    /** For work that sends the destination nothing. */
    public Retries retries() {
        return new Retries(random, Retries.LONGEST, false);
    }

    public Retries retries(ExportContext context) {
        Duration interval = context.spec().pace().commitInterval();
        return context.traits().billedWhileAwake()
                ? new Retries(random, Collections.max(List.of(interval, Retries.LONGEST_WHERE_BILLED)), true)
                : retries();
    }

    public long newDigestKey() {
        return random.nextLong();
    }

    Executor loaders() {
        return loaders;
    }

    /** Off-heap bytes that batches hold now. */
    public long allocatedBytes() {
        return allocator.getAllocatedMemory();
    }

    /** Returns what all exports have loaded so far. */
    long addLoadedBytes(long bytes) {
        return loadedBytes.addAndGet(bytes);
    }

    EngineSettings settings() {
        return settings;
    }

    InstantSource clock() {
        return clock;
    }

    MemoryBudget memory() {
        return memory;
    }

    /** Does not wait for loaders, and so leaves the allocator open: one may be stuck on a dead connection. */
    @Override
    public void close() {
        loaders.shutdownNow();
    }
}
