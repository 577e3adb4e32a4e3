package dev.blockferry.destination.postgres;

import dev.blockferry.destination.BlockDigest;
import dev.blockferry.destination.Correction;
import dev.blockferry.destination.DestinationError;
import dev.blockferry.destination.FileChanges;
import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.Load;
import dev.blockferry.destination.Losses;
import dev.blockferry.destination.Outcome;
import dev.blockferry.destination.Writer;
import dev.blockferry.destination.postgres.ConnectionPool.Slot;
import dev.blockferry.destination.postgres.PostgresShape.Binding;
import dev.blockferry.destination.protocol.Change;
import dev.blockferry.destination.protocol.CommitOrder;
import dev.blockferry.destination.protocol.Effects;
import dev.blockferry.destination.protocol.ForkProof;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.error.Fault;
import dev.blockferry.rows.BlockRange;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/**
 * Each load is a transaction on a connection of its own. It touches the state only in its last round trip, which also
 * carries the COMMIT, so loads never wait for each other and a process that freezes between calls holds no state row.
 */
final class PostgresWriter implements Writer {
    private final Database database;
    private final StateRows state;
    private final Claim claim;
    private final CommitOrder order = new CommitOrder();
    private final Optional<PartitionSupply> supply;
    private volatile PostgresFence.Expected expected;
    private @Nullable CopyLoad last;
    private boolean closed;

    /**
     * @param linked as for {@link PartitionSupply}
     * @param onMissingPartition told of a load that failed for want of one
     */
    record Claim(
            Relation table,
            Layout layout,
            Binding binding,
            Optional<Ledger> ledger,
            PostgresFence.Expected expected,
            boolean parallel,
            Optional<Partitions> partitions,
            boolean linked,
            Consumer<Fault> onMissingPartition) {}

    PostgresWriter(Database database, StateRows state, Claim claim, PartitionReader reader) {
        this.database = database;
        this.state = state;
        this.claim = claim;
        expected = claim.expected();
        supply = claim.partitions()
                .map(known -> new PartitionSupply(
                        new PartitionMaker(database, state.target(), reader),
                        known,
                        claim.linked(),
                        script -> state.fence().requireToken(script, claim.expected())));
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
        return claim.parallel() && (last == null || order.openLoads().isEmpty() || last.allowsNext())
                ? database.pool().tryLoadSlot().map(slot -> enqueue(slot, Correction.NONE))
                : Optional.empty();
    }

