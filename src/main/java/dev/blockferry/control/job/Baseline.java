package dev.blockferry.control.job;

import dev.blockferry.destination.Ledger;
import java.util.Optional;

/**
 * A table's totals before a job's first write. The job's own share is counted from the destination's ledger, so it is
 * exact whichever workers died on the way.
 *
 * @param lineage tells the ledger from that of a rebuilt table, whose totals start again
 */
public record Baseline(int lineage, Ledger.Totals totals) {
    public static Baseline of(Optional<Ledger> ledger) {
        return ledger.map(recorded -> new Baseline(lineage(recorded), recorded.totals()))
                .orElseGet(() -> new Baseline(0, Ledger.Totals.ZERO));
    }

    public Ledger.Totals addedBy(Ledger ledger) {
        Ledger.Totals now = ledger.totals();
        if (lineage(ledger) != lineage) {
            return now;
        }
        // A database that failed over to a standby that was behind may hold less than the baseline.
        return new Ledger.Totals(
                Math.max(0, now.rows() - totals.rows()),
                Math.max(0, now.reorgs() - totals.reorgs()),
                Math.max(0, now.retiredRows() - totals.retiredRows()),
                now.losses().since(totals.losses()));
    }

    private static int lineage(Ledger ledger) {
        return Long.hashCode(ledger.origin().digestKey());
    }
}
