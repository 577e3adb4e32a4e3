package dev.blockferry.engine;

import dev.blockferry.destination.BlockDigest;
import dev.blockferry.destination.Correction;
import dev.blockferry.destination.Destination;
import dev.blockferry.destination.FileChanges;
import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.Load;
import dev.blockferry.destination.Outcome;
import dev.blockferry.destination.Purpose;
import dev.blockferry.destination.TargetTable;
import dev.blockferry.destination.Writer;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.source.SourceTable;
import java.util.List;

/** One table of one job, with everything that working on it takes. */
public record ExportContext(
        ExportSpec spec, SourceTable source, TargetTable target, Destination.Traits traits, Supervisor supervisor) {

    /** With the partitions that the table has, if the job asks for none. Asks the destination. */
    public ExportSpec specWithKeptDesign() {
        return spec.with(target.keptDesign(spec.design()), spec.retention());
    }

    /** Makes a claim between two confirmations of the lease; {@link Supervisor#holdsLease} says why. */
    public Writer claim(Layout layout, Purpose purpose) {
        confirmLease();
        Writer writer = target.claim(layout, purpose);
        try {
            confirmLease();
            supervisor.claimed();
            return writer;
        } catch (RuntimeException e) {
            writer.close();
            throw e;
        }
    }

    /**
     * Returns the rows that the load's correction retired. Both kinds of failure throw, since both call for a new claim.
     */
    public long commit(Load load, Ledger ledger, List<BlockDigest> digests, FileChanges files) {
        Outcome outcome = load.commit(ledger, digests, files);
        if (outcome instanceof Outcome.Unknown) {
            supervisor.commitInDoubt();
        }
        return outcome.rowsRetiredOrThrow();
    }

    public void commitWithoutRows(Writer writer, Correction correction, Ledger ledger, List<BlockDigest> digests) {
        try (Load load = writer.begin(correction)) {
            load.finish();
            commit(load, ledger, digests, FileChanges.NONE);
        }
    }

    public void confirmLease() {
        if (!supervisor.holdsLease()) {
            throw leaseUnconfirmed();
        }
    }

    public static BlockferryException leaseUnconfirmed() {
        return new BlockferryException(
                ExportError.LEASE_UNCONFIRMED,
                "The worker could not confirm its lease, so it writes nothing. Check that it reaches the control database.");
    }
}
