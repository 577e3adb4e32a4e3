package dev.blockferry.parquet;

import dev.blockferry.columnar.Schemas;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.Blocks;
import dev.blockferry.source.SourceError;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** @param fromFolders the columns whose values are in the names of partition folders alone */
record TableColumns(Schema schema, Set<String> fromFolders) {
    /** Writers differ in which columns they call required, so none is, and a later file cannot change the schema. */
    static TableColumns of(String location, Collection<Part> parts) {
        // Polars gives the columns of an empty frame whatever type it likes.
        Part model = parts.stream()
                .filter(part -> part.rows() > 0)
                .findFirst()
                .orElse(parts.iterator().next());
        Schema stored = model.file().schema();
        Set<String> fromFolders = new LinkedHashSet<>();
        for (Part part : parts) {
            if (part.rows() > 0) {
                Schemas.difference(stored, part.file().schema()).ifPresent(difference -> {
                    throw new BlockferryException(
                            SourceError.SOURCE_INVALID,
                            location + "/" + part.name() + " " + difference + ", unlike " + model.name()
                                    + ". Write all files of a table with the same columns.");
                });
            }
            fromFolders.addAll(part.partition().folders().keySet());
        }
        List<Field> fields = new ArrayList<>();
        for (Field field : stored.getFields()) {
            fromFolders.remove(field.getName());
            fields.add(
                    field.getName().equals(Blocks.COLUMN)
                            ? field
                            : new Field(
                                    field.getName(),
                                    new FieldType(true, field.getType(), null, field.getMetadata()),
                                    field.getChildren()));
        }
        fromFolders.forEach(name -> fields.add(Field.nullable(name, ArrowType.Utf8.INSTANCE)));
        return new TableColumns(new Schema(fields), fromFolders);
    }
}
