package dev.blockferry.engine;

import dev.blockferry.destination.Destination;
import dev.blockferry.destination.Layout;
import dev.blockferry.destination.TargetTable;
import dev.blockferry.destination.Writer;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.source.SourceTable;
import java.util.function.Function;

/** One table of one job, with everything that working on it takes. */
public record Assignment(
        ExportSpec spec, SourceTable source, TargetTable target, Destination.Traits traits, Supervisor supervisor) {

    public Writer claim(Layout layout) {
        return underLease(table -> table.claim(layout));
    }

    /** Makes a claim between two confirmations of the lease; {@link Supervisor#holdsLease} says why. */
    public Writer underLease(Function<TargetTable, Writer> claim) {
        confirmLease();
        Writer writer = claim.apply(target);
        try {
            confirmLease();
            return writer;
        } catch (RuntimeException e) {
            writer.close();
            throw e;
        }
    }

    public void confirmLease() {
        if (!supervisor.holdsLease()) {
            throw new BlockferryException(
                    ExportError.LEASE_UNCONFIRMED,
                    "The worker could not confirm its lease, so it writes nothing. Check that it reaches the control database.");
        }
    }
}
