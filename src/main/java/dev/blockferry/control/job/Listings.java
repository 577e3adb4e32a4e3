package dev.blockferry.control.job;

import static java.util.Objects.requireNonNull;

import dev.blockferry.engine.Confirmations;
import dev.blockferry.engine.ExportError;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.source.Chain;
import dev.blockferry.source.ReadGroup;
import dev.blockferry.source.Source;
import dev.blockferry.source.SourceTable;
import dev.blockferry.source.TableRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One look at each source table, however many tables are made from it. */
final class Listings implements AutoCloseable {
    private final Source source;
    private final Map<String, TableRef> tables;
    private final boolean needed;
    private final Confirmations confirmations;
    private final ReadGroup group = new ReadGroup(new Object(), false);
    private final List<SourceTable> opened = new ArrayList<>();
    private final Map<String, Optional<Chain>> seen = new HashMap<>();

    Listings(Source source, Map<String, TableRef> tables, boolean needed, Confirmations confirmations) {
        this.source = source;
        this.tables = tables;
        this.needed = needed;
        this.confirmations = confirmations;
    }

    TableRef table(String name) {
        return requireNonNull(tables.get(name));
    }

    /** A source that cannot be read now is the worker's to report and retry, unless the request depends on its head. */
    Optional<Chain> of(String name) {
        return seen.computeIfAbsent(name, _ -> {
            try {
                opened.add(source.open(table(name), group));
                if (!(opened.getLast().snapshot() instanceof Chain chain)) {
                    return Optional.empty();
                }
                var _ = confirmations.lastConfirmed(chain);
                return Optional.of(chain);
            } catch (BlockferryException e) {
                if (needed || e.code() == ExportError.FINALITY_UNKNOWN) {
                    throw e;
                }
                return Optional.empty();
            }
        });
    }

    @Override
    public void close() {
        opened.forEach(SourceTable::close);
    }
}
