package dev.blockferry.cli;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rewords the API's messages, which name requests and JSON fields, to name commands and flags. A message also quotes
 * users' names, and a table may be called {@code start_block}, so a field is reworded only within a known phrase. A
 * test tries every message in the source for both mistakes.
 */
final class Advice {
    private static final String FIELD = """
            (?:(?:start|end|adopt_through)_block|reorg_policy|confirmations|(?:state_heartbeat|commit_interval|verify_every)_secs\
            |max_(?:reorg_depth|streams|rows_per_second|message_mb)|on_version_change|allow_shrink|target_name\
            |retain_(?:blocks|days)|partition_blocks|indexes|table_options|contracts|source_table|where|types|binary_as\
            |fallback_urls|max_requests_per_second\
            |revisions|anonymous|requester_pays|limit|status|export|source\\.(?:kind|location|block_columns?\
            |anonymous|requester_pays|url|tables|token|ca_certificate|admin_url|admin_token|dataset|max_message_mb\
            |fallback_urls|max_requests_per_second))""";

    /** Each {@code #} is a field, which becomes its flag. */
    private static final String PHRASES = """
            ^#(?= must | applies | does not apply | is required| is out of range| is not valid\\.| is not a URL|: must )
            ^#(?= refers to | has a malformed reference| holds a private key| holds \\*)
            ^(?=revisions|table_options|source\\.block_column)# names\\b
            ^(?=source\\.location)# lacks\\b
            ^# and # apply only
            ^(?=partition_blocks)# needs (?=PostgreSQL|a table)
            or leave (?=partition_blocks)# out\\.
            ^With (?=partition_blocks)# \\d
            its partitioning \\(set #
            Or set (?=partition_blocks)#, to have
            ^# \\d+ is (?:past # \\d+|ignored)
            ^# (?="[^"]*" names no block|counts from the head)
            ^# needs AWS credentials, so leave out #
            ^(?=where|types)#(?= names the column | has "| cannot filter )
            table of logs in #\\.$
            applies only with #(?=\\.$| set to)
            (?:^|because )(?=start_block|end_block)# is \\d
            [Ss]et (?=on_version_change)# to (?:continue|rebuild)
            can go, set #\\.
            (?:another|data_schema or) (?=target_name)#
            (?:without|Leave out|give) (?=start_block)# and #
            older blocks out, give #
            A repair with # \\d
            beyond the # that
            past #\\. Nothing
            with an # of at least
            (?:adopt it|adopt the table|keep them) \\(#\\)
            Name another in #
            another URL or #\\.
            Give a later #, or
            Lower the dataset's #(?=,)
            , or add #(?=\\.| to the dataset)
            ^(?=source\\.fallback_urls)# takes at most
            or with # for every table
            files have in #
            with a larger #
            public bucket as #
            register it without #\\.
            registered as # or #""";

    private static final Pattern PHRASE =
            Pattern.compile(PHRASES.replace("\n", "|").replace("#", FIELD + "\\b"));
    private static final Pattern FIELD_IN_PHRASE = Pattern.compile("\\b" + FIELD + "\\b");
    private static final Pattern NOT_OF_RUN = Pattern.compile(
            "(?<!\\S)--(?!from|table(?!-)|(start|end)-block|contract|abi|address|event|source-table|factory)[a-z]");

    private record Rule(Pattern phrase, String replacement) {
        Rule(String phrase, String replacement) {
            this(Pattern.compile(phrase), replacement);
        }
    }

    private static final List<Rule> REQUESTS = List.of(
            new Rule("GET /(dataset|provider|export|operation|worker)s(?= lists them\\.$)", "`blockferry $1 list`"),
            new Rule("GET /jobs\\?status=all(?= lists them\\.$)", "`blockferry job list --status all`"),
            new Rule(
                    "GET /datasets/([^/]+/[^/]+)/versions(?= lists its versions\\.$)",
                    "`blockferry dataset versions $1`"));

