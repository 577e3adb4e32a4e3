package dev.blockferry.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.postgresql.PGConnection;

/** A backfill beside COPY of the same rows, encoded in advance. */
final class Backfill {
    private static final String DEFAULTS = "Blockferry, default settings";
    private static final String ONE_STREAM = "Blockferry, one stream";
    private static final String PARTITIONED = "Blockferry, partitioned, to COMPLETED";
    private static final String FLOOR = "floor: COPY into an identical table";
    private static final String STAND_IN = "ADBC stand-in: COPY into a plain table";
    private static final int PARTITIONS = 8;

    private Backfill() {}

    /** The first export is verified against the files, and every later load must have its checksum. */
    static void run(Rig rig, String name) throws Exception {
        Path folder = EvmData.folder(rig, name, 1);
        String dataset = rig.register(folder);
        Extent table = Extent.read(folder, name);
        Map<String, ?> oneStream = Map.of("max_streams", 1);
        rig.verify(rig.export(dataset, table, oneStream).job());
        String exported = "eth." + name;
        long partitionBlocks =
                Math.ceilDiv(rig.number("SELECT max(_block_num) - min(_block_num) + 1 FROM " + exported), PARTITIONS);
        Baseline floor = Baseline.encode(rig, "floor", exported, "*", "(LIKE " + exported + " INCLUDING ALL)");
        String plain = plainColumns(rig, exported);
        Baseline standIn = Baseline.encode(
                rig, "stand_in", exported, plain, "AS SELECT " + plain + " FROM " + exported + " WITH NO DATA");

        Map<String, List<Cost>> costs = rig.race(Map.of(
                FLOOR,
                floor::load,
                STAND_IN,
                standIn::load,
                DEFAULTS,
                () -> floor.checked(rig.export(dataset, table, Map.of()).cost(), exported),
                PARTITIONED,
                () -> floor.checked(
                        rig.exportPartitioned(dataset, table, partitionBlocks).cost(), exported),
                ONE_STREAM,
                () -> floor.checked(rig.export(dataset, table, oneStream).cost(), exported)));

        List<Cost> defaults = costs.get(DEFAULTS);
        Report.line("%d rows, %d MB as COPY", table.rows(), Files.size(floor.file()) >> 20);
        Report.target("one stream / floor", Report.ratio(costs.get(ONE_STREAM), costs.get(FLOOR), Cost::wall), 1.2);
        Report.target(
                "default settings / ADBC stand-in",
                Report.ratio(defaults, costs.get(STAND_IN), Cost::wall),
                name.equals("logs") ? 1 : 0.5);
        Report.target(
                "partitions of " + partitionBlocks + " blocks / ADBC stand-in",
                Report.ratio(costs.get(PARTITIONED), costs.get(STAND_IN), Cost::wall),
                name.equals("logs") ? 0.95 : 0.5);
        Report.target(
                "our CPU / the server's for the ADBC stand-in",
                Report.median(defaults, Cost::clientCpu) / Report.median(costs.get(STAND_IN), Cost::serverCpu),
                1.0 / 3);
    }

    static void verify(Rig rig) throws Exception {
        for (String name : List.of("logs", "transactions")) {
            Path folder = EvmData.folder(rig, name, 1);
            String dataset = rig.register(folder);
            Extent table = Extent.read(folder, name);
            Map<String, List<Cost>> costs = rig.race(Map.of(
                    "export " + name,
                    () -> rig.export(dataset, table, Map.of()).cost(),
                    "verify " + name,
                    () -> rig.verify(rig.export(dataset, table, Map.of()).job())));
            Report.target(
                    "verify / export, " + name,
                    Report.ratio(costs.get("verify " + name), costs.get("export " + name), Cost::wall),
                    1);
        }
    }

    /** ADBC's driver keeps uint64 in a bigint and refuses structs, so its table has less to hold than ours. */
    private static String plainColumns(Rig rig, String table) {
        return String.join(", ", rig.warehouse.query("""
                SELECT format(CASE format_type(atttypid, atttypmod) WHEN 'numeric(20,0)' THEN '%%I::bigint' ELSE '%%I' END, attname)
                FROM pg_attribute WHERE attrelid = '%s'::regclass AND attnum > 0 AND atttypid <> 'jsonb'::regtype
                ORDER BY attnum
                """.formatted(table)));
    }

    private record Baseline(Rig rig, String table, Path file, List<String> checksum) {
        static Baseline encode(Rig rig, String table, String source, String columns, String definition)
                throws IOException, SQLException {
            Path file = rig.scratch.resolve(table + ".copy");
            String rows = "(SELECT " + columns + " FROM " + source + ")";
            try (Connection connection = rig.warehouse.connect();
                    OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
                connection.unwrap(PGConnection.class).getCopyAPI().copyOut("COPY " + rows + " TO STDOUT BINARY", out);
            }
            rig.warehouse.execute("CREATE TABLE " + table + " " + definition);
            return new Baseline(rig, table, file, checksum(rig, rows));
        }

        Cost load() throws Exception {
            rig.warehouse.execute("TRUNCATE " + table);
            rig.warehouse.execute("CHECKPOINT");
            try (Connection connection = rig.warehouse.connect();
                    InputStream in = Files.newInputStream(file)) {
                var copy = connection.unwrap(PGConnection.class).getCopyAPI();
                return checked(rig.timeHere(() -> copy.copyIn("COPY " + table + " FROM STDIN BINARY", in)), table);
            }
        }

        Cost checked(Cost cost, String loaded) {
            assertThat(checksum(rig, loaded)).as(loaded).isEqualTo(checksum);
            return cost;
        }

        private static List<String> checksum(Rig rig, String rows) {
            return rig.warehouse.query("SELECT count(*), sum(hash_record_extended(t, 0)) FROM " + rows + " t");
        }
    }
}
