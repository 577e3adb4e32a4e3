package dev.blockferry.simulation;

import static java.util.stream.Collectors.toMap;

import dev.blockferry.destination.BlockDigest;
import dev.blockferry.destination.Correction;
import dev.blockferry.destination.DestinationError;
import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.Load;
import dev.blockferry.destination.LoggedReorg;
import dev.blockferry.destination.Losses;
import dev.blockferry.destination.Outcome;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.destination.StoredRows;
import dev.blockferry.destination.Target;
import dev.blockferry.destination.TargetTable;
import dev.blockferry.destination.Writer;
import dev.blockferry.error.Fault;
import dev.blockferry.rows.BlockRange;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;

/** The destination contract in memory, so that thousands of commits take a second. */
public final class MemoryTable implements TargetTable, Warehouse {
    private List<Stored> rows = new ArrayList<>();
    private TreeMap<Long, BlockDigest> digests = new TreeMap<>();
    private List<LoggedReorg> reorgs = new ArrayList<>();
    private Optional<Ledger> ledger = Optional.empty();
    private long token;
    private long sequence;
    private long identities;

    /** Returns an action that takes the table back to this moment, as a failover to a lagging standby does. */
    Runnable standby() {
        MemoryTable copy = new MemoryTable();
        copy.become(this);
        return () -> become(copy);
    }

    private void become(MemoryTable other) {
        rows = new ArrayList<>(other.rows);
        digests = new TreeMap<>(other.digests);
        reorgs = new ArrayList<>(other.reorgs);
        ledger = other.ledger;
        token = other.token;
        sequence = other.sequence;
    }

    @Override
    public TargetTable table() {
        return this;
    }

    @Override
    public List<Stored> stored() {
        return List.copyOf(rows);
    }

    @Override
    public void insert(Row row) {
        rows.add(new Stored(row, false, String.valueOf(++identities)));
    }

    @Override
    public void delete(Stored row) {
        rows.remove(row);
    }

    @Override
    public Optional<Ledger> ledger() {
        return ledger;
    }

    @Override
    public List<String> rehearse(Layout layout) {
        if (ledger.isEmpty() && !rows.isEmpty()) {
            throw new Fault(DestinationError.DESTINATION_STATE_MISMATCH, "rows without a position").exception();
        }
        return List.of();
    }

    @Override
    public Writer claim(Layout layout) {
        rehearse(layout);
        return adopt(layout);
    }

    @Override
    public Writer adopt(Layout layout) {
        revoke();
        return new MemoryWriter(layout.policy());
    }

    @Override
    public void revoke() {
        token = ++identities;
    }

    @Override
    public List<BlockDigest> digests(long fromBlock) {
        return List.copyOf(digests.tailMap(fromBlock).values());
    }

    @Override
    public List<LoggedReorg> reorgs(long skip) {
        return reorgs.stream().skip(skip).toList();
    }

    @Override
    public void reset(Runnable permit) {
        permit.run();
        become(new MemoryTable());
    }

    @Override
    public void addColumns(Layout layout) {}

    @Override
    public void replaceWith(Target rebuilt, Layout layout, Runnable permit) {
        throw new AssertionError("rebuilds are tested on real destinations");
    }

    @Override
    public StoredRows rows(Layout layout) {
        return new StoredRows() {
            @Override
            public void fingerprints(VectorSchemaRoot batch, long[] into) {
                for (int i = 0; i < batch.getRowCount(); i++) {
                    into[i] = fingerprint(Row.of(batch, i));
                }
            }

            @Override
            public void scan(BlockRange range, Visitor visitor) {
                live(range).forEach(row -> visitor.row(row.block(), fingerprint(row)));
            }

            @Override
            public List<BlockDigest> summarize(BlockRange range) {
                return List.copyOf(live(range)
                        .map(row -> new BlockDigest(row.block(), 1, fingerprint(row)))
                        .collect(toMap(BlockDigest::block, digest -> digest, BlockDigest::plus, TreeMap::new))
                        .values());
            }

            @Override
            public Optional<BlockRange> extent() {
                LongSummaryStatistics blocks =
                        liveRows().stream().mapToLong(Row::block).summaryStatistics();
                return blocks.getCount() == 0
                        ? Optional.empty()
                        : Optional.of(new BlockRange(blocks.getMin(), blocks.getMax()));
            }
        };
    }

    private Stream<Row> live(BlockRange range) {
        return rows.stream().filter(row -> !row.retired()).map(Stored::row).filter(row -> range.contains(row.block()));
    }

    private static long fingerprint(Row row) {
        return new SplittableRandom(new SplittableRandom(row.block()).nextLong() + row.value()).nextLong();
    }

    private long correct(Correction correction, ReorgPolicy policy) {
        BlockRange blocks = switch (correction) {
            case Correction.None _ -> new BlockRange(-1, -1);
            case Correction.Reorg reorg -> new BlockRange(reorg.forkBlock(), Long.MAX_VALUE);
            case Correction.Erase erase -> erase.blocks();
            case Correction.Redigest redigest -> redigest.blocks();
        };
        digests.subMap(blocks.first(), true, blocks.last(), true).clear();
        boolean keepsRows = correction instanceof Correction.Redigest
                || (correction instanceof Correction.Reorg && policy == ReorgPolicy.APPEND);
        List<Stored> retired = rows.stream()
                .filter(row -> !keepsRows
                        && !row.retired()
                        && blocks.contains(row.row().block()))
                .toList();
        rows.removeAll(retired);
        if (correction instanceof Correction.Reorg(long fork, long depth)) {
            if (policy == ReorgPolicy.SOFT_DELETE) {
                retired.forEach(row -> rows.add(new Stored(row.row(), true, row.identity())));
            }
            reorgs.add(new LoggedReorg(fork, depth, retired.size(), Instant.EPOCH));
        }
        return retired.size();
    }

    private final class MemoryWriter implements Writer {
        private final ReorgPolicy policy;
        private final Optional<Ledger> atClaim = ledger;
        private final long myToken = token;
        private long mySequence = sequence;

        MemoryWriter(ReorgPolicy policy) {
            this.policy = policy;
        }

        @Override
        public Optional<Ledger> ledger() {
            return atClaim;
        }

        @Override
        public Load begin(Correction correction) {
            List<Row> written = new ArrayList<>();
            return new Load() {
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
                public Outcome commit(Ledger next, List<BlockDigest> added) {
                    if (!isCurrent()) {
                        return new Outcome.Rejected(new Fault(DestinationError.DESTINATION_FENCED, "fenced"));
                    }
                    long retired = correct(correction, policy);
                    written.forEach(MemoryTable.this::insert);
                    added.forEach(digest -> digests.put(digest.block(), digest));
                    Optional.ofNullable(digests.lowerKey(next.horizon()))
                            .ifPresent(kept -> digests.headMap(kept).clear());
                    ledger = Optional.of(Ledger.fromJson(next.toJson()));
                    mySequence = ++sequence;
                    return new Outcome.Committed(retired);
                }

                @Override
                public void close() {}
            };
        }

        @Override
        public Optional<Load> tryBeginNext() {
            return Optional.of(begin(Correction.NONE));
        }

        @Override
        public boolean isCurrent() {
            return token == myToken && sequence == mySequence;
        }

        @Override
        public void close() {}
    }
}
