package dev.blockferry.bench;

import com.google.errorprone.annotations.FormatMethod;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

final class Report {
    private Report() {}

    @FormatMethod
    static void line(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }

    static void target(String what, double measured, double limit) {
        line("%-64s %8.3f  target %5.2f  %s", what, measured, limit, measured <= limit ? "met" : "MISSED");
    }

    static void costs(String contender, List<Cost> runs) {
        var wall = runs.stream().mapToDouble(Cost::wall).summaryStatistics();
        line(
                "%-40s %7.3f s (%.3f to %.3f)  CPU: client %6.2f s, server %6.2f s",
                contender,
                median(runs, Cost::wall),
                wall.getMin(),
                wall.getMax(),
                median(runs, Cost::clientCpu),
                median(runs, Cost::serverCpu));
    }

    static double ratio(List<Cost> runs, List<Cost> baseline, ToDoubleFunction<Cost> figure) {
        return median(runs, figure) / median(baseline, figure);
    }

    static double median(List<Cost> runs, ToDoubleFunction<Cost> figure) {
        double[] sorted = runs.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
    }
}
