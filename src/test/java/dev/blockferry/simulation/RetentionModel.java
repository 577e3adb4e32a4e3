package dev.blockferry.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.destination.protocol.Change;
import dev.blockferry.engine.Retention;
import dev.blockferry.simulation.Warehouse.Stored;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Checks each commit of a table with retention against the one before. */
final class RetentionModel {
    private final Rig rig;
    private final RandomChain chain;
    private List<Stored> rows = List.of();
    private int changes;
    private long floor = -1;

    RetentionModel(Rig rig, RandomChain chain) {
        this.rig = rig;
        this.chain = chain;
    }

    /** @param retention of the job that committed */
    void committed(Ledger ledger, Retention retention) {
        List<Change> log = rig.warehouse.changes();
        List<Change> logged = log.subList(changes, log.size());
        Set<Stored> left = Set.copyOf(rig.warehouse.stored());
        for (Stored gone : rows.stream().filter(row -> !left.contains(row)).toList()) {
            long block = gone.row().block();
            Change change = logged.stream()
                    .filter(entry ->
                            entry.firstBlock() <= block && (entry.lastBlock() == null || block <= entry.lastBlock()))
                    .findAny()
                    .orElseThrow(() -> new AssertionError("a removal that is not in the change log: " + gone));
            if (change.kind() == Change.Kind.RETENTION) {
                assertThat(isInWindow(gone.row(), retention, ledger.position().block()))
                        .as("%s was removed inside its window, %s", gone, retention)
                        .isFalse();
                assertThat(block)
                        .as("a row that expired")
                        .isLessThan(ledger.origin().floor());
            }
        }
        if (floor >= 0 && ledger.origin().floor() > floor) {
            assertThat(logged).as("changes of a commit that raised the floor").anyMatch(RetentionModel::isRetention);
            assertThat(left)
                    .as("rows below a floor that rose")
                    .noneMatch(row -> !row.retired()
                            && row.row().block() < ledger.origin().floor());
        }
        requireSourceRows(ledger);
        accept(ledger);
    }

    /** After a rebuild, whose commits were another table's. */
    void switched(Ledger ledger, List<Row> old, Retention retention) {
        long position = ledger.position().block();
        // A reorg may have shortened the chain since the rebuild measured its window.
        long reached = Math.max(position, chain.highestHead());
        assertThat(old)
                .as("rows inside the window that a rebuild left out")
                .noneMatch(row -> row.block() < ledger.origin().coveredFrom()
                        && isInWindow(row, retention, reached)
                        && rig.source.rows(row.block(), row.block()).contains(row));
        requireSourceRows(ledger);
        accept(ledger);
    }

    /** Takes the table as it is. */
    void accept(Ledger ledger) {
        rows = rig.warehouse.stored();
        changes = rig.warehouse.changes().size();
        floor = ledger.origin().floor();
    }

    private boolean isInWindow(Row row, Retention retention, long position) {
        return isInWindow(row, retention, position, rig.now);
    }

    static boolean isInWindow(Row row, Retention retention, long position, Instant now) {
        return !retention.isLimited()
                || retention.blocks().stream().anyMatch(blocks -> row.block() > position - blocks)
                || retention.age().stream().anyMatch(age -> !row.time().isBefore(now.minus(age)));
    }

    private void requireSourceRows(Ledger ledger) {
        long first = ledger.origin().coveredFrom();
        List<Row> wanted = rig.source.issuerOf(ledger.position()).stream()
                .filter(block -> first <= block.number()
                        && block.number() <= ledger.position().block())
                .flatMap(block -> block.rows().stream())
                .sorted()
                .toList();
        List<Row> stored = new ArrayList<>(rig.warehouse.liveRows());
        stored.removeIf(row -> row.block() < first);
        if (rig.policy == ReorgPolicy.APPEND) {
            assertThat(wanted).as("rows from block %d on", first).allMatch(stored::remove);
        } else {
            assertThat(stored).as("rows from block %d on", first).isEqualTo(wanted);
        }
    }

    private static boolean isRetention(Change change) {
        return change.kind() == Change.Kind.RETENTION;
    }
}
