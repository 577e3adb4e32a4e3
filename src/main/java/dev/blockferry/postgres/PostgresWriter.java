package dev.blockferry.postgres;

import dev.blockferry.destination.BlockDigest;
import dev.blockferry.destination.Correction;
import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.Load;
import dev.blockferry.destination.Losses;
import dev.blockferry.destination.Outcome;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.destination.Writer;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.postgres.ConnectionPool.Slot;
import dev.blockferry.postgres.TableShape.Binding;
import dev.blockferry.postgres.TableState.Fence;
import dev.blockferry.rows.BlockRange;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/**
 * Each load is a transaction on a connection of its own. It touches the state only in its last round trip, which also
 * carries the COMMIT, so loads never wait for each other and a process that freezes between calls holds no state row.
 */
final class PostgresWriter implements Writer {
    private final Database database;
    private final TableState state;
    private final Claim claim;
    private volatile Fence fence;

    // Guarded by this. In the order in which they must commit.
    private final List<OpenLoad> open = new ArrayList<>();
    private boolean closed;

    record Claim(String table, Layout layout, Binding binding, Optional<Ledger> ledger, Fence fence) {}

    PostgresWriter(Database database, TableState state, Claim claim) {
        this.database = database;
        this.state = state;
        this.claim = claim;
        fence = claim.fence();
        database.pool().claimOpened();
    }

    @Override
    public Optional<Ledger> ledger() {
        return claim.ledger();
    }

    @Override
    public Load begin(Correction correction) {
        return enqueue(database.pool().loadSlot(), correction);
    }

    @Override
    public Optional<Load> tryBeginNext() {
        return database.pool().tryLoadSlot().map(slot -> enqueue(slot, Correction.NONE));
    }

