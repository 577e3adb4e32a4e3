package dev.blockferry.control.catalog;

import dev.blockferry.destination.Ledger;
import dev.blockferry.engine.Columns;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.error.Fault;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.source.Chain;
import dev.blockferry.source.ReadGroup;
import dev.blockferry.source.Snapshot;
import dev.blockferry.source.Source;
import dev.blockferry.source.SourceError;
import dev.blockferry.source.SourceTable;
import dev.blockferry.source.TableRef;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one listing of a source's table shows.
 *
 * @param blocks null, and without columns, if it has no block yet or cannot be read
 * @param fault why it cannot be read, or what hides its later blocks
 */
public record TablePreview(
        String name,
        @Nullable BlockRange blocks,
        List<Ledger.Column> columns,
        @Nullable Fault fault) {

    /** For all tables together. A first listing reads the footer of every file. */
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private static final int AT_ONCE = 4;

    static List<TablePreview> of(Source source, List<TableRef> tables) {
        var group = new ReadGroup(new Object(), false);
        List<Callable<TablePreview>> looks = tables.stream()
                .<Callable<TablePreview>>map(table -> () -> look(source, table, group))
                .toList();
        // Not closed, which would wait for a listing that ignores its interruption.
        ExecutorService readers = Executors.newFixedThreadPool(
                AT_ONCE, Thread.ofPlatform().daemon().name("preview-", 1).factory());
        try {
            List<Future<TablePreview>> done = readers.invokeAll(looks, PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
            return IntStream.range(0, tables.size())
                    .mapToObj(i -> result(tables.get(i), done.get(i)))
                    .toList();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted during a preview", e);
        } finally {
            readers.shutdownNow();
        }
    }

    private static TablePreview look(Source source, TableRef table, ReadGroup group) {
        try (SourceTable opened = source.open(table, group)) {
            Snapshot snapshot = opened.snapshot();
            Fault obstacle = snapshot.obstacle().orElse(null);
            return snapshot instanceof Chain chain
                    ? new TablePreview(table.name(), chain.blocks(), Columns.describe(chain.schema()), obstacle)
                    : unread(table, obstacle);
        } catch (BlockferryException e) {
            return unread(table, e.fault());
        }
    }

    private static TablePreview result(TableRef table, Future<TablePreview> look) {
        return switch (look.state()) {
            case SUCCESS -> look.resultNow();
            case FAILED -> throw new IllegalStateException(look.exceptionNow());
            case CANCELLED, RUNNING ->
                unread(
                        table,
                        new Fault(
                                SourceError.SOURCE_STALLED,
                                "Not listed within %d s, as happens with many files. An export has no such limit."
                                        .formatted(PATIENCE.toSeconds())));
        };
    }

    private static TablePreview unread(TableRef table, @Nullable Fault fault) {
        return new TablePreview(table.name(), null, List.of(), fault);
    }
}
