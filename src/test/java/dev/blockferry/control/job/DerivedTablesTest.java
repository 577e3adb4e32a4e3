package dev.blockferry.control.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.source.derived.abi.AbiEvent;
import dev.blockferry.source.files.DuckFolder;
import dev.blockferry.testing.Service;
import dev.blockferry.testing.TestPostgres;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Contracts, filters and types through the API, from logs as the public warehouse exports have them: all text. */
class DerivedTablesTest {
    private static final String TRANSFER = "event Transfer(address indexed from, address indexed to, uint256 value)";
    private static final String APPROVAL =
            "event Approval(address indexed owner, address indexed spender, uint256 value)";
    private static final String TOKEN = "0xC02aaA39b223FE8D0A0e5C4F27eAD9083C756Cc2";
    private static final String OTHER = "0x" + "11".repeat(20);
    private static final String LARGEST =
            BigInteger.TWO.pow(256).subtract(BigInteger.ONE).toString();

    @TempDir
    static Path root;

    private static Service solo;
    private static TestPostgres warehouse;
    private static TestPostgres control;
    private Export export;

    @BeforeAll
    static void startSolo() {
        warehouse = TestPostgres.newDatabase();
        control = TestPostgres.newDatabase();
        solo = Service.role("solo").database(control).folder(root).start();
    }

    @AfterAll
    static void stopSolo() {
        solo.close();
    }

    /** Each of 20 blocks has a transfer of both contracts, and an approval of the first for all that there is. */
    @BeforeEach
    void writeLogs() throws Exception {
        export = new Export(solo, root, warehouse);
        try (DuckFolder folder = new DuckFolder(Files.createDirectories(export.source()))) {
            folder.copy("""
                    SELECT range AS block_number, i AS log_index, to_timestamp(range) AS block_timestamp, address,
                      [selector, printf('0x%%064x', range), printf('0x%%064x', 7)] AS topics,
                      if(i = 2, '0x' || repeat('f', 64), if(range = 13, '0x01', printf('0x%%064x', range * 1000))) AS data,
                      (range * 7)::TEXT AS amount, {'keys': [unhex('ab')]} AS nested
                    FROM range(20), (VALUES (0, '%s', '%s'), (1, '%s', '%2$s'), (2, '%1$s', '%s')) t (i, address, selector)""".formatted(TOKEN, selector(TRANSFER), OTHER, selector(APPROVAL)), "logs/a.parquet", "");
        }
        export.register("1.0.0", "parquet");
    }

    @Test
    void eventsBecomeTablesOfNumbersAndALogThatDoesNotDecodeIsKept() {
        export.complete("end_block", 19, "contracts", token(TOKEN, TRANSFER, APPROVAL));

        assertThat(
                        export.query(
                                "SELECT count(*), count(value), max(value), max(block_timestamp) = to_timestamp(19), count(tx_hash) FROM $.token_transfer"))
                .containsExactly("20|19|19000|t|0");
        assertThat(export.query("SELECT _block_num, \"to\", decode_error FROM $.token_transfer WHERE value IS NULL"))
                .singleElement()
                .asString()
                .startsWith("13|null|value: ");
        assertThat(export.query("SELECT DISTINCT value FROM $.token_approval")).containsExactly(LARGEST);
        assertThat(export.query("SELECT to_regclass('$.logs') IS NULL")).containsExactly("t");

        export.execute("UPDATE $.token_approval SET value = value - 1 WHERE _block_num = 4");
        assertThat(verify().at("/token_approval/differences/0/start_block").asLong())
                .isEqualTo(4);
        export.operate("repair");
        assertThat(verify().valueStream())
                .hasSize(2)
                .allMatch(table -> table.get("equal").asBoolean());
    }

    @Test
    void anEventTableTakesPartitionsIndexesAndAWindow() {
        var design = Map.of("partition_blocks", 5, "indexes", List.of(List.of("from", "value")));
        var options = Map.of("token_transfer", design);
        var contracts = token(TOKEN, TRANSFER, APPROVAL);
        String partitions = "SELECT inhrelid FROM pg_inherits WHERE inhparent = '$.token_transfer'::regclass";

        export.complete("end_block", 14, "contracts", contracts, "table_options", options);
        assertThat(export.query(partitions)).hasSize(3);
        export.complete("end_block", 19, "contracts", contracts, "table_options", options, "retain_blocks", 8);

        assertThat(export.query("SELECT min(_block_num), count(*) FROM $.token_transfer"))
                .containsExactly("10|10");
        assertThat(export.query("SELECT min(_block_num), count(*) FROM $.token_approval"))
                .containsExactly("12|8");
        assertThat(export.query("SELECT indrelid::oid FROM pg_index WHERE indisvalid AND indnatts = 2 AND indrelid IN ("
                        + partitions + ")"))
                .hasSize(2)
                .containsExactlyInAnyOrderElementsOf(export.query(partitions));
        assertThat(verify().valueStream())
                .hasSize(2)
                .allMatch(table -> table.get("equal").asBoolean());
    }

