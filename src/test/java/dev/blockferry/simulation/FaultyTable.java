package dev.blockferry.simulation;

import dev.blockferry.destination.BlockDigest;
import dev.blockferry.destination.Correction;
import dev.blockferry.destination.Ddl;
import dev.blockferry.destination.DestinationError;
import dev.blockferry.destination.FileChanges;
import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.Load;
import dev.blockferry.destination.LoggedReorg;
import dev.blockferry.destination.Losses;
import dev.blockferry.destination.Membership;
import dev.blockferry.destination.Outcome;
import dev.blockferry.destination.Purpose;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.destination.StoredBlocks;
import dev.blockferry.destination.StoredRows;
import dev.blockferry.destination.TableDesign;
import dev.blockferry.destination.Target;
import dev.blockferry.destination.TargetTable;
import dev.blockferry.destination.Upkeep;
import dev.blockferry.destination.Writer;
import dev.blockferry.error.Fault;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.source.SourceFile;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Fails a real table's calls at chosen points, and reports each commit that was applied, whatever the caller hears. */
public final class FaultyTable implements TargetTable {
    private static final Fault LOST = new Fault(DestinationError.DESTINATION_UNREACHABLE, "injected");

    public enum Point {
        READ,
        BEFORE_CLAIM,
        AFTER_CLAIM,
        BEGIN,
        WRITE,
        FINISH,
        COMMIT_REJECTED,
        COMMIT_LOST,
        REPLY_LOST
    }

    private final TargetTable table;
    private final Predicate<Point> fails;
    private final Consumer<Ledger> applied;
    private final Consumer<Runnable> switching;
    private int openLoads;
    private int mostOpenLoads;

    /** @param switching runs each switch */
    public FaultyTable(
            TargetTable table, Predicate<Point> fails, Consumer<Ledger> applied, Consumer<Runnable> switching) {
        this.switching = switching;
        this.table = table;
        this.fails = fails;
        this.applied = applied;
    }

    public int openLoads() {
        return openLoads;
    }

    public int mostOpenLoads() {
        return mostOpenLoads;
    }

    private TargetTable at(Point point) {
        if (fails.test(point)) {
            throw LOST.exception();
        }
        return table;
    }

    @Override
    public Optional<Ledger> ledger() {
        return at(Point.READ).ledger();
    }

    @Override
    public Ddl rehearse(Layout layout, Purpose purpose) {
        return at(Point.READ).rehearse(layout, purpose);
    }

    @Override
    public Writer claim(Layout layout, Purpose purpose) {
        return faulty(at(Point.BEFORE_CLAIM).claim(layout, purpose));
    }

    @Override
    public void enrol(Layout layout) {
        table.enrol(layout);
    }

    @Override
    public void revoke() {
        table.revoke();
    }

    @Override
    public List<BlockDigest> digests(long fromBlock) {
        return at(Point.READ).digests(fromBlock);
    }

    @Override
    public List<SourceFile> files() {
        return table.files();
    }

    @Override
    public List<LoggedReorg> reorgs(long skip) {
        return at(Point.READ).reorgs(skip);
    }

    @Override
    public boolean canTake(TableDesign design) {
        return table.canTake(design);
    }

    @Override
    public TableDesign keptDesign(TableDesign wanted) {
        return table.keptDesign(wanted);
    }

    @Override
    public Upkeep upkeep(TableDesign design, Membership membership) {
        return table.upkeep(design, membership);
    }

    @Override
    public BlockRange lockablePart(BlockRange blocks) {
        return table.lockablePart(blocks);
    }

    @Override
    public Optional<BlockRange> partitionAt(long block) {
        return table.partitionAt(block);
    }

    @Override
    public boolean showsExpiredRows() {
        return table.showsExpiredRows();
    }

    @Override
    public StoredRows rows(Layout layout) {
        return at(Point.READ).rows(layout);
    }

    @Override
    public StoredBlocks blocks(ReorgPolicy policy) {
        return at(Point.READ).blocks(policy);
    }

    @Override
    public void reset(String request, Runnable permit) {
        at(Point.BEFORE_CLAIM).reset(request, permit);
        at(Point.REPLY_LOST);
    }

    @Override
    public void discard(Runnable permit) {
        at(Point.BEFORE_CLAIM).discard(permit);
        at(Point.REPLY_LOST);
    }

    @Override
    public List<String> rehearseSwitch(Target rebuilt, Layout layout) {
        return at(Point.READ).rehearseSwitch(rebuilt, layout);
    }

    @Override
    public void prepareSwitch(Target rebuilt, Layout layout) {
        at(Point.BEFORE_CLAIM).prepareSwitch(rebuilt, layout);
    }

    @Override
    public void replaceWith(Target rebuilt, Layout layout, Runnable permit) {
        at(Point.BEFORE_CLAIM);
        switching.accept(() -> table.replaceWith(rebuilt, layout, permit));
        at(Point.REPLY_LOST);
    }

    private Writer faulty(Writer writer) {
        if (fails.test(Point.AFTER_CLAIM)) {
            writer.close();
            throw LOST.exception();
        }
        return new Writer() {
            @Override
            public Optional<Ledger> ledger() {
                return writer.ledger();
            }

            @Override
            public Load begin(Correction correction) {
                at(Point.BEGIN);
                return new FaultyLoad(writer.begin(correction));
            }

            @Override
            public Optional<Load> tryBeginNext() {
                at(Point.BEGIN);
                return writer.tryBeginNext().map(FaultyLoad::new);
            }

            @Override
            public boolean isCurrent() {
                at(Point.READ);
                return writer.isCurrent();
            }

            @Override
            public void close() {
                writer.close();
            }
        };
    }

    private final class FaultyLoad implements Load {
        private final Load load;

        FaultyLoad(Load load) {
            this.load = load;
            mostOpenLoads = Math.max(mostOpenLoads, ++openLoads);
        }

        @Override
        public void expect(BlockRange blocks) {
            load.expect(blocks);
        }

        @Override
        public void write(VectorSchemaRoot batch) {
            at(Point.WRITE);
            load.write(batch);
        }

        @Override
        public Losses finish() {
            at(Point.FINISH);
            return load.finish();
        }

        @Override
        public Outcome commit(Ledger ledger, List<BlockDigest> digests, FileChanges files) {
            if (fails.test(Point.COMMIT_REJECTED)) {
                return new Outcome.Rejected(LOST);
            }
            if (fails.test(Point.COMMIT_LOST)) {
                return new Outcome.Unknown(LOST);
            }
            Outcome outcome = load.commit(ledger, digests, files);
            if (outcome instanceof Outcome.Committed) {
                applied.accept(ledger);
            }
            return fails.test(Point.REPLY_LOST) ? new Outcome.Unknown(LOST) : outcome;
        }

        @Override
        public void close() {
            openLoads--;
            load.close();
        }
    }
}
