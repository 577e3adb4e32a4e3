package dev.blockferry.simulation;

import static org.assertj.core.api.Assertions.assertThat;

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
import dev.blockferry.destination.Outcome;
import dev.blockferry.destination.Purpose;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.destination.StoredBlocks;
import dev.blockferry.destination.StoredRows;
import dev.blockferry.destination.Target;
import dev.blockferry.destination.TargetTable;
import dev.blockferry.destination.Writer;
import dev.blockferry.destination.protocol.Agreement;
import dev.blockferry.destination.protocol.Change;
import dev.blockferry.destination.protocol.CommitOrder;
import dev.blockferry.destination.protocol.Effects;
import dev.blockferry.error.Fault;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.Multiset;
import dev.blockferry.simulation.Warehouse.Stored;
import dev.blockferry.source.SourceFile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;

/** The destination contract in memory, so that thousands of commits take a second. */
public final class MemoryTable implements TargetTable {
    private static final BlockRange EVERYTHING = new BlockRange(0, Long.MAX_VALUE);

    final Target target;
    List<Stored> rows = new ArrayList<>();
    TreeMap<Long, BlockDigest> digests = new TreeMap<>();

    private final MemoryWarehouse warehouse;
    Map<Long, SourceFile> files = new TreeMap<>();
    private List<LoggedReorg> reorgs = new ArrayList<>();
    final List<Change> changes = new ArrayList<>();
    /** The rows of expired partitions, which stay visible until the next claim or commit. */
    List<Stored> condemned = List.of();

    private Optional<Ledger> ledger = Optional.empty();
    private final Set<String> resets = new HashSet<>();
    private boolean hasRows;
    private long token;
    private long sequence;

    MemoryTable(MemoryWarehouse warehouse, Target target) {
        this.warehouse = warehouse;
        this.target = target;
    }

    MemoryTable copy() {
        MemoryTable copy = new MemoryTable(warehouse, target);
        copy.become(this);
        return copy;
    }

    void become(MemoryTable other) {
        rows = new ArrayList<>(other.rows);
        condemned = other.condemned;
        takeStateOf(other);
    }

    void takeStateOf(MemoryTable other) {
        digests = new TreeMap<>(other.digests);
        files = new TreeMap<>(other.files);
        reorgs = new ArrayList<>(other.reorgs);
        ledger = other.ledger;
        hasRows = other.hasRows;
        token = other.token;
        sequence = other.sequence;
    }

    void insert(Row row) {
        rows.add(new Stored(row, false, String.valueOf(warehouse.newIdentity())));
    }

    @Override
    public Optional<Ledger> ledger() {
        return ledger;
    }

    @Override
    public Ddl rehearse(Layout layout, Purpose purpose) {
        Agreement.require(new Facts(), purpose);
        return Ddl.NONE;
    }

    @Override
    public Writer claim(Layout layout, Purpose purpose) {
        rehearse(layout, purpose);
        revoke();
        dropCondemned();
        return new MemoryWriter(layout, purpose);
    }

    private void dropCondemned() {
        rows.removeAll(condemned);
        condemned = List.of();
    }

    /** The table and its state always exist, and only exports fill it. */
    private final class Facts implements Agreement.Facts<RuntimeException> {
        @Override
        public String name() {
            return target.table();
        }

        @Override
        public boolean exists() {
            return true;
        }

        @Override
        public boolean hasPosition() {
            return ledger.isPresent();
        }

        @Override
        public Optional<Ledger> ledger() {
            return ledger;
        }

        @Override
        public boolean hasDigests() {
            return true;
        }

        @Override
        public boolean hasBlockColumn() {
            return true;
        }

        @Override
        public boolean hasRows() {
            return !rows.isEmpty();
        }

        @Override
        public boolean wasExported() {
            return true;
        }

        @Override
        public Agreement.Newest newestRows(ReorgPolicy policy) {
            return new Agreement.Newest(
                    lostNewestRows(),
                    live(EVERYTHING).mapToLong(Row::block).max().orElse(-1));
        }
    }

    private boolean lostNewestRows() {
        return hasRows && !hasNewestRows(0);
    }

    private boolean hasNewestRows(long floor) {
        long block = Math.max(floor, digests.isEmpty() ? 0 : digests.lastKey());
        return rows.stream().anyMatch(row -> row.row().block() >= block);
    }

    @Override
    public void enrol(Layout layout) {}

    @Override
    public void revoke() {
        token = warehouse.newIdentity();
    }

    @Override
    public List<BlockDigest> digests(long fromBlock) {
        return List.copyOf(digests.tailMap(fromBlock).values());
    }

    @Override
    public List<SourceFile> files() {
        return List.copyOf(files.values());
    }

    @Override
    public List<LoggedReorg> reorgs(long skip) {
        return reorgs.stream().skip(skip).toList();
    }

    @Override
    public void reset(String request, Runnable permit) {
        permit.run();
        if (resets.add(request)) {
            warehouse.tables().stream()
                    .filter(table -> table.target.table().startsWith(target.rebuildPrefix()))
                    .forEach(table -> table.discard(permit));
            discard(permit);
        }
    }

    @Override
    public void discard(Runnable permit) {
        permit.run();
        become(new MemoryTable(warehouse, target));
    }

    @Override
    public List<String> rehearseSwitch(Target rebuilt, Layout layout) {
        return List.of();
    }

    @Override
    public void prepareSwitch(Target rebuilt, Layout layout) {
        warehouse.table(rebuilt).revoke();
    }

