package dev.blockferry.engine;

import com.google.common.collect.Sets;
import com.google.common.primitives.Longs;
import dev.blockferry.destination.AuditNotes.AddedColumns;
import dev.blockferry.destination.StoredRows;
import dev.blockferry.rows.BlockRange;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Source rows as they were stored before the table gained columns, with nulls in those. */
public final class EarlierRows {
    private final StoredRows stored;
    private final List<AddedColumns> additions;

    /** @param additions oldest first */
    public EarlierRows(StoredRows stored, BlockRange blocks, List<AddedColumns> additions) {
        this.stored = stored;
        this.additions = additions.stream()
                .dropWhile(added -> added.throughBlock() < blocks.first())
                .toList();
    }

    /** The fingerprints that the source's rows of these blocks had, and none has now. Reads them if there may be any. */
    public Set<Long> outdated(SourceReader source, BlockRange blocks) {
        Set<Long> then = new HashSet<>();
        Set<Long> now = new HashSet<>();
        if (!additions.isEmpty()) {
            source.forEachBatch(blocks, batch -> {
                long[] current = new long[batch.getRowCount()];
                stored.fingerprints(batch, current);
                now.addAll(Longs.asList(current));
                fingerprints(batch, source.allocator()).forEach(version -> then.addAll(Longs.asList(version)));
            });
        }
        return Sets.difference(then, now);
    }

    /** For each earlier set of columns that the blocks may have been written with, the fingerprints of a batch. */
    public List<long[]> fingerprints(VectorSchemaRoot batch, BufferAllocator allocator) {
        List<long[]> versions = new ArrayList<>();
        List<FieldVector> columns = new ArrayList<>(batch.getFieldVectors());
        List<FieldVector> blanks = new ArrayList<>();
        try {
            for (AddedColumns added : additions.reversed()) {
                columns.replaceAll(column -> {
                    if (!added.names().contains(column.getName())) {
                        return column;
                    }
                    Field field = column.getField();
                    blanks.add(new Field(field.getName(), FieldType.nullable(field.getType()), field.getChildren())
                            .createVector(allocator));
                    blanks.getLast().setValueCount(batch.getRowCount());
                    return blanks.getLast();
                });
                versions.add(new long[batch.getRowCount()]);
                stored.fingerprints(new VectorSchemaRoot(columns), versions.getLast());
            }
        } finally {
            blanks.forEach(FieldVector::close);
        }
        return versions;
    }
}