    private static final List<Rule> RULES = List.of(
            new Rule("Delete the export first\\.$", "Delete that first, with `blockferry export delete`."),
            new Rule("with PUT /providers/\\w+\\.$", "with --replace."),
            new Rule("as POST /jobs returned it", "as `blockferry job create` printed it"),
            new Rule("^(source\\.\\w+ does not apply to kind \\w+), which takes .*", "$1."),
            new Rule("Follow next_cursor for more", "Use --after for more"),
            new Rule("stop with force=true", "stop with --force"),
            new Rule(
                    "Send the header Authorization: Bearer TOKEN, with",
                    "Set --auth-token or " + RootCommand.TOKEN_VARIABLE + " to"),
            new Rule("and that ca_certificate is PEM", "and that --ca-certificate is PEM"),
            new Rule(
                    "with source\\.block_columns \\{\"[^\"]*\": \"COLUMN\"} \\((--table-block-column .*=COLUMN)\\)",
                    "with $1"),
            new Rule("^revisions\\.(.*) must be one of the table's", "--revision for $1 must be one of the table's"),
            new Rule("^table_options\\[(.*)]\\.target_name must", "--target-name for $1 must"),
            new Rule("^table_options\\[(.*)]\\.adopt_through_block must", "--adopt for $1 must"),
            new Rule("^table_options[.\\[](.*?)]?\\.where[.\\[](.*?)]?(?=:? must )", "--where for $1.$2"),
            new Rule("^table_options[.\\[](.*?)]?\\.types[.\\[](.*?)]?(?=:? must )", "--type for $1.$2"),
            new Rule(
                    "^table_options[.\\[](.*?)]?\\.partition_blocks(?=:? must | applies )",
                    "--partition-blocks for $1"),
            new Rule("^table_options[.\\[](.*?)]?\\.indexes\\S*?(?=:? must | applies | is required)", "--index for $1"),
            ofContract("abi(\\S*)", "--abi$2"),
            ofContract("addresses(?:\\[\\d+])?", "--address"),
            ofContract("events", "--event"),
            ofContract("start_block", "--contract-start-block"),
            ofContract("factory\\.address", "--factory"),
            ofContract("factory\\.(event|parameter)(\\S*)", "--factory-$2$3"),
            new Rule("(^|^An event of | would one of )contracts\\.", "$1--contract "),
            new Rule("^A key of contracts ", "The name after --contract "),
            new Rule(
                    "^contracts has (more than \\d+ events\\. Choose some) in events",
                    "The contracts have $1 with --event"),
            new Rule("only if events names them\\.$", "only if --event names them."),
            new Rule("Give addresses or a factory\\.$", "Give --address or --factory."),
            new Rule("Give it a start_block, from", "Give it a --contract-start-block, from"));

    private Advice() {}

    /** An export file has the API's fields. */
    static String forFile(String message) {
        return reworded(message, REQUESTS);
    }

    /** {@code run} has few of the options of the other commands, so for the rest it keeps the fields of a file. */
    static String forRunOptions(String message) {
        String text = forCommandLine(message).replaceAll("^--(location|url)\\b", "--from");
        return NOT_OF_RUN.matcher(text).find() ? forFile(message) + " That setting needs an export file." : text;
    }

    private static String reworded(String message, List<Rule> rules) {
        String text = message;
        for (Rule rule : rules) {
            text = rule.phrase().matcher(text).replaceAll(rule.replacement());
        }
        return text;
    }

    static String forCommandLine(String message) {
        return PHRASE.matcher(reworded(forFile(message), RULES))
                .replaceAll(phrase -> Matcher.quoteReplacement(
                        FIELD_IN_PHRASE.matcher(phrase.group()).replaceAll(Advice::flag)));
    }

    /** For a message that begins with the place of a contract's field. */
    private static Rule ofContract(String field, String flag) {
        return new Rule("^(?:contracts[.\\[])?([\\w-]+)]?\\." + field + "(?= is | has | must )", flag + " of $1");
    }

    private static String flag(MatchResult field) {
        String name = field.group().replace("source.", "");
        return switch (name) {
            case "adopt_through_block" -> "--adopt TABLE=BLOCK";
            case "table_options" -> "--columns, --where, --type, --target-name, --adopt, --partition-blocks or --index";
            case "indexes" -> "--index";
            case "contracts" -> "--contract";
            case "types" -> "--type";
            case "revisions" -> "--revision";
            case "fallback_urls" -> "--fallback-url";
            case "tables" -> "--table";
            case "block_columns" -> "--table-block-column";
            case "token" -> "--flight-token";
            case "admin_url", "admin_token", "dataset" -> "--amp-" + name.replace('_', '-');
            default -> "--" + name.replace('_', '-');
        };
    }
}
