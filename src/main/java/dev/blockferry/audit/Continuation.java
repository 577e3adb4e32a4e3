package dev.blockferry.audit;

import dev.blockferry.destination.Correction;
import dev.blockferry.destination.DestinationError;
import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.Writer;
import dev.blockferry.engine.Admission;
import dev.blockferry.engine.Assignment;
import dev.blockferry.engine.Columns;
import dev.blockferry.engine.Engine;
import dev.blockferry.engine.ExportError;
import dev.blockferry.engine.ForkFinder;
import dev.blockferry.engine.Reconciler;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.source.Chain;
import java.util.List;
import java.util.OptionalLong;

/**
 * Carries a table over to a new dataset version that only adds columns. Rows already exported stay as they are, with
 * nulls in the new columns, until a repair fills them in.
 */
record Continuation(Engine engine, Assignment assignment) {

    void apply(Chain chain, Layout layout, Ledger recorded) {
        Admission.checkNetworks(layout, recorded);
        Admission.checkPolicy(layout.policy(), recorded);
        Layout shared = sharedColumns(layout, recorded);
        long position = recorded.position().block();
        Subject.requireHead(chain, position);

        OptionalLong fork =
                ForkFinder.firstDifference(engine.reader(chain, shared), recorded, assignment.target(), position);
        if (fork.isPresent() && fork.getAsLong() < recorded.horizon()) {
            throw new BlockferryException(
                    ExportError.DATASET_VERSION_CHANGED,
                    "The new version's rows differ from the table's at or below block %d, so continuing would mix the two. Set on_version_change to rebuild."
                            .formatted(fork.getAsLong()));
        }
        assignment.confirmLease();
        assignment.target().addColumns(layout);
        try (Writer writer = assignment.claim(layout)) {
            if (writer.ledger().filter(recorded::equals).isEmpty()) {
                return;
            }
            Reconciler.Resume resume = Reconciler.rewind(recorded, List.of(), chain, fork.orElse(position + 1));
            if (!(resume.correction() instanceof Correction.None)) {
                assignment.commitWithoutRows(writer, resume.correction(), resume.ledger(), List.of());
            }
            Ledger ledger = resume.ledger()
                    .withOrigin(recorded.origin()
                            .withVersion(assignment.spec().manifestHash(), Columns.describe(layout.schema())));
            assignment.commitWithoutRows(
                    writer,
                    new Correction.Redigest(new BlockRange(0, Math.max(0, position))),
                    ledger,
                    engine.reader(chain, layout).recentDigests(ledger));
        }
    }

    /** The layout without its new columns. Refuses one that does more than add some. */
    static Layout sharedColumns(Layout layout, Ledger recorded) {
        List<Ledger.Column> old = recorded.origin().columns();
        List<Ledger.Column> now = Columns.describe(layout.schema());
        if (!now.stream().filter(old::contains).toList().equals(old)) {
            List<String> lost = Admission.namesNotIn(old, now);
            throw new BlockferryException(
                    DestinationError.SCHEMA_MISMATCH,
                    "Continuing can only add columns, but %s. Set on_version_change to rebuild."
                            .formatted(
                                    lost.isEmpty()
                                            ? "their order changed"
                                            : "these are gone or of another type: " + lost));
        }
        return new Layout(
                Columns.select(
                        layout.schema(), old.stream().map(Ledger.Column::name).toList()),
                layout.policy(),
                layout.networks(),
                layout.exportTables());
    }
}
