package dev.blockferry.cli;

import dev.blockferry.api.job.OperationInfo;
import dev.blockferry.api.job.OperationInfo.BlockDifference;
import dev.blockferry.api.job.OperationInfo.OperationKind;
import dev.blockferry.api.job.OperationInfo.TableReport;
import dev.blockferry.control.job.JobStatus;
import dev.blockferry.engine.TableState;
import dev.blockferry.engine.verify.Report.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Follows an operation, and reports what it found. */
final class OperationWatch {
    private record Sample(long block, long nanos) {}

    /** The API gives an operation no rate, so it is measured from the first reply seen. */
    private final Map<String, Sample> firstSeen = new HashMap<>();

    static Exit await(RootCommand session, long id, WaitOptions patience) {
        ApiReply<OperationInfo> last = Display.follow(
                session,
                patience,
                Endpoint.GET_OPERATION.of(id),
                new OperationWatch()::frame,
                reply -> WaitOptions.hasEnded(reply.value().status()));
        OperationInfo operation = last.value();
        session.print(last.json(), () -> report(operation));
        if (operation.status() != JobStatus.COMPLETED) {
            return Exit.FAILED;
        }
        if (operation.kind() != OperationKind.VERIFY) {
            return Exit.OK;
        }
        // A verdict that only a newer server knows is no proof of equality.
        boolean equal = operation.tables().values().stream().allMatch(table -> Boolean.TRUE.equals(table.equal()));
        return differs(operation) ? Exit.CHECK_FAILED : equal ? Exit.OK : Exit.INCOMPLETE;
    }

    private static boolean differs(OperationInfo operation) {
        return operation.tables().values().stream().anyMatch(table -> table.verdict() == Verdict.DIFFERS);
    }

    static String kind(OperationInfo operation) {
        return Text.name(operation.kind()).toLowerCase(Locale.ROOT);
    }

    Frame frame(OperationInfo operation) {
        List<Frame.Row> rows = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        operation.tables().forEach((name, table) -> {
            rows.add(row(name, table));
            if (table.error() != null) {
                notes.add(name + ": " + Text.error(table.error()));
            }
        });
        notes.addAll(UsageNotes.checks(operation.tables(), TableReport::checks, TableReport::loweredChecks));
        String title = "Operation " + operation.id() + " (" + kind(operation) + " of job " + operation.jobId() + ") is "
                + Text.name(operation.status()) + ".";
        return new Frame(
                title, List.of("BLOCK", "BLOCKS/S", "LEFT"), rows, notes, UsageNotes.calls("Calls", operation.calls()));
    }

    private Frame.Row row(String name, TableReport table) {
        boolean done = table.state() == TableState.COMPLETED;
        Long current = table.currentBlock();
        double rate = done || current == null ? 0 : rate(name, current);
        long left = current == null || table.endBlock() == null ? 0 : table.endBlock() - current;
        return new Frame.Row(
                name,
                Text.name(table.state()),
                done ? 1 : Frame.fraction(table.startBlock(), current, table.endBlock()),
                List.of(Text.of(current), rate > 0 ? Text.count(rate) : Text.NONE, Frame.timeLeft(left, rate)));
    }

    private double rate(String table, long block) {
        long now = System.nanoTime();
        Sample first = firstSeen.computeIfAbsent(table, _ -> new Sample(block, now));
        return block > first.block() ? (block - first.block()) * 1e9 / (now - first.nanos()) : 0;
    }

    static List<String> report(OperationInfo operation) {
        List<String> lines = new ArrayList<>();
        boolean verify = operation.kind() == OperationKind.VERIFY;
        operation.tables().forEach((name, table) -> {
            if (operation.kind() == OperationKind.FLOOR && table.floor() != null) {
                lines.add(name + ": the floor is block " + table.floor() + ".");
            }
            if (table.equal() != null) {
                lines.add(name + ": " + verdict(table, verify));
                lines.addAll(differences(table));
                if (table.replacedRows() > 0) {
                    lines.add("  Rows of replaced blocks, which append keeps: " + table.replacedRows());
                }
                table.notCompared().forEach(blocks -> lines.add("  " + Text.message(blocks.message())));
            }
        });
        if (verify && operation.status() == JobStatus.COMPLETED) {
            lines.addAll(advice(operation));
        }
        return lines;
    }

    private static List<String> advice(OperationInfo verify) {
        List<String> pruned = new ArrayList<>();
        List<String> damaged = new ArrayList<>();
        verify.tables().forEach((name, table) -> {
            if (table.verdict() == Verdict.DIFFERS) {
                (table.suggestedFloor() == null ? damaged : pruned).add(name);
            }
        });
        List<String> lines = new ArrayList<>();
        if (!pruned.isEmpty()) {
            lines.add(
                    "Only the oldest blocks are missing. If they were meant to go, raise the floor: blockferry job floor "
                            + verify.jobId() + " --table " + String.join(",", pruned));
        }
        if (!damaged.isEmpty()) {
            lines.add("Rewrite the ranges that differ: blockferry job repair " + verify.jobId()
                    + (pruned.isEmpty() ? "" : " --table " + String.join(",", damaged)));
        }
        return lines;
    }

    private static String verdict(TableReport table, boolean verify) {
        String range =
                table.endBlock() == null ? "" : " in blocks " + Text.of(table.startBlock()) + "-" + table.endBlock();
        if (Boolean.TRUE.equals(table.equal())) {
            return "equal to the source, " + table.sourceRows() + " rows" + range + ".";
        }
        if (table.differences().isEmpty()) {
            return table.notCompared().isEmpty()
                    ? "INCOMPLETE. No block that was asked for has been exported."
                    : "INCOMPLETE" + range + ". The " + table.sourceRows() + " rows that were compared are equal.";
        }
        if (!verify) {
            return "found" + range + ", and repaired through block " + Text.of(table.currentBlock()) + ":";
        }
        return "DIFFERS" + range + ". The source has " + table.sourceRows() + " rows, the destination "
                + table.destinationRows() + ".";
    }

    private static List<String> differences(TableReport table) {
        if (table.differences().isEmpty()) {
            return List.of();
        }
        var ranges = new Table("FROM", "TO", "MISSING", "DUPLICATE", "UNEXPECTED");
        for (BlockDifference range : table.differences()) {
            ranges.add(range.startBlock(), range.endBlock(), range.missing(), range.duplicate(), range.unexpected());
        }
        List<String> lines = new ArrayList<>(ranges.lines());
        if (table.truncated()) {
            lines.add("More ranges differ than the report holds.");
        }
        return lines.stream().map(line -> "  " + line).toList();
    }
}
