package dev.blockferry.bench;

import dev.blockferry.demo.Density;
import dev.blockferry.demo.SyntheticRows;
import dev.blockferry.demo.SyntheticTable;
import dev.blockferry.io.parquet.ParquetOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Inputs that are large in one way or another. */
final class Sizes {
    private static final int PARTITION_BLOCKS = 10;
    private static final int ROW_BYTES = 512;
    private static final int ROWS_PER_MEGABYTE = (1 << 20) / ROW_BYTES;

    private Sizes() {}

    static void tenfold(Rig rig) throws Exception {
        Path once = EvmData.synthetic(rig, "logs", 1);
        Path tenTimes = EvmData.synthetic(rig, "logs", 10);
        String small = rig.register(once);
        String large = rig.register(tenTimes);
        Extent fewer = Extent.read(once, "logs");
        Extent more = Extent.read(tenTimes, "logs");
        tenfold(rig, "logs", () -> rig.export(small, fewer, Map.of()), () -> rig.export(large, more, Map.of()));
        reportMemory(rig);
        tenfold(
                rig,
                "logs in partitions of " + PARTITION_BLOCKS + " blocks",
                () -> rig.exportPartitioned(small, fewer, PARTITION_BLOCKS),
                () -> rig.exportPartitioned(large, more, PARTITION_BLOCKS));
        reportMemory(rig);
    }

    private static void tenfold(Rig rig, String name, Callable<Rig.Export> once, Callable<Rig.Export> tenTimes)
            throws Exception {
        String larger = name + ", ten times";
        Map<String, List<Cost>> costs = rig.race(Map.of(
                name, () -> once.call().cost(), larger, () -> tenTimes.call().cost()));
        Report.target(larger + " / once", Report.ratio(costs.get(larger), costs.get(name), Cost::wall), 11);
    }

    /** A row group that was decoded once for each microbatch would show as several times the CPU. */
    static void rowGroup(Rig rig) throws Exception {
        long megabytes = rig.options.scaled(512);
        Extent table = new Extent("events", megabytes * ROWS_PER_MEGABYTE, megabytes - 1);
        String usual = incompressible(rig, "groups", table, ParquetOutput.Options.DEFAULT);
        String whole =
                incompressible(rig, "group", table, new ParquetOutput.Options(Long.MAX_VALUE, Integer.MAX_VALUE));
        Map<String, List<Cost>> costs = rig.race(Map.of(
                "row groups of 32 MB", () -> rig.export(usual, table, Map.of()).cost(),
                "one row group", () -> rig.export(whole, table, Map.of()).cost()));
        Report.target(
                "our CPU for one row group of " + megabytes + " MB / for small ones",
                Report.ratio(costs.get("one row group"), costs.get("row groups of 32 MB"), Cost::clientCpu),
                1.5);
        reportMemory(rig);
        rig.verify(rig.export(whole, table, Map.of()).job());
    }

    static void hugeBlock(Rig rig) throws Exception {
        long megabytes = rig.options.scaled(1024);
        Extent table = new Extent("events", megabytes * ROWS_PER_MEGABYTE, 0);
        Rig.Export export =
                rig.export(incompressible(rig, "block", table, ParquetOutput.Options.DEFAULT), table, Map.of());
        Report.costs("one block of " + megabytes + " MB, cold", List.of(export.cost()));
        reportMemory(rig);
        rig.verify(export.job());
    }

    /** Far more backfills than the memory budget lets decode at once. */
    static void crowd(Rig rig) throws Exception {
        int tables = 24;
        Path source = EvmData.synthetic(rig, "transactions", 1).resolve("transactions");
        Path folder = rig.scratch.resolve("crowd");
        List<Path> files;
        try (Stream<Path> walk = Files.walk(source)) {
            files = walk.filter(Files::isRegularFile).toList();
        }
        for (int table = 0; table < tables; table++) {
            Path copy = Files.createDirectories(folder.resolve("crowd" + table));
            for (Path file : files) {
                Files.createLink(copy.resolve(file.getFileName()), file);
            }
        }
        Extent each = Extent.read(folder, "crowd0");
        String dataset = rig.register(folder);
        Cost cost = rig.timeProduct(() -> {
            String job = rig.start(dataset, Map.of("end_block", each.lastBlock()));
            for (int table = 0; table < tables; table++) {
                rig.awaitPosition(job, "crowd" + table, each.lastBlock(), Duration.ofMillis(100));
            }
        });
        for (int table = 0; table < tables; table++) {
            rig.assertRows("crowd" + table, each.rows());
            rig.drop("crowd" + table);
        }
        Report.costs(tables + " backfills of " + each.rows() + " rows", List.of(cost));
        reportMemory(rig);
    }

    private static String incompressible(Rig rig, String name, Extent table, ParquetOutput.Options groups)
            throws IOException {
        Density density = Density.each(Math.toIntExact(table.rows() / (table.lastBlock() + 1)));
        return rig.register(rig.cached(
                name + "-" + table.rows(),
                folder -> new SyntheticTable(folder.resolve(table.name()), SyntheticRows.minimal(ROW_BYTES), 0, density)
                        .rowGroups(groups)
                        .extend(table.lastBlock())));
    }

    private static void reportMemory(Rig rig) {
        Report.line("peak resident memory of the process: %d MB", rig.peakMegabytes());
    }
}
