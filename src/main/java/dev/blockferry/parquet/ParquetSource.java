package dev.blockferry.parquet;

import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.Blocks;
import dev.blockferry.source.Source;
import dev.blockferry.source.SourceError;
import dev.blockferry.source.SourceTable;
import dev.blockferry.source.TableRef;
import dev.blockferry.storage.Folder;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

public final class ParquetSource implements Source {
    private static final List<String> USUAL_BLOCK_COLUMNS = List.of(Blocks.COLUMN, "block_number", "block_num");

    private final Folder dataset;
    private final List<String> blockColumns;

    /** @param dataset holds one folder per table, or cryo's files */
    public ParquetSource(Folder dataset, @Nullable String blockColumn) {
        this.dataset = dataset;
        this.blockColumns = blockColumn == null ? USUAL_BLOCK_COLUMNS : List.of(blockColumn);
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(Capability.STATISTICS);
    }

    @Override
    public List<TableRef> tables() {
        return TablePlace.all(dataset).keySet().stream()
                .map(name -> new TableRef(name, null))
                .toList();
    }

    @Override
    public SourceTable open(TableRef table) {
        if (table.revision() != null) {
            throw new BlockferryException(
                    SourceError.SOURCE_UNSUPPORTED,
                    "Plain Parquet tables have no revisions. Leave out the revision of " + table.name() + ".");
        }
        return new ParquetTable(dataset, table.name(), blockColumns);
    }
}