    @Test
    void anotherEventLoadsOnlyItsOwnTableAndAnotherAddressNeedsARebuild() {
        export.complete("end_block", 19, "contracts", token(TOKEN, TRANSFER));
        export.complete("end_block", 19, "contracts", token(TOKEN.toLowerCase(Locale.ROOT), TRANSFER, APPROVAL));
        assertThat(export.table("token_transfer").get("rows_written").asLong()).isZero();
        assertThat(export.table("token_approval").get("rows_written").asLong()).isEqualTo(20);

        for (String mode : List.of("refuse", "continue")) {
            export.start("end_block", 19, "contracts", token(OTHER, TRANSFER), "on_version_change", mode);
            export.awaitStatus("FATAL");
            assertThat(export.table("token_transfer").at("/error/error_code").asString())
                    .isEqualTo("DATASET_VERSION_CHANGED");
        }
        export.complete("end_block", 19, "contracts", token(OTHER, TRANSFER), "on_version_change", "rebuild");
        assertThat(export.query("SELECT DISTINCT '0x' || encode(contract_address, 'hex') FROM $.token_transfer"))
                .containsExactly(OTHER);
    }

    @Test
    void rowsAreFilteredByColumnsThatNeedNotBeExportedAndTakeOtherTypes() {
        export.complete(
                "end_block",
                19,
                "binary_as",
                "hex",
                "tables",
                List.of("logs"),
                "contracts",
                token(TOKEN, TRANSFER),
                "table_options",
                Map.of(
                        "logs",
                                Map.of(
                                        "columns",
                                        List.of("amount", "nested"),
                                        "types",
                                        Map.of("amount", "uint256"),
                                        "where",
                                        Map.of("address", List.of(TOKEN.substring(2)), "log_index", List.of(0, "1"))),
                        "token_transfer", Map.of("where", Map.of("value", List.of(3000, "0x1388")))));

        assertThat(export.query("SELECT count(*), max(amount), max(nested::text) FROM $.logs"))
                .containsExactly("20|133|{\"keys\": [\"0xab\"]}");
        assertThat(export.query("SELECT \"from\" FROM $.token_transfer ORDER BY value"))
                .containsExactly("0x%040x".formatted(3), "0x%040x".formatted(5));
        assertThat(verify().valueStream())
                .hasSize(2)
                .allMatch(table -> table.get("equal").asBoolean());
    }

    @Test
    void anAddressStoredWithoutItsPrefixMatchesInAnyCase() throws Exception {
        try (DuckFolder folder = new DuckFolder(export.source())) {
            folder.copy(
                    "SELECT 20 AS block_number, '%s' AS address".formatted(TOKEN.substring(2)), "logs/b.parquet", "");
        }
        export.complete(
                "end_block", 20, "table_options", Map.of("logs", Map.of("where", Map.of("address", List.of(TOKEN)))));

        assertThat(export.query("SELECT count(*), max(_block_num) FROM $.logs")).containsExactly("41|20");
    }

    @Test
    void wideIntegersKeepEveryDigitAndTheirSignAtAnyDepth() throws Exception {
        String event =
                "event Wide(int256 indexed low, (uint256 most, int136 less) pair, int256[] both, uint256[1][1] deep)";
        String least = "8" + "0".repeat(63);
        String ones = "f".repeat(64);
        try (DuckFolder folder = new DuckFolder(export.source())) {
            folder.copy(
                    "SELECT 20 AS block_number, '%s' AS address, ['%s', '%s'] AS topics, '%s' AS data"
                            .formatted(
                                    TOKEN,
                                    selector(event),
                                    least,
                                    ones
                                            + ones
                                            + "%064x".formatted(128)
                                            + ones
                                            + "%064x".formatted(2)
                                            + least
                                            + "0".repeat(64)),
                    "logs/b.parquet",
                    "");
        }
        export.complete("end_block", 20, "contracts", token(TOKEN, event), "binary_as", "hex");

        String low = BigInteger.TWO.pow(255).negate().toString();
        assertThat(export.query("SELECT low, pair, \"both\", deep, decode_error FROM $.token_wide"))
                .containsExactly("%s|{\"less\": -1, \"most\": %s}|{%1$s,0}|[[%2$s]]|null".formatted(low, LARGEST));
        assertThat(verify().at("/token_wide/equal").asBoolean()).isTrue();
        export.execute("UPDATE $.token_wide SET \"both\"[1] = \"both\"[1] + 1");
        assertThat(verify().at("/token_wide/equal").asBoolean()).isFalse();
    }

