package dev.blockferry.snowflake.fake;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** SHOW, and the other statements that read the catalog. */
record Listings(Warehouse warehouse, Definitions definitions) {
    Result answer(Client client, Statement s) {
        List<List<String>> rows = new ArrayList<>();
        if (s.is("SHOW OBJECTS LIKE <string> IN SCHEMA <name>")) {
            Pattern like = like(s.string(1), s.name(2));
            warehouse.relations.forEach((name, relation) -> {
                if (name.subList(0, 2).equals(s.name(2))
                        && like.matcher(name.getLast()).matches()) {
                    rows.add(Result.row(
                            name.getLast(), relation.isView() ? "VIEW" : "TABLE", relation.comment, client.role));
                }
            });
            return Result.text(Result.SHOW, "name,kind,comment,owner", rows);
        }
        if (s.is("SHOW STAGES LIKE <string> IN SCHEMA <name>")) {
            Pattern like = like(s.string(1), s.name(2));
            warehouse.stages.names.stream()
                    .filter(name -> name.subList(0, 2).equals(s.name(2))
                            && like.matcher(name.getLast()).matches())
                    .forEach(name -> rows.add(Result.row(name.getLast())));
            return Result.text(Result.SHOW, "name", rows);
        }
        if (s.is("SHOW SCHEMAS IN DATABASE <name>")) {
            definitions.schemas.forEach(name -> rows.add(Result.row(name.getLast())));
            return Result.text(Result.SHOW, "name", rows);
        }
        if (s.is("SHOW COLUMNS IN TABLE <name>")) {
            warehouse
                    .relation(s.name(1))
                    .columns
                    .forEach((name, column) -> rows.add(
                            Result.row(name, column.type().described(column.nullable()), column.defaultValue(), "")));
            return Result.text(Result.SHOW, "column_name,data_type,default,autoincrement", rows);
        }
        if (s.is("SHOW VIEWS IN DATABASE <name>")) {
            warehouse.relations.forEach((name, view) -> {
                if (view.isView()) {
                    rows.add(Result.row(name.getLast(), name.get(1), view.comment, view.viewText, false));
                }
            });
            return Result.text(Result.SHOW, "name,schema_name,comment,text,is_materialized", rows);
        }
        if (s.is("SHOW STREAMS IN DATABASE <name>")) {
            definitions.streams.forEach(
                    (name, table) -> rows.add(Result.row(name.getLast(), name.get(1), String.join(".", table))));
            return Result.text(Result.SHOW, "name,schema_name,table_name", rows);
        }
        if (s.is("SHOW GRANTS ON (?:TABLE|VIEW) <name>")) {
            warehouse.relation(s.name(1)).grants.forEach(role -> rows.add(Result.row("SELECT", role)));
            return Result.text(Result.SHOW, "privilege,grantee_name", rows);
        }
        if (s.is("SELECT DISTINCT POLICY_NAME FROM TABLE\\(\"\\d+\"\\.INFORMATION_SCHEMA\\.POLICY_REFERENCES\\("
                + "REF_ENTITY_NAME => <string>, REF_ENTITY_DOMAIN => <string>\\)\\)")) {
            String policy =
                    warehouse.relation(new Statement(s.string(1)).objects().getFirst()).policy;
            return Result.text(Result.SELECT, "POLICY_NAME", policy == null ? rows : List.of(Result.row(policy)));
        }
        if (s.is("SELECT CURRENT_ROLE\\(\\)")) {
            return Result.text(Result.SELECT, "CURRENT_ROLE()", List.of(Result.row(client.role)));
        }
        if (s.is("USE (WAREHOUSE|DATABASE) <name>")) {
            String existing = s.group(1).equals("DATABASE") ? SnowflakeDouble.DATABASE : SnowflakeDouble.WAREHOUSE;
            if (!s.name(2).equals(List.of(existing))) {
                throw noSuchObject();
            }
            return Result.done(Result.SESSION);
        }
        throw Refusal.syntax(s.shape);
    }

    private Pattern like(String pattern, List<String> schema) {
        if (!definitions.schemas.contains(schema)) {
            throw noSuchObject();
        }
        return Pattern.compile(
                pattern.chars()
                        .mapToObj(c -> c == '%' ? ".*" : c == '_' ? "." : Pattern.quote(Character.toString(c)))
                        .collect(Collectors.joining()),
                Pattern.CASE_INSENSITIVE);
    }

    private static Refusal noSuchObject() {
        return new Refusal(
                2043, "02000", "SQL compilation error: Object does not exist, or operation cannot be performed.");
    }
}
