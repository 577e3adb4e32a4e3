package dev.blockferry.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blockferry.destination.Destination;
import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.Target;
import dev.blockferry.engine.Assignment;
import dev.blockferry.engine.Engine;
import dev.blockferry.engine.ExportSpec;
import dev.blockferry.engine.ExportStatus;
import dev.blockferry.engine.Step;
import dev.blockferry.engine.TableExport;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;

/** Exports a new version into a table beside the old one, and swaps the two once it has caught up. */
final class Rebuild {
    /** Leaves room for the suffix, and for those that a destination adds, in the shortest limit on names. */
    private static final int NAME_PREFIX_BYTES = 32;

    private final Assignment assignment;
    private final Layout layout;
    private final Target beside;
    private final long oldPosition;
    private final Assignment besideAssignment;
    private final TableExport export;

    Rebuild(Engine engine, Assignment assignment, Destination destination, Target target, Layout layout, Ledger old) {
        this.assignment = assignment;
        this.layout = layout;
        beside = beside(target, assignment.spec());
        oldPosition = old.position().block();
        besideAssignment = new Assignment(
                besideSpec(assignment.spec(), old, beside),
                assignment.source(),
                destination.table(beside),
                assignment.traits(),
                assignment.supervisor());
        export = engine.export(besideAssignment);
    }

    /** The same for the same rebuild, so that any worker or later job resumes it. Known without the source. */
    static Target beside(Target target, ExportSpec spec) {
        String identity = String.join(
                "\n", target.table(), spec.manifestHash(), spec.policy().label(), String.join("\n", spec.columns()));
        String prefix = target.table();
        while (prefix.getBytes(UTF_8).length > NAME_PREFIX_BYTES) {
            prefix = prefix.substring(0, prefix.offsetByCodePoints(prefix.length(), -1));
        }
        String id = UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)).toString().substring(0, 8);
        return new Target(prefix + "__rebuild_" + id, target.dataset(), target.sourceTable());
    }

    private static ExportSpec besideSpec(ExportSpec spec, Ledger old, Target beside) {
        ExportSpec.Bounds bounds = spec.bounds();
        long floor = old.origin().floor();
        OptionalLong start = bounds.startBlock().isEmpty() && floor > 0 ? OptionalLong.of(floor) : bounds.startBlock();
        return new ExportSpec(
                spec.manifestHash(),
                spec.columns(),
                List.of(beside.table()),
                spec.policy(),
                new ExportSpec.Bounds(start, bounds.endBlock(), bounds.confirmations(), bounds.maxReorgDepth()),
                spec.pace());
    }

    Assignment assignment() {
        return besideAssignment;
    }

    TableExport export() {
        return export;
    }

    /** A new version that is still syncing is at its own head long before it can stand in for the old table. */
    boolean hasCaughtUp(Step last) {
        ExportStatus status = export.status();
        return last instanceof Step.Completed
                || (status.phase() == ExportStatus.Phase.FOLLOWING
                        && status.recorded()
                                .filter(ledger -> ledger.position().block() >= oldPosition)
                                .isPresent());
    }

    void switchOver() {
        export.release();
        assignment.target().replaceWith(beside, layout, assignment::confirmLease);
    }
}
