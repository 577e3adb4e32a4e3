package dev.blockferry.engine.verify;

import dev.blockferry.engine.ExportSpec;
import dev.blockferry.engine.verify.Operation.Progress;
import dev.blockferry.engine.verify.Operation.Work;
import java.util.Optional;
import java.util.function.Function;

/** One step of a verify or repair, kept out of the blocks that the table has given up, before it began or since. */
record AboveTheFloor(TableAndSource table, Scope scope, Function<Scope, Work> work) implements Work {
    @Override
    public Progress step(Optional<Report> before) {
        long floor = table.ledger().origin().floor();
        Optional<Report> resumed = before.map(report -> report.atFloor(floor))
                // Once all that it began with has expired, only a new beginning can say anything of the table.
                .filter(report -> !report.hasExpired() || scope.endBlock().isPresent());
        FloorNotes notes = resumed.map(Report::floor).orElseGet(() -> new FloorNotes(floor, keptFrom(floor), null));
        Progress progress = work.apply(narrowed(notes)).step(resumed);
        return new Progress(
                progress.report().map(report -> report.floor() == null ? report.withFloor(notes) : report),
                progress.next());
    }

    /** A window that was widened reaches below the floor, and may be loaded. */
    private long keptFrom(long floor) {
        ExportSpec spec = table.context().spec();
        long start = scope.startBlock().orElse(floor);
        if (start >= floor || !spec.retention().isLimited()) {
            return 0;
        }
        long last = Math.min(table.position(), spec.bounds().target(table.chain()));
        return Math.min(
                floor,
                table.engine().window(spec, table.chain(), table.layout()).firstBlock(start, last));
    }

    /** Under retention, any rows below the floor are on their way out. */
    private Scope narrowed(FloorNotes notes) {
        return scope.startBlock().isPresent()
                        || table.context().spec().retention().isLimited()
                ? scope.from(Math.max(scope.startBlock().orElse(notes.block()), notes.keptFrom()))
                : scope;
    }
}
