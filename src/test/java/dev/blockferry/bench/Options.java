package dev.blockferry.bench;

import dev.blockferry.testing.PostgresCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

final class Options {
    @Option(names = "--scale", description = "Multiplies every size. Targets apply at 1.")
    double scale = 1;

    @Option(names = "--rounds", description = "Timed rounds, after the warm-up.")
    int rounds = 5;

    @Option(names = "--data", description = "An Amp dataset with logs and transactions, in place of the synthetic one.")
    Path data;

    @Option(names = "--work", description = "Keeps synthetic data between runs, and the logs of the last run.")
    Path work = Path.of(System.getProperty("bench.work", "target/bench"));

    @Option(names = "--postgres", description = "The folder above the server's bin; the embedded one lacks lz4.")
    Path postgres = PostgresCluster.installed().orElse(null);

    @Option(names = "--jvm-flag", description = "For the product, such as -XX:StartFlightRecording=... Repeatable.")
    List<String> jvmFlags = new ArrayList<>();

    long scaled(long size) {
        return Math.max(1, Math.round(size * scale));
    }
}
