package dev.blockferry.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The options of {@code job create} that each name a table. */
final class TableFlags {
    @Option(names = "--columns", paramLabel = "TABLE=A,B", description = "Export only these columns of a table.")
    List<String> columns = new ArrayList<>();

    @Option(
            names = "--where",
            paramLabel = "TABLE.COLUMN=A,B",
            description = "Export only the rows that have one of these values.")
    List<String> conditions = new ArrayList<>();

    @Option(names = "--type", paramLabel = "TABLE.COLUMN=TYPE", description = "Export a column as uint256 or hex.")
    List<String> types = new ArrayList<>();

    @Option(names = "--target-name", paramLabel = "TABLE=NAME", description = "Name a table differently.")
    List<String> targetNames = new ArrayList<>();

    @Option(
            names = "--adopt",
            paramLabel = "TABLE=BLOCK",
            description = "Take over a table that another tool loaded through BLOCK, after verifying it.")
    List<String> adoptions = new ArrayList<>();

    @Option(
            names = "--partition-blocks",
            paramLabel = "TABLE=N",
            description = "On PostgreSQL, partition a table by ranges of N blocks.")
    List<String> partitionSizes = new ArrayList<>();

    @Option(
            names = "--index",
            paramLabel = "TABLE=A,B",
            description = "On PostgreSQL, index these columns once the backfill has caught up. Repeatable.")
    List<String> indexes = new ArrayList<>();

    private record Assignment(String flag, String subject, String value) {
        static Assignment parse(String flag, String form, String text) {
            String[] sides = text.strip().split("\\s*=\\s*", 2);
            if (sides.length < 2 || sides[0].isEmpty() || sides[1].isEmpty()) {
                throw CommandFailure.usage(flag + " takes " + form + ", not '" + text + "'.");
            }
            return new Assignment(flag, sides[0], sides[1]);
        }

        void setOnce(ObjectNode owner, String key, Function<String, Object> parse) {
            if (owner.replace(key, Json.MAPPER.valueToTree(parse.apply(value))) != null) {
                throw CommandFailure.usage(flag + " is given twice for " + subject + ".");
            }
        }
    }

    @Nullable
    JsonNode body() {
        ObjectNode tables = Json.MAPPER.createObjectNode();
        byTable(tables, "--columns", columns, "columns", TableFlags::list);
        byTable(tables, "--target-name", targetNames, "target_name", name -> name);
        byTable(tables, "--adopt", adoptions, "adopt_through_block", text -> number("--adopt", "a block number", text));
        byTable(
                tables,
                "--partition-blocks",
                partitionSizes,
                "partition_blocks",
                text -> number("--partition-blocks", "a number of blocks", text));
        for (String text : indexes) {
            var index = Assignment.parse("--index", "TABLE=A,B", text);
            list(index.value())
                    .forEach(tables.withObjectProperty(index.subject())
                            .withArrayProperty("indexes")
                            .addArray()::add);
        }
        byColumn(tables, "--where", conditions, "where", TableFlags::list);
        byColumn(tables, "--type", types, "types", type -> type);
        return tables.isEmpty() ? null : tables;
    }

    private static void byTable(
            ObjectNode tables, String flag, List<String> given, String field, Function<String, Object> parse) {
        for (String text : given) {
            var assignment = Assignment.parse(flag, "TABLE=VALUE", text);
            assignment.setOnce(tables.withObjectProperty(assignment.subject()), field, parse);
        }
    }

    private static void byColumn(
            ObjectNode tables, String flag, List<String> given, String field, Function<String, Object> parse) {
        for (String text : given) {
            var assignment = Assignment.parse(flag, "TABLE.COLUMN=VALUE", text);
            String[] names = assignment.subject().split("\\.", 2);
            if (names.length < 2) {
                throw CommandFailure.usage(flag + " needs the table before the column, as in logs." + names[0] + ".");
            }
            assignment.setOnce(tables.withObjectProperty(names[0]).withObjectProperty(field), names[1], parse);
        }
    }

    private static List<String> list(String text) {
        return List.of(text.split("\\s*,\\s*", -1));
    }

    private static Long number(String flag, String what, String text) {
        try {
            return Long.valueOf(text);
        } catch (NumberFormatException _) {
            throw CommandFailure.usage(flag + " takes " + what + " after the table, not '" + text + "'.");
        }
    }
}