    @Override
    public boolean isCurrent() {
        return database.read(session -> {
            StateSchema schema = StateSchema.inspect(session, database.settings());
            return schema.present().containsAll(List.of(StateSchema.TABLES, StateSchema.POSITIONS, StateSchema.DIGESTS))
                    && state.fence().isCurrent(session, expected, newestRows());
        });
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            order.openLoads().forEach(Load::close);
            database.pool().claimClosed();
        }
    }

    private NewestRows newestRows() {
        return new NewestRows(state, claim.table());
    }

    private Load enqueue(Slot slot, Correction correction) {
        last = new CopyLoad(slot, correction);
        return order.add(correction, last);
    }

    private final class CopyLoad implements Load {
        private final Slot slot;
        private final Correction correction;
        private final Effects effects;
        private final Optional<PartitionSupply.Share> partitions = supply.map(PartitionSupply::newShare);
        private @Nullable PostgresSession session;
        private @Nullable CopyStream rows;
        private long rowsRetired;

        CopyLoad(Slot slot, Correction correction) {
            this.slot = slot;
            this.correction = correction;
            effects = Effects.of(correction, claim.layout().policy());
        }

        @Override
        public void expect(BlockRange blocks) {
            partitions.ifPresent(share -> share.expect(blocks));
        }

        boolean allowsNext() {
            return partitions.map(PartitionSupply.Share::allowsNext).orElse(true);
        }

        @Override
        public void write(VectorSchemaRoot batch) {
            try {
                if (partitions.isPresent() && partitions.get().provideFor(batch) && rows != null) {
                    rows.pause();
                }
                if (rows == null) {
                    rows = new CopyStream(session(), claim.binding());
                }
                rows.write(batch);
            } catch (SQLException e) {
                throw translate(e);
            }
        }

        @Override
        public Losses finish() {
            CopyStream stream = rows;
            if (stream == null) {
                return Losses.NONE;
            }
            try {
                if (stream.end()) {
                    requireArrived(stream);
                }
                if (partitions.isPresent()) {
                    partitions.get().index(session());
                }
                return stream.losses();
            } catch (SQLException e) {
                throw translate(e);
            }
        }

        @Override
        public Outcome commit(Ledger ledger, List<BlockDigest> digests, FileChanges files) {
            boolean commitSent = false;
            try {
                finish();
                PostgresSession transaction = session();
                Script script =
                        commitScript(transaction, ledger.afterRetiring(correction, rowsRetired), digests, files);
                commitSent = true;
                transaction.execute(script);
                expected = expected.next();
                partitions.ifPresent(PartitionSupply.Share::committed);
                return new Outcome.Committed(rowsRetired);
            } catch (SQLException e) {
                return commitSent && PostgresErrors.lostConnection(e)
                        ? new Outcome.Unknown(PostgresErrors.translate(e).fault())
                        : new Outcome.Rejected(translate(e).fault());
            } catch (BlockferryException e) {
                return new Outcome.Rejected(e.fault());
            }
        }

        @Override
        public void close() {
            slot.close();
        }

        private Script commitScript(
                PostgresSession transaction, Ledger ledger, List<BlockDigest> digests, FileChanges files)
                throws SQLException {
            Script script = new Script();
            long id = expected.tableId();
            Effects.NewestRows newest = effects.newestRows(rows != null, digests);
            state.fence().advance(script, expected, ledger, newest == Effects.NewestRows.WRITTEN);
            state.positions().record(script, ledger.position(), claim.layout().networks());
            effects.droppedDigests().ifPresent(blocks -> state.history().dropDigests(script, id, blocks));
            state.history().addAndPruneDigests(script, id, digests, ledger.horizon());
            state.files().apply(script, id, files);
            if (newest == Effects.NewestRows.UNKNOWN) {
                state.fence()
                        .lookForNewestRows(
                                script,
                                id,
                                newestRows()
                                        .after(
                                                transaction,
                                                effects.droppedDigests(),
                                                digests,
                                                ledger.origin().floor()));
            }
            effects.loggedReorg().ifPresent(reorg -> state.history().logReorg(script, reorg, rowsRetired));
            Change.ofCommit(correction, rows != null, claim.layout().membership())
                    .ifPresent(change -> state.changes().log(script, change));
            state.completeBlocks().recordProof(script, id, ForkProof.of(ledger));
            return script.add("COMMIT");
        }

        /** A trigger that moves rows to a child table hides them from COPY's count just as one that drops them does. Only
         * this transaction's rows count, since those of a replaced fork may be there too.
         */
        private void requireArrived(CopyStream stream) throws SQLException {
            Binding binding = claim.binding();
            BlockRange blocks = stream.blocks();
            long found = session()
                    .patiently(open -> open.list(
                                    row -> row.getLong(1),
                                    "SELECT count(*) FROM " + binding.table() + " WHERE "
                                            + binding.liveBetween(blocks.first(), blocks.last())
                                            + " AND age(xmin) <= 0")
                            .getFirst());
            if (found < stream.rows()) {
                throw new BlockferryException(
                        DestinationError.VALUE_DOES_NOT_FIT,
                        "A trigger on %s dropped %d of the %d rows of blocks %s, so none was committed. Remove the trigger, and start the job again."
                                .formatted(claim.table().label(), stream.rows() - found, stream.rows(), blocks));
            }
        }

        /** Begins the transaction and applies the correction, the first time. */
        private PostgresSession session() throws SQLException {
            if (session == null) {
                Script opening = database.transactions().load();
                opening.add(
                        Locks.SHARED,
                        Locks.load(
                                database.settings().dataSchema(), claim.table().name()));
                NewestRows newest = newestRows();
                if (!newest.needsLookUp()) {
                    state.fence().requireUsable(opening, expected, newest.withoutLookUp());
                }
                PostgresSession begun = slot.open(opening);
                if (newest.needsLookUp()) {
                    begun.execute(state.fence().requireUsable(new Script(), expected, newest.now(begun)));
                }
                rowsRetired = new PostgresRetirement(begun, claim.table(), claim.binding(), state)
                        .apply(effects.retirement());
                session = begun;
            }
            return session;
        }

        private BlockferryException translate(SQLException e) {
            if (PostgresErrors.hasState(e, PostgresRetirement.FOREIGN_KEY_VIOLATION)) {
                return new BlockferryException(
                        DestinationError.PARENT_ROW_MISSING,
                        "PostgreSQL refused: " + PostgresErrors.reason(e)
                                + ". The table waits until the rows on the other side of that key have been written.",
                        e);
            }
            BlockferryException failed =
                    rows != null && PostgresErrors.refusedValue(e) ? rows.refusal(e) : PostgresErrors.translate(e);
            if (PostgresErrors.lacksPartition(e)) {
                claim.onMissingPartition().accept(failed.fault());
            }
            return failed;
        }
    }
}
