package dev.blockferry.engine;

import dev.blockferry.destination.Ledger;
import dev.blockferry.engine.ExportStatus.Phase;
import dev.blockferry.error.Fault;
import java.util.Optional;
import java.util.OptionalLong;

/** The status of one export, written by its stepping thread and read by others. */
final class StatusBoard {
    private Phase phase = Phase.PENDING;
    private boolean claimed;
    private Optional<Ledger> recorded = Optional.empty();
    private OptionalLong plannedStart = OptionalLong.empty();
    private OptionalLong sourceHead = OptionalLong.empty();
    private Optional<Fault> fault = Optional.empty();

    synchronized ExportStatus status() {
        OptionalLong start = recorded.map(
                        ledger -> OptionalLong.of(ledger.origin().startBlock()))
                .orElse(plannedStart);
        return new ExportStatus(phase, claimed, recorded, start, sourceHead, fault);
    }

    synchronized void recorded(Optional<Ledger> ledger) {
        claimed = true;
        recorded = ledger;
    }

    synchronized void wouldBeginAt(long block) {
        plannedStart = OptionalLong.of(block);
    }

    synchronized void sourceHead(OptionalLong block) {
        sourceHead = block;
    }

    /** An attempt has begun. A retry stays one until it succeeds, so that a stall does not flicker. */
    synchronized void working(Phase attempted) {
        if (phase != Phase.RETRYING) {
            phase = attempted;
        }
    }

    synchronized void settled(Phase reached, Optional<Fault> reason) {
        phase = reached;
        fault = reason;
    }
}