    @Override
    public StoredBlocks blocks(ReorgPolicy policy) {
        return new MemoryBlocks(() -> rows.stream()
                .filter(row -> !row.retired() || policy != ReorgPolicy.SOFT_DELETE)
                .map(Stored::row));
    }

    @Override
    public boolean showsExpiredRows() {
        return !condemned.isEmpty();
    }

    @Override
    public Optional<BlockRange> partitionAt(long block) {
        long size = warehouse.partitionBlocks;
        return size == 0
                ? Optional.empty()
                : Optional.of(new BlockRange(block - block % size, block - block % size + size - 1));
    }

    @Override
    public void replaceWith(Target rebuilt, Layout layout, Runnable permit) {
        MemoryTable successor = warehouse.table(rebuilt);
        if (successor.ledger.isPresent()) {
            permit.run();
            become(successor);
            revoke();
            successor.become(new MemoryTable(warehouse, rebuilt));
        }
    }

    @Override
    public StoredRows rows(Layout layout) {
        return new MemoryRows(warehouse.newIdentity(), this::live);
    }

    private Stream<Row> live(BlockRange range) {
        return stored(range).map(Stored::row);
    }

    private Stream<Stored> stored(BlockRange range) {
        return rows.stream()
                .filter(row -> !row.retired() && range.contains(row.row().block()));
    }

    private long correct(Effects effects) {
        List<Stored> retired = switch (effects.retirement()) {
            case Effects.Keep _ -> List.of();
            case Effects.Delete(BlockRange blocks) -> stored(blocks).toList();
            case Effects.Flag(BlockRange blocks) -> stored(blocks).toList();
            case Effects.Expire(BlockRange blocks) ->
                rows.stream().filter(row -> blocks.contains(row.row().block())).toList();
            case Effects.DeleteCopies(Correction.Trim trim) -> {
                Multiset seen = new Multiset();
                yield stored(trim.blocks())
                        .filter(row -> {
                            long fingerprint = ((MemoryRows) trim.rows()).fingerprint(row.row());
                            return seen.add(fingerprint) > trim.keep().getOrDefault(fingerprint, Integer.MAX_VALUE);
                        })
                        .toList();
            }
        };
        if (effects.retirement() instanceof Effects.Expire(BlockRange blocks) && warehouse.partitionBlocks > 0) {
            assertThat((blocks.last() + 1) % warehouse.partitionBlocks)
                    .as("blocks of a partition that expired in part")
                    .isZero();
            condemned = retired;
        } else {
            rows.removeAll(retired);
        }
        if (effects.retirement() instanceof Effects.Flag) {
            retired.forEach(row -> rows.add(new Stored(row.row(), true, row.identity())));
        }
        effects.droppedDigests()
                .ifPresent(blocks -> digests.subMap(blocks.first(), true, blocks.last(), true)
                        .clear());
        effects.loggedReorg()
                .ifPresent(reorg ->
                        reorgs.add(new LoggedReorg(reorg.forkBlock(), reorg.depth(), retired.size(), Instant.EPOCH)));
        return retired.size();
    }

    private final class MemoryWriter implements Writer {
        private final Layout layout;
        private final CommitOrder order = new CommitOrder();
        private final Optional<Ledger> atClaim = ledger;
        private final long myToken = token;
        private long mySequence = sequence;

        private final Purpose purpose;

        MemoryWriter(Layout layout, Purpose purpose) {
            this.purpose = purpose;
            this.layout = layout;
        }

        @Override
        public Optional<Ledger> ledger() {
            return atClaim;
        }

        @Override
        public Load begin(Correction correction) {
            List<Row> written = new ArrayList<>();
            Effects effects = Effects.of(correction, layout.policy());
            return order.add(correction, new Load() {
                @Override
                public void write(VectorSchemaRoot batch) {
                    for (int i = 0; i < batch.getRowCount(); i++) {
                        written.add(Row.of(batch, i));
                    }
                }

                @Override
                public Losses finish() {
                    return Losses.NONE;
                }

                @Override
                public Outcome commit(Ledger next, List<BlockDigest> added, FileChanges changes) {
                    if (!isCurrent()) {
                        return new Outcome.Rejected(new Fault(DestinationError.DESTINATION_FENCED, "fenced"));
                    }
                    dropCondemned();
                    long retired = correct(effects);
                    Change.ofCommit(correction, !written.isEmpty(), layout.membership())
                            .ifPresent(MemoryTable.this.changes::add);
                    written.forEach(MemoryTable.this::insert);
                    added.forEach(digest -> digests.put(digest.block(), digest));
                    Optional.ofNullable(digests.lowerKey(next.horizon()))
                            .ifPresent(kept -> digests.headMap(kept).clear());
                    hasRows = switch (effects.newestRows(!written.isEmpty(), added)) {
                        case WRITTEN -> true;
                        case UNCHANGED -> hasRows;
                        case UNKNOWN -> hasNewestRows(next.origin().floor());
                    };
                    changes.removed().forEach(files::remove);
                    changes.added().forEach(file -> files.put(file.id(), file));
                    ledger = Optional.of(Ledger.fromJson(
                            next.afterRetiring(correction, retired).toJson()));
                    mySequence = ++sequence;
                    return new Outcome.Committed(retired);
                }

                @Override
                public void close() {}
            });
        }

        @Override
        public Optional<Load> tryBeginNext() {
            return Optional.of(begin(Correction.NONE));
        }

        @Override
        public boolean isCurrent() {
            return token == myToken && sequence == mySequence && (purpose == Purpose.REPAIR || !lostNewestRows());
        }

        @Override
        public void close() {}
    }
}
