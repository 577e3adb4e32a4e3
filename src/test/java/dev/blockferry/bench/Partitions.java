package dev.blockferry.bench;

import dev.blockferry.demo.Density;
import dev.blockferry.demo.SyntheticTable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What thousands of partitions cost. The rows are narrow, so that they hide little of it. */
final class Partitions {
    private static final int ROWS_PER_BLOCK = 1_000;
    private static final int PARTITION_BLOCKS = 10;
    private static final int WARM_UP_ROUNDS = 30;
    private static final Duration CLOSELY = Duration.ofMillis(1);

    private Partitions() {}

    static void run(Rig rig) throws Exception {
        Table small = Table.write(rig, 2);
        Table medium = Table.write(rig, Math.max(3, rig.options.scaled(200)));
        Table large = Table.write(rig, 10 * medium.partitions());

        var costs = rig.race(Map.of(medium.label(), medium::backfill, large.label(), large::backfill));
        Report.target(
                "backfill: " + large.label() + " / a tenth",
                Report.ratio(costs.get(large.label()), costs.get(medium.label()), Cost::wall),
                11);
        Report.line("peak resident memory: %d MB", rig.peakMegabytes());

        AtHead few = small.follow();
        AtHead many = large.follow();
        Report.target(
                "commit at the head / on a small table", Report.ratio(many.commits(), few.commits(), Cost::wall), 1.5);
        Report.target(
                "reorg at the head / on a small table", Report.ratio(many.reorgs(), few.reorgs(), Cost::wall), 1.5);
    }

    private record AtHead(List<Cost> commits, List<Cost> reorgs) {}

    private record Table(Rig rig, String name, long partitions, SyntheticTable chain, String dataset) {
        static Table write(Rig rig, long partitions) throws Exception {
            String name = "events" + partitions;
            Path folder = rig.scratch.resolve(name);
            SyntheticTable chain = SyntheticTable.minimal(folder.resolve(name), 0, Density.each(ROWS_PER_BLOCK))
                    .extend(partitions * PARTITION_BLOCKS - 1, 1_000);
            return new Table(rig, name, partitions, chain, rig.register(folder));
        }

        String label() {
            return "%d rows, %d partitions".formatted(partitions * PARTITION_BLOCKS * ROWS_PER_BLOCK, partitions);
        }

        Cost backfill() throws Exception {
            return rig.exportPartitioned(dataset, new Extent(name, rows(), chain.head()), PARTITION_BLOCKS)
                    .cost();
        }

        /** Continues the last backfill, if there was one. Every tenth block begins a partition, and some reorgs span two. */
        AtHead follow() throws Exception {
            String job = rig.start(dataset, Rig.partitioned(name, PARTITION_BLOCKS));
            awaitHead(job);
            List<Cost> commits = new ArrayList<>();
            List<Cost> reorgs = new ArrayList<>();
            long warmUp = rig.options.scaled(WARM_UP_ROUNDS);
            for (int round = 0; round < warmUp + 10L * rig.options.rounds; round++) {
                chain.extend(chain.head() + 1);
                Cost commit = awaitHead(job);
                chain.extend(chain.head() + 1);
                awaitHead(job);
                chain.reorg(chain.head() - 1, chain.head() + 1, "fork" + round);
                Cost reorg = awaitHead(job);
                if (round >= warmUp) {
                    commits.add(commit);
                    reorgs.add(reorg);
                }
            }
            rig.stop(job);
            rig.assertRows(name, rows());
            rig.verify(job);
            Report.costs("commit, from " + partitions + " partitions", commits);
            Report.costs("reorg, from " + partitions + " partitions", reorgs);
            return new AtHead(commits, reorgs);
        }

        /** Without CPU times: reading them would take longer than the commit. */
        private Cost awaitHead(String job) throws Exception {
            long start = System.nanoTime();
            rig.awaitPosition(job, name, chain.head(), CLOSELY);
            return new Cost((System.nanoTime() - start) / 1e9, 0, 0);
        }

        private long rows() {
            return (chain.head() + 1) * ROWS_PER_BLOCK;
        }
    }
}
