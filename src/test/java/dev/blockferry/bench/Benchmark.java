package dev.blockferry.bench;

import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Measures the whole product through its API. A wrong row fails the run; a missed target is only reported. */
@Command(
        name = "bench/run",
        mixinStandardHelpOptions = true,
        showDefaultValues = true,
        description = "Measures Blockferry beside pre-encoded COPY, on a private PostgreSQL server. Needs Linux.")
public final class Benchmark implements Callable<Integer> {
    enum Scenario {
        LOGS,
        TRANSACTIONS,
        EVENTS,
        TENFOLD,
        PARTITIONS,
        ROW_GROUP,
        HUGE_BLOCK,
        CROWD,
        LATE_START,
        LATENCY,
        NODE_LATENCY,
        IDLE,
        RETIRE,
        VERIFY;

        void measure(Rig rig) throws Exception {
            switch (this) {
                case LOGS, TRANSACTIONS -> Backfill.run(rig, toString());
                case EVENTS -> Decoding.run(rig);
                case TENFOLD -> Sizes.tenfold(rig);
                case PARTITIONS -> Partitions.run(rig);
                case ROW_GROUP -> Sizes.rowGroup(rig);
                case HUGE_BLOCK -> Sizes.hugeBlock(rig);
                case CROWD -> Sizes.crowd(rig);
                case LATE_START -> Head.lateStart(rig);
                case LATENCY -> Head.latency(rig);
                case NODE_LATENCY -> NodeHead.latency(rig);
                case IDLE -> Head.idle(rig);
                case RETIRE -> Head.retire(rig);
                case VERIFY -> Backfill.verify(rig);
            }
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    @Parameters(
            paramLabel = "SCENARIO",
            showDefaultValue = CommandLine.Help.Visibility.NEVER,
            description = "Any of ${COMPLETION-CANDIDATES}; all by default.")
    private List<Scenario> scenarios = List.of(Scenario.values());

    @Mixin
    private Options options;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Benchmark()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        for (Scenario scenario : scenarios) {
            try (Rig rig = new Rig(options)) {
                if (scenario == scenarios.getFirst()) {
                    Report.line("%s", rig.describe());
                }
                Report.line("%n## %s", scenario);
                scenario.measure(rig);
            }
        }
        return 0;
    }
}
