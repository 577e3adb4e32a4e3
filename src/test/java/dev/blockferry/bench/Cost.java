package dev.blockferry.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** In seconds. */
record Cost(double wall, double clientCpu, double serverCpu) {
    private static final double TICKS_PER_SECOND = 100;

    interface Work {
        void run() throws Exception;
    }

    static Cost of(long clientPid, ProcessHandle postmaster, Work work) throws Exception {
        double client = cpu(clientPid);
        double server = cpuOfTree(postmaster);
        long start = System.nanoTime();
        work.run();
        double wall = (System.nanoTime() - start) / 1e9;
        return new Cost(wall, cpu(clientPid) - client, cpuOfTree(postmaster) - server);
    }

    /** The most memory that the process has had resident. */
    static long peakMegabytes(long pid) {
        try (Stream<String> status = Files.lines(Path.of("/proc/" + pid + "/status"))) {
            String line =
                    status.filter(each -> each.startsWith("VmHWM")).findFirst().orElseThrow();
            return Long.parseLong(line.replaceAll("\\D", "")) / 1024;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static double cpuOfTree(ProcessHandle parent) {
        return parent.descendants().mapToDouble(child -> cpu(child.pid())).sum() + cpu(parent.pid());
    }

    /** With that of children that have ended, which Java's own figure leaves out. */
    private static double cpu(long pid) {
        try {
            String stat = Files.readString(Path.of("/proc/" + pid + "/stat"));
            return Stream.of(stat.substring(stat.lastIndexOf(')') + 2).split(" "))
                            .skip(11)
                            .limit(4)
                            .mapToLong(Long::parseLong)
                            .sum()
                    / TICKS_PER_SECOND;
        } catch (IOException endedAndCountedByItsParent) {
            return 0;
        }
    }
}
