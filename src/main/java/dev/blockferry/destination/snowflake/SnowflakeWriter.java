package dev.blockferry.destination.snowflake;

import dev.blockferry.destination.BlockDigest;
import dev.blockferry.destination.Correction;
import dev.blockferry.destination.DestinationError;
import dev.blockferry.destination.FileChanges;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.Load;
import dev.blockferry.destination.Losses;
import dev.blockferry.destination.Outcome;
import dev.blockferry.destination.Purpose;
import dev.blockferry.destination.Writer;
import dev.blockferry.destination.protocol.Change;
import dev.blockferry.destination.protocol.CommitOrder;
import dev.blockferry.destination.protocol.Effects;
import dev.blockferry.destination.snowflake.Catalog.StoredColumn;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.error.Fault;
import dev.blockferry.rows.BlockRange;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.arrow.vector.VectorSchemaRoot;

/** A load stages its files while others commit, and holds a session only for an upload or for its own transaction. */
final class SnowflakeWriter implements Writer {
    /** One that commits and two that stage: encoding and uploading take longer than COPY. */
    private static final int MAX_OPEN_LOADS = 3;

    private static final Duration PUBLISH_WAIT = Duration.ofSeconds(20);

    private final Account account;
    private final SnowflakeShape shape;
    private final TableNames names;
    private final Stage stage;
    private final List<StagedColumn> columns;
    private final String andLive;
    private final SnowflakeFence.Row claimed;
    private final Purpose purpose;
    private final List<SnowflakePositions.Listed> listedAtClaim;
    private final CommitOrder order = new CommitOrder();

    // Commits come one at a time, but from different threads.
    private final Set<String> listedNetworks = new HashSet<>();
    private SnowflakeFence.Row recorded;

    SnowflakeWriter(
            Account account,
            SnowflakeShape shape,
            Map<String, StoredColumn> stored,
            SnowflakeFence.Row claimed,
            List<SnowflakePositions.Listed> listed,
            Purpose purpose) {
        this.purpose = purpose;
        this.account = account;
        this.shape = shape;
        this.claimed = claimed;
        names = shape.names();
        stage = account.stage(names);
        andLive = shape.andLive(stored);
        recorded = claimed;
        listedAtClaim = listed;
        listed.forEach(row -> listedNetworks.add(row.network()));
        columns = shape.staged(stored);
    }

    /** Does what a predecessor may have died before doing. */
    void tidyUp() {
        ledger().map(ledger -> SnowflakePositions.Entry.of(names, shape.layout(), claimed, ledger))
                .filter(entry -> !entry.isShownBy(listedAtClaim))
                .ifPresent(account.publisher()::publish);
        stage.removeBefore(claimed.epoch());
        Spool.sweep();
    }

    @Override
    public Optional<Ledger> ledger() {
        return Optional.ofNullable(claimed.ledger());
    }

    @Override
    public Load begin(Correction correction) {
        return order.add(correction, new StagedLoad(correction));
    }

    @Override
    public Optional<Load> tryBeginNext() {
        return order.openLoads().size() < MAX_OPEN_LOADS ? Optional.of(begin(Correction.NONE)) : Optional.empty();
    }

    @Override
    public synchronized boolean isCurrent() {
        account.retireSessions(names);
        return account.call(
                names,
                session -> Catalog.exists(session, names.table())
                        && Catalog.exists(session, names.fence())
                        && new SnowflakeFence(session, names.fence()).read().isSameState(recorded)
                        && (!needsNewestRows() || SnowflakeBlocks.hasNewestRows(session, names)));
    }

    @Override
    public void close() {
        account.publisher().await(names.table(), PUBLISH_WAIT);
        account.retireSessions(names);
    }

    /** So that no commit builds on a table that was emptied by hand. */
    private boolean needsNewestRows() {
        return recorded.hasRows() && purpose != Purpose.REPAIR;
    }

    private synchronized Outcome commit(
            StagedLoad load, Ledger ledger, List<BlockDigest> digests, FileChanges sourceFiles) {

        Transaction transaction = new Transaction(load, ledger, digests, sourceFiles);
        try {
            load.finish();
            recorded = account.call(names, transaction::run);
        } catch (RuntimeException e) {
            Fault cause = e instanceof BlockferryException known
                    ? known.fault()
                    : new Fault(DestinationError.DESTINATION_UNREACHABLE, "The commit to Snowflake failed: " + e);
            return transaction.commitSent ? new Outcome.Unknown(cause) : new Outcome.Rejected(cause);
        }

        SnowflakePositions.Entry entry = SnowflakePositions.Entry.of(names, shape.layout(), recorded, ledger);
        if (!listedNetworks.isEmpty()) {
            account.publisher().publish(entry);
        }
        listedNetworks.addAll(entry.blocks().keySet());
        return new Outcome.Committed(transaction.rowsRetired);
    }

    /** Holds no DDL and no PUT, and retries no statement: after any surprise it is rolled back. */
    private final class Transaction {
        private final StagedLoad load;
        private final Ledger ledger;
        private final List<BlockDigest> digests;
        private final FileChanges sourceFiles;
        private long rowsRetired;
        private boolean commitSent;

