package dev.blockferry.destination.snowflake.fake;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Turns Snowflake's SQL into DuckDB's. It passes only listed keywords and functions, and names that exist in the exact
 * case, so that DuckDB's more generous dialect does not show through.
 */
final class Dialect {
    /** Marks a cell that holds a variant's text, which Snowflake spells in its own way. */
    static final char VARIANT = '\u0001';

    static final Set<String> RESERVED = words("""
            ALL AND ANY AS BETWEEN BY CASE CAST CHECK COLUMN CREATE CURRENT DELETE DISTINCT DROP ELSE EXISTS FALSE FOR \
            FROM GRANT GROUP HAVING IN INSERT INTO IS LIKE NOT NULL OF ON OR ORDER ROW ROWS SELECT SET START TABLE \
            THEN TO TRUE UNION UNIQUE UPDATE VALUES VIEW WHEN WHERE WITH""");

    /** Not even quoted can these name a column. */
    static final Set<String> CONTEXT_FUNCTIONS =
            words("CURRENT_DATE CURRENT_ROLE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER LOCALTIME LOCALTIMESTAMP");

    static final List<String> MACROS = List.of(
            "sf_iff(c, a, b) AS CASE WHEN c THEN a ELSE b END",
            "sf_to_varchar(x) AS regexp_replace(CAST(x AS VARCHAR), '^(-?)\\.', '\\10.'), (x, format) AS CASE"
                    + " WHEN format = 'YYYY-MM-DD' AND typeof(x) = 'DATE' OR format = 'HH24:MI:SS.FF9'"
                    + " THEN CAST(x AS VARCHAR) ELSE error('unknown format') END",
            "sf_to_date(x, format) AS CASE WHEN format = 'YYYY-MM-DD' THEN CAST(x AS DATE) ELSE error('format') END",
            "sf_to_time(x, format) AS CASE WHEN x IS NULL OR format = 'HH24:MI:SS.FF9'"
                    + " AND regexp_full_match(x, '\\d\\d:\\d\\d:\\d\\d\\.\\d{9}') THEN x ELSE error('not a time') END",
            "sf_to_timestamp_ltz(x, s) AS CAST(x AS HUGEINT) * CAST(pow(10, 9 - s) AS HUGEINT)",
            "sf_to_timestamp_ntz(x, s) AS sf_to_timestamp_ltz(x, s)",
            "sf_date_part(part, x) AS x",
            "sf_hex_encode(x) AS hex(x)",
            "sf_to_binary(x) AS unhex(x)",
            "sf_md5_number_lower64(x) AS CAST(CAST('0x' || substr(md5(x), 17) AS UBIGINT) AS DECIMAL(38,0))",
            "sf_parse_json(x) AS CASE WHEN x IS NULL OR json_valid(x) THEN x ELSE error('not JSON') END",
            "sf_to_json(x) AS chr(1) || x",
            // sql-reference/functions/split_to_table: no row for NULL, and one for empty text. It has no SEQ or INDEX
            // here.
            "sf_split_to_table(x, delimiter) AS TABLE SELECT unnest(string_split(x, delimiter)) AS \"VALUE\"",
            // sql-reference/functions/split_part: from 1, and empty text past the end.
            "sf_split_part(x, delimiter, n) AS CASE WHEN x IS NOT NULL THEN split_part(x, delimiter, n) END",
            // sql-reference/functions/contains
            "sf_contains(x, part) AS contains(x, part)");

    private static final Set<String> KEYWORDS = words("""
            ALL AND AS BETWEEN BY CASE DELETE DESC DISTINCT ELSE END FALSE FROM GROUP HAVING IN INSERT INTO IS JOIN \
            LATERAL LEFT LIMIT OFFSET ON WITH \
            NOT NULL OR ORDER OVER PARTITION QUALIFY SELECT SET THEN TRUE UNION UPDATE VALUES WHEN WHERE""");
    private static final Set<String> SAME_FUNCTIONS =
            words("ABS COALESCE COUNT FLOOR GREATEST LEAST LOG MAX MD5 MIN POWER ROW_NUMBER SUM");
    private static final Pattern TOKEN =
            Pattern.compile("::" + ColumnType.PATTERN + "|CURRENT_TIMESTAMP\\(\\)|\\$1:\"\\d+\"|" + Statement.STRING
                    + "|" + Statement.NAME + "\\(?|\\d+(?:\\.\\d+)?|\\|\\||[<>]=?|[-+*/=(), ]");

    private final Statement statement;
    private final Set<String> columns;

    /** @param columns the names that the statement may use, apart from its own aliases */
    Dialect(Statement statement, Set<String> columns) {
        this.statement = statement;
        this.columns = columns;
    }

    static String quote(List<String> name) {
        return name.stream().map(part -> '"' + part.replace("\"", "\"\"") + '"').collect(Collectors.joining("."));
    }

    static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    String translate(String shape) {
        StringBuilder out = new StringBuilder();
        Matcher token = TOKEN.matcher(shape);
        for (int at = 0; at < shape.length(); at = token.end()) {
            if (!token.region(at, shape.length()).lookingAt()) {
                throw Refusal.syntax("'" + shape.substring(at, Math.min(shape.length(), at + 20)) + "'");
            }
            out.append(token(token.group()));
        }
        return out.toString();
    }

    private String token(String token) {
        char first = token.charAt(0);
        if (first == ':') {
            return "::" + ColumnType.parse(token.substring(2)).duckDb();
        }
        if (first == '\'') {
            return literal(statement.text(token));
        }
        if (first == '$') {
            String field = statement.text(token.substring(3));
            return columns.contains("$1:" + field) ? quote(List.of(field)) : "NULL";
        }
        if (token.equals("CURRENT_TIMESTAMP()")) {
            return String.valueOf(ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now()));
        }
        if (first != '"' && first != '_' && !Character.isLetter(first)) {
            return token;
        }
        return token.endsWith("(") ? call(token.substring(0, token.length() - 1)) + "(" : word(token);
    }

    private String call(String function) {
        if (SAME_FUNCTIONS.contains(function) || KEYWORDS.contains(function) || function.equals("CONCAT_WS")) {
            return function;
        }
        String macro = "sf_" + function + "(";
        if (MACROS.stream().noneMatch(known -> known.regionMatches(true, 0, macro, 0, macro.length()))) {
            throw Refusal.syntax("the function " + function);
        }
        return "memory.main.sf_" + function;
    }

    private String word(String token) {
        if (KEYWORDS.contains(token)) {
            return token;
        }
        if (token.equals("EPOCH_NANOSECOND")) {
            return "NULL";
        }
        List<String> name = statement.parts(token);
        boolean known = name.size() == 3 || Stream.of(token.split("\\.")).allMatch(this::isKnown);
        if (!known || RESERVED.contains(token)) {
            throw Refusal.invalidIdentifier(name);
        }
        return quote(name);
    }

    /** A column, an alias or a common table expression. */
    private boolean isKnown(String part) {
        return columns.contains(statement.text(part))
                || statement.shape.contains(" AS " + part)
                || statement.shape.contains(" " + part + " AS (")
                || (part.equals("VALUE") && statement.shape.contains("SPLIT_TO_TABLE("));
    }

    private static Set<String> words(String text) {
        return Set.of(text.split(" "));
    }
}