    @Override
    public boolean isCurrent() {
        return database.read(session -> {
            StateSchema schema = StateSchema.inspect(session, database.settings());
            return schema.has(StateSchema.TABLES)
                    && schema.has(StateSchema.POSITIONS)
                    && state.isCurrent(session, fence);
        });
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            List.copyOf(open).forEach(OpenLoad::close);
            database.pool().claimClosed();
        }
    }

    private synchronized Load enqueue(Slot slot, Correction correction) {
        OpenLoad load = new OpenLoad(slot, correction);
        open.add(load);
        return load;
    }

    private synchronized boolean isNext(OpenLoad load) {
        return !load.stranded && !open.isEmpty() && open.getFirst().equals(load);
    }

    /** Loads behind one that was lost can never commit, because the position would have a hole. */
    private synchronized void dequeue(OpenLoad load, boolean lost) {
        int index = open.indexOf(load);
        if (index >= 0) {
            if (lost) {
                open.subList(index, open.size()).forEach(later -> later.stranded = true);
            }
            open.remove(index);
            load.slot.close();
        }
    }

    private final class OpenLoad implements Load {
        private final Slot slot;
        private final Correction correction;
        private volatile boolean stranded;
        private volatile boolean started;
        private @Nullable Session session;
        private @Nullable CopyStream rows;
        private @Nullable BlockferryException failure;
        private long retired;

        OpenLoad(Slot slot, Correction correction) {
            this.slot = slot;
            this.correction = correction;
        }

        @Override
        public void write(VectorSchemaRoot batch) {
            if (batch.getRowCount() > 0) {
                attempt(() -> {
                    if (rows == null) {
                        rows = new CopyStream(session(), claim.binding());
                    }
                    rows.write(batch);
                });
            }
        }

        @Override
        public Losses finish() {
            CopyStream stream = rows;
            attempt(() -> {
                if (stream != null) {
                    stream.end();
                }
            });
            return stream == null ? Losses.NONE : stream.losses();
        }

        @Override
        public Outcome commit(Ledger ledger, List<BlockDigest> digests) {
            Outcome outcome = tryCommit(ledger, digests);
            boolean committed = outcome instanceof Outcome.Committed;
            if (committed) {
                fence = fence.next();
            }
            dequeue(this, !committed);
            return outcome;
        }

        @Override
        public void close() {
            dequeue(this, started || !(correction instanceof Correction.None));
        }

        private Outcome tryCommit(Ledger ledger, List<BlockDigest> digests) {
            try {
                if (!isNext(this)) {
                    throw failure == null ? Failures.fenced() : failure;
                }
                finish();
                Session transaction = session();
                Script script = commitScript(ledger, digests);
                try {
                    transaction.execute(script);
                } catch (SQLException e) {
                    if (Failures.lostConnection(e)) {
                        return new Outcome.Unknown(Failures.translate(e).fault());
                    }
                    throw e;
                }
                return new Outcome.Committed(retired);
            } catch (SQLException e) {
                return new Outcome.Rejected(translate(e).fault());
            } catch (BlockferryException e) {
                return new Outcome.Rejected(e.fault());
            }
        }

        private Script commitScript(Ledger ledger, List<BlockDigest> digests) {
            Script script = new Script();
            state.advance(script, fence, ledger, hasRows());
            state.recordPosition(script, ledger.position(), claim.layout().networks());
            correctedBlocks().ifPresent(range -> state.dropDigests(script, fence, range));
            state.recordDigests(script, fence, digests, ledger.horizon());
            if (correction instanceof Correction.Reorg reorg) {
                state.logReorg(script, reorg, retired);
            }
            return script.add("COMMIT");
        }

        /** After a correction it is looked up, because the user may have deleted all the rows that it left. */
        private String hasRows() {
            if (rows != null) {
                return "true";
            }
            return retired == 0
                    ? "t.has_rows"
                    : "(SELECT max(_block_num) IS NOT NULL FROM "
                            + claim.binding().table() + ")";
        }

        private Optional<BlockRange> correctedBlocks() {
            return switch (correction) {
                case Correction.None _ -> Optional.empty();
                case Correction.Reorg reorg -> Optional.of(new BlockRange(reorg.forkBlock(), Long.MAX_VALUE));
                case Correction.Erase erase -> Optional.of(erase.blocks());
                case Correction.Redigest redigest -> Optional.of(redigest.blocks());
            };
        }

        /** Begins the transaction and applies the correction, the first time. */
        private Session session() throws SQLException {
            if (session == null) {
                started = true;
                Script opening = database.transactions().load();
                opening.add(Locks.SHARED, Locks.load(database.settings().dataSchema(), claim.table()));
                state.requireToken(opening, fence);
                Session begun = slot.open(opening);
                retired = begun.executePatiently(retirement());
                session = begun;
            }
            return session;
        }

        private Script retirement() {
            Binding binding = claim.binding();
            ReorgPolicy policy = claim.layout().policy();
            String delete = "DELETE FROM " + binding.table();
            String flag = "UPDATE " + binding.table() + " SET _deleted_at = now()";
            return switch (correction) {
                case Correction.Erase(BlockRange blocks) ->
                    Script.of(delete + " WHERE " + binding.liveBetween(blocks.first(), blocks.last()));
                case Correction.Reorg reorg
                when policy != ReorgPolicy.APPEND ->
                    Script.of((policy == ReorgPolicy.REPLACE ? delete : flag) + " WHERE "
                            + binding.liveBetween(reorg.forkBlock(), Long.MAX_VALUE));
                case Correction.Reorg _, Correction.Redigest _, Correction.None _ -> new Script();
            };
        }

        /** A load that has failed once stays failed, so that part of its rows can never commit. */
        private void attempt(Step step) {
            if (failure == null) {
                try {
                    step.run();
                } catch (SQLException e) {
                    failure = translate(e);
                } catch (BlockferryException e) {
                    failure = e;
                } catch (RuntimeException | Error e) {
                    stranded = true;
                    throw e;
                }
            }
            if (failure != null) {
                throw failure;
            }
        }

        private BlockferryException translate(SQLException e) {
            return rows != null && Failures.refusedValue(e) ? rows.refusal(e) : Failures.translate(e);
        }
    }

    private interface Step {
        void run() throws SQLException;
    }
}