        Transaction(StagedLoad load, Ledger ledger, List<BlockDigest> digests, FileChanges sourceFiles) {
            this.load = load;
            this.ledger = ledger;
            this.digests = digests;
            this.sourceFiles = sourceFiles;
        }

        SnowflakeFence.Row run(SnowflakeSession session) {
            try {
                return apply(session);
            } catch (BlockferryException e) {
                if (SnowflakeErrors.isForbidden(e)) {
                    account.obstacles().forbidden(account, names, session.lastUpdate());
                }
                throw e;
            }
        }

        private SnowflakeFence.Row apply(SnowflakeSession session) {
            SnowflakeFence fence = new SnowflakeFence(session, names.fence());
            SnowflakeHistory history = new SnowflakeHistory(session, names);
            if (needsNewestRows()) {
                fence.lock(recorded, SnowflakeBlocks.hasNewestRows(names));
            } else {
                fence.lock(recorded);
            }
            correct(session, history);
            load.files.copyInto(session, names.table());
            Ledger previous = recorded.ledger();
            if (previous == null
                    || previous.horizon() != ledger.horizon()
                    || digests.stream().anyMatch(digest -> digest.block() < ledger.horizon())) {
                history.addAndPruneDigests(digests, ledger.horizon());
            } else {
                history.addDigests(digests);
            }
            boolean hasRows = switch (load.effects.newestRows(load.files.rows() > 0, digests)) {
                case WRITTEN -> true;
                case UNCHANGED -> recorded.hasRows();
                case UNKNOWN -> SnowflakeBlocks.hasNewestRows(session, names);
            };
            new SnowflakeFileRecord(session, names).apply(sourceFiles);
            SnowflakeFence.Row next = recorded.recording(ledger.afterRetiring(load.correction, rowsRetired), hasRows);
            Change.ofCommit(
                            load.correction,
                            load.files.rows() > 0,
                            shape.layout().membership())
                    .ifPresent(change -> new SnowflakeChanges(session, names).log(change, next.sequence()));
            SnowflakePositions.Entry.of(names, shape.layout(), next, ledger).insert(session, listedNetworks);
            fence.write(recorded, next);
            commitSent = true;
            fence.commit();
            return next;
        }

        private void correct(SnowflakeSession session, SnowflakeHistory history) {
            String table = names.table().sql();
            switch (load.effects.retirement()) {
                case Effects.Keep _ -> {}
                case Effects.Delete(BlockRange blocks) -> retire(session, "DELETE FROM " + table, blocks, andLive);
                case Effects.Expire(BlockRange blocks) -> retire(session, "DELETE FROM " + table, blocks, "");
                case Effects.Flag(BlockRange blocks) ->
                    retire(
                            session,
                            "UPDATE %s SET %s = CURRENT_TIMESTAMP()"
                                    .formatted(table, Sql.quote(SnowflakeShape.DELETED_AT)),
                            blocks,
                            andLive);
                case Effects.DeleteCopies(Correction.Trim trim) -> {
                    HiddenRows.refuse(session, names.table());
                    rowsRetired = ((SnowflakeRows) trim.rows()).trim(session, trim.blocks(), trim.keep());
                }
            }
            load.effects.droppedDigests().ifPresent(history::dropDigests);
            load.effects
                    .loggedReorg()
                    .ifPresent(reorg -> history.logReorg(reorg, rowsRetired, recorded.sequence() + 1));
        }

        /** Counts first, because a resent statement reports only what its second run changed. */
        private void retire(SnowflakeSession session, String statement, BlockRange blocks, String andOnly) {
            HiddenRows.refuse(session, names.table());
            String where = SnowflakeRows.where(blocks) + andOnly;
            rowsRetired = session.number("SELECT COUNT(*) FROM " + names.table().sql() + where);
            session.update(statement + where);
        }
    }

    private final class StagedLoad implements Load {
        private final Correction correction;
        private final Effects effects;
        private final StagedFiles files = new StagedFiles(stage, claimed.epoch(), columns, account.fileBytes());

        StagedLoad(Correction correction) {
            this.correction = correction;
            effects = Effects.of(correction, shape.layout().policy());
        }

        @Override
        public void write(VectorSchemaRoot batch) {
            staging(() -> files.write(batch, account.allocator()));
        }

        @Override
        public Losses finish() {
            staging(files::flush);
            return Losses.NONE;
        }

        @Override
        public Outcome commit(Ledger ledger, List<BlockDigest> digests, FileChanges sourceFiles) {
            return SnowflakeWriter.this.commit(this, ledger, digests, sourceFiles);
        }

        @Override
        public void close() {
            files.close();
        }

        private void staging(Runnable step) {
            try {
                step.run();
            } catch (BlockferryException e) {

                if (e.code().isRetryable()) {
                    account.obstacles().uploadFailed(names.table(), stage);
                }
                throw e;
            }
        }
    }
}
