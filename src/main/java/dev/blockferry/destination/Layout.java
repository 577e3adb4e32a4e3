package dev.blockferry.destination;

import java.util.List;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * What an export writes into a table.
 *
 * @param networks each gets a row in {@code amp_export_state}
 * @param exportTables the target names of all the job's tables, this one included, so that the view of complete
 *     blocks also counts those that have not begun
 * @param recordsFiles whether the state lists the source's files, as it must where there are no block hashes
 */
public record Layout(
        Schema schema,
        ReorgPolicy policy,
        List<String> networks,
        List<String> exportTables,
        boolean recordsFiles,
        Membership membership,
        TableDesign design) {
    public Layout {
        networks = List.copyOf(networks);
        exportTables = exportTables.stream().sorted().toList();
    }

    public Layout(Schema schema, ReorgPolicy policy, List<String> networks, List<String> exportTables) {
        this(schema, policy, networks, exportTables, false, Membership.UNNAMED, TableDesign.PLAIN);
    }

    public Layout as(Membership changed) {
        return new Layout(schema, policy, networks, exportTables, recordsFiles, changed, design);
    }

    public Layout withSchema(Schema changed) {
        return new Layout(changed, policy, networks, exportTables, recordsFiles, membership, design);
    }

    public Layout withDesign(TableDesign changed) {
        return new Layout(schema, policy, networks, exportTables, recordsFiles, membership, changed);
    }
}
