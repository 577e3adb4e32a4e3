package dev.blockferry.destination.protocol;

import dev.blockferry.destination.BlockDigest;
import dev.blockferry.destination.Correction;
import dev.blockferry.destination.DestinationError;
import dev.blockferry.destination.FileChanges;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.Load;
import dev.blockferry.destination.Losses;
import dev.blockferry.destination.Outcome;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.error.Fault;
import dev.blockferry.rows.BlockRange;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/**
 * One writer's open loads. It lets a load commit only if that cannot leave a hole below the position: the load has lost
 * no batch, every load before it has committed or had nothing to commit, and no commit of the writer has failed.
 */
public final class CommitOrder {
    // Guarded by this. Oldest first.
    private final List<OrderedLoad> open = new ArrayList<>();
    private boolean commitFailed;

    /** Returns the load to hand out. The given one gets no empty batch, no commit after a failure, and one close. */
    public synchronized Load add(Correction correction, Load load) {
        open.add(new OrderedLoad(load, !(correction instanceof Correction.None)));
        return open.getLast();
    }

    public synchronized List<Load> openLoads() {
        return List.copyOf(open);
    }

    private synchronized boolean isNext(OrderedLoad load) {
        return !commitFailed && !load.doomed && open.indexOf(load) == 0;
    }

    private synchronized void settle(OrderedLoad load, boolean committed) {
        commitFailed |= !committed;
        load.hasUncommittedWork = false;
    }

    /** Returns whether it was open. */
    private synchronized boolean remove(OrderedLoad load) {
        int index = open.indexOf(load);
        if (index >= 0 && load.hasUncommittedWork) {
            open.subList(index, open.size()).forEach(later -> later.doomed = true);
        }
        return open.remove(load);
    }

    private final class OrderedLoad implements Load {
        private final Load load;
        private volatile boolean hasUncommittedWork;
        private volatile boolean doomed;
        private @Nullable BlockferryException failure;

        OrderedLoad(Load load, boolean corrects) {
            this.load = load;
            hasUncommittedWork = corrects;
        }

        @Override
        public void expect(BlockRange blocks) {
            load.expect(blocks);
        }

        @Override
        public void write(VectorSchemaRoot batch) {
            if (batch.getRowCount() > 0) {
                hasUncommittedWork = true;
                attempt(() -> {
                    load.write(batch);
                    return Losses.NONE;
                });
            }
        }

        @Override
        public Losses finish() {
            return attempt(load::finish);
        }

        @Override
        public Outcome commit(Ledger ledger, List<BlockDigest> digests, FileChanges files) {
            Outcome outcome = null;
            try {
                outcome = isNext(this) ? load.commit(ledger, digests, files) : new Outcome.Rejected(refusal());
                return outcome;
            } finally {
                settle(this, outcome instanceof Outcome.Committed);
                close();
            }
        }

        @Override
        public void close() {
            if (remove(this)) {
                load.close();
            }
        }

        private Fault refusal() {
            return failure != null
                    ? failure.fault()
                    : new Fault(
                            DestinationError.DESTINATION_FENCED,
                            "An earlier load of the table did not commit. The export continues from what the destination records.");
        }

        private Losses attempt(Supplier<Losses> step) {
            if (failure != null) {
                throw failure;
            }
            try {
                return step.get();
            } catch (RuntimeException | Error e) {
                failure = e instanceof BlockferryException known ? known : null;
                doomed = true;
                throw e;
            }
        }
    }
}