    @Test
    void aValueThatIsNoUint256StopsTheTableByBlockAndColumn() throws Exception {
        try (DuckFolder folder = new DuckFolder(export.source())) {
            folder.copy("SELECT 20 AS block_number, '-1' AS amount", "logs/b.parquet", "");
        }
        export.start("table_options", Map.of("logs", Map.of("types", Map.of("data", "uint256", "amount", "uint256"))));
        export.awaitStatus("FATAL");
        assertThat(export.table("logs").at("/error/error_message").asString()).contains("\"amount\"", "block 20");
    }

    @Test
    void aFactorysChildrenAreRememberedAfterItsLogsArePruned() throws Exception {
        String created = "event Created(address indexed child)";
        export = new Export(solo, root, warehouse);
        try (DuckFolder folder = new DuckFolder(Files.createDirectories(export.source()))) {
            List<Path> chunks = new ArrayList<>();
            for (int first = 0; first < 30; first += 10) {
                chunks.add(folder.copy(
                        """
                        SELECT range AS block_number, unhex(if(range = 2, '%s', printf('%%040x', range %% 2))) AS address,
                          unhex(if(range = 2, '%s', '%s')) AS topic0, unhex(printf('%%064x', 1)) AS topic1,
                          if(range = 2, NULL, topic1) AS topic2, NULL::BLOB AS topic3, topic1 AS data
                        FROM range(%d, %d)""".formatted(
                                        OTHER.substring(2),
                                        selector(created).substring(2),
                                        selector(TRANSFER).substring(2),
                                        first,
                                        first + 10),
                        "eth__logs__pools__%d_to_%d.parquet".formatted(first, first + 9),
                        ""));
            }
            export.register("1.0.0", "parquet");
            Map<String, ?> pool = Map.of(
                    "pool",
                    Map.of(
                            "abi",
                            TRANSFER,
                            "start_block",
                            0,
                            "factory",
                            Map.of("address", OTHER, "event", List.of(TRANSFER, created), "parameter", "child")));
            export.complete("end_block", 19, "contracts", pool);
            // As if the first file had lacked the announcement when it was read.
            control.execute("UPDATE blockferry.factory_children SET children = ''");
            export.operate("repair");
            Files.delete(chunks.getFirst());
            export.complete("end_block", 29, "contracts", pool);
        }

        assertThat(export.query("SELECT count(*), min(_block_num), max(_block_num) FROM $.pool_transfer"))
                .containsExactly("14|3|29");
        assertThat(verify("start_block", 10).at("/pool_transfer/equal").asBoolean())
                .isTrue();
    }

    @Test
    void whatCannotWorkIsRefusedAtOnce() {
        export.request("contracts", token("0xC02a", TRANSFER))
                .assertRefused(400, "INVALID_BODY", "contracts.token.addresses[0]");
        export.request("contracts", token(TOKEN, TRANSFER, "event Bad(uint7 x)"))
                .assertRefused(400, "INVALID_BODY", "contracts.token.abi[1]");
        export.request("contracts", Map.of("token", Map.of("abi", TRANSFER, "events", List.of("Swap"))))
                .assertRefused(400, "INVALID_BODY", "Transfer(address,address,uint256)");
        export.request("contracts", Map.of("token", Map.of("abi", TRANSFER, "source_table", "events")))
                .assertRefused(404, "TABLE_NOT_FOUND", "source_table");
        export.request(
                        "contracts",
                        Map.of(
                                "pool",
                                Map.of(
                                        "abi",
                                        TRANSFER,
                                        "factory",
                                        Map.of("address", OTHER, "event", TRANSFER, "parameter", "to"))))
                .assertRefused(400, "COLUMN_MISMATCH", "cryo");
        export.request("table_options", Map.of("logs", Map.of("where", Map.of("address", List.of("0xC02a")))))
                .assertRefused(400, "COLUMN_MISMATCH", "40 hexadecimal digits");
        export.request("table_options", Map.of("logs", Map.of("where", Map.of("adress", List.of(TOKEN)))))
                .assertRefused(400, "COLUMN_MISMATCH", "adress");
        export.request("table_options", Map.of("logs", Map.of("where", Map.of("address", List.of()))))
                .assertRefused(400, "INVALID_BODY", "at least one");
        export.request("table_options", Map.of("logs", Map.of("types", Map.of("log_index", "hex"))))
                .assertRefused(400, "COLUMN_MISMATCH", "log_index");
        export.request("table_options", Map.of("logs", Map.of("types", Map.of("_block_num", "uint256"))))
                .assertRefused(400, "COLUMN_MISMATCH", "_block_num");
    }

    private JsonNode verify(Object... request) {
        String operation = export.begin("verify", request);
        export.awaitOperation(operation, "COMPLETED");
        return solo.get(operation).ok().get("tables");
    }

    private static Map<String, ?> token(String address, String... abi) {
        return Map.of("token", Map.of("addresses", List.of(address), "abi", List.of(abi)));
    }

    private static String selector(String event) {
        return "0x" + HexFormat.of().formatHex(AbiEvent.parse(event).selector());
    }
}
