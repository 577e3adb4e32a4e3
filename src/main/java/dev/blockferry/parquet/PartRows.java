package dev.blockferry.parquet;

import dev.blockferry.columnar.ParquetFile;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.RowStream;
import dev.blockferry.source.SourceError;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** The rows of a range, with the columns that partition folders stand for. */
final class PartRows implements RowStream {
    private final Runnable relist;
    private final Schema wanted;
    private final Schema stored;
    private final BufferAllocator allocator;
    private final Map<String, VarCharVector> constants = new LinkedHashMap<>();
    private final Iterator<Map.Entry<Run, List<ParquetFile>>> runs;
    private @Nullable Open open;

    /** What files must share to be read as one stream, which reads ahead and fills batches across them. */
    private record Run(BlockRange range, List<Optional<String>> values) {}

    private record Open(Run run, RowStream rows) {}

    PartRows(ParquetChain chain, BlockRange range, Schema wanted, BufferAllocator allocator) {
        this.relist = chain.relist();
        this.wanted = wanted;
        this.allocator = allocator;
        List<Field> inFiles = new ArrayList<>();
        for (Field field : wanted.getFields()) {
            if (chain.columns().fromFolders().contains(field.getName())) {
                constants.put(field.getName(), new VarCharVector(field, allocator));
            } else {
                inFiles.add(field);
            }
        }
        this.stored = new Schema(inFiles);
        Map<Run, List<ParquetFile>> files = new LinkedHashMap<>();
        chain.parts().overlapping(range).forEach(part -> {
            Run run = new Run(
                    part.isClipped() ? part.within(range) : range,
                    constants.keySet().stream().map(part.partition()::value).toList());
            files.computeIfAbsent(run, _ -> new ArrayList<>()).add(part.file());
        });
        this.runs = files.entrySet().iterator();
    }

    @Override
    public @Nullable VectorSchemaRoot next() {
        try {
            while (open != null || runs.hasNext()) {
                if (open == null) {
                    var run = runs.next();
                    open = new Open(
                            run.getKey(),
                            ParquetFile.read(
                                    run.getValue().iterator(), run.getKey().range(), stored, allocator));
                }
                VectorSchemaRoot batch = open.rows().next();
                if (batch != null) {
                    return constants.isEmpty() ? batch : withConstants(batch, open.run());
                }
                open.rows().close();
                open = null;
            }
            return null;
        } catch (BlockferryException e) {
            if (e.code() == SourceError.SOURCE_CHANGED) {
                relist.run();
            }
            throw e;
        }
    }

    private VectorSchemaRoot withConstants(VectorSchemaRoot batch, Run run) {
        Iterator<Optional<String>> values = run.values().iterator();
        for (VarCharVector vector : constants.values()) {
            vector.reset();
            values.next().map(value -> value.getBytes(StandardCharsets.UTF_8)).ifPresent(bytes -> {
                for (int row = 0; row < batch.getRowCount(); row++) {
                    vector.setSafe(row, bytes);
                }
            });
            vector.setValueCount(batch.getRowCount());
        }
        List<FieldVector> vectors = wanted.getFields().stream()
                .map(Field::getName)
                .<FieldVector>map(name -> constants.containsKey(name) ? constants.get(name) : batch.getVector(name))
                .toList();
        return new VectorSchemaRoot(wanted, vectors, batch.getRowCount());
    }

    @Override
    public void close() {
        if (open != null) {
            open.rows().close();
        }
        constants.values().forEach(VarCharVector::close);
    }
}
