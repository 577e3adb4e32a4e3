package dev.blockferry.io.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.Blocks;
import dev.blockferry.source.SourceError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB writes no Arrow schema and no page index, and uses the format's older annotations. */
class DuckDbFilesTest {
    private static Connection duck;

    @TempDir
    Path folder;

    @BeforeAll
    static void connect() throws SQLException {
        duck = DriverManager.getConnection("jdbc:duckdb:");
    }

    @AfterAll
    static void disconnect() throws SQLException {
        duck.close();
    }

    @Test
    void readsItsTypes() throws SQLException {
        ParquetFile file = TestFiles.open(write("""
                SELECT 7::UINTEGER AS block_number, 18446744073709551615::UBIGINT AS u, -1.5::DECIMAL(4,1) AS d4,
                  -12345678901.25::DECIMAL(18,2) AS d18, '-99999999999999999999999999999999999999'::DECIMAL(38,0) AS d38,
                  '00000000-0000-0000-0000-0000000000ff'::UUID AS id, DATE '1970-01-03' AS day, TIME '00:00:01' AS time,
                  TIMESTAMPTZ '1970-01-01 00:00:01+00' AS zoned, TIMESTAMP_NS '1970-01-01 00:00:00.000000001' AS local,
                  'b'::ENUM('a', 'b') AS kind, MAP {'k': [1, NULL]} AS map, [{'x': 'y'}, NULL] AS structs,
                  [1, 2]::INTEGER[2] AS pair""", ""));

        assertThat(file.schema().getFields().getFirst()).isEqualTo(Blocks.FIELD);
        assertThat(TestFiles.rows(file))
                .containsExactly(
                        "7 7 18446744073709551615 -1.5 -12345678901.25 -99999999999999999999999999999999999999"
                                + " 0x000000000000000000000000000000ff 2 1000000000 1000000 1 b [{k [1 null]}] [{y} null] [1 2]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"PARQUET_VERSION v1, COMPRESSION uncompressed", "PARQUET_VERSION v2, COMPRESSION lz4_raw"})
    void filtersUnsortedRowsExactly(String options) throws SQLException {
        Path path = write("""
                SELECT (hash(i) % 100)::TINYINT AS block_number, i, i / 4 AS real, 'text' || i AS text,
                  CASE WHEN i % 7 > 0 THEN range(i % 5 * (1 + (i % 4001 = 0)::INT * 1500)) END AS list
                FROM range(30000) AS t(i)""", ", ROW_GROUP_SIZE 12000, " + options);
        ParquetFile file = TestFiles.open(path);

        for (BlockRange range : List.of(new BlockRange(0, 99), new BlockRange(17, 17), new BlockRange(40, 1000))) {
            assertThat(TestFiles.rows(file, range, file.schema()))
                    .isNotEmpty()
                    .isEqualTo(query("SELECT concat_ws(' ', block_number, block_number, i, real, text,"
                            + " coalesce(replace(list::TEXT, ',', ''), 'null')) FROM '" + path
                            + "' WHERE block_number BETWEEN " + range.first() + " AND " + range.last()
                            + " ORDER BY i"));
        }
    }

    @Test
    void refusesAnIntervalByNameOnlyIfItIsChosen() throws SQLException {
        ParquetFile file = TestFiles.open(write("SELECT 1 AS block_number, INTERVAL 1 MONTH AS wait", ""));

        assertThat(TestFiles.rows(file, TestFiles.ALL, TestFiles.columns(file, Blocks.COLUMN)))
                .containsExactly("1");
        assertThatThrownBy(() -> TestFiles.rows(file))
                .hasMessageContaining("\"wait\"")
                .isInstanceOfSatisfying(
                        BlockferryException.class, e -> assertThat(e.code()).isEqualTo(SourceError.SOURCE_UNSUPPORTED));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            unnest([1, NULL]) AS block_number                   | has a null in its block column
            -1 AS block_number                                  | a number below 0
            18446744073709551615::UBIGINT AS block_number       | above 2^63-1
            DATE '2024-01-01' AS block_number                   | must hold whole numbers
            unnest([1, 2.5])::DOUBLE    AS block_number         | no exact whole number
            1.5 AS block_number                                 | no exact whole number
            9007199254740992::DOUBLE AS block_number            | no exact whole number
            'pending' AS block_number                           | no exact whole number
            1 AS height                                         | has no block column
            """)
    void refusesWhatIsNoBlockColumn(String columns, String message) throws SQLException {
        Path path = write("SELECT " + columns, "");

        assertThatThrownBy(() -> TestFiles.open(path))
                .hasMessageContaining(message)
                .hasMessageContaining(path.toString())
                .isInstanceOfSatisfying(
                        BlockferryException.class, e -> assertThat(e.code()).isEqualTo(SourceError.SOURCE_INVALID));
    }

    /** Such an entry would pass for a value that nothing has written, and show whatever the memory held. */
    @Test
    void refusesALevelAboveItsColumnsHighest() throws SQLException, IOException {
        Path path = write("SELECT 1 AS block_number, range AS n FROM range(50)", ", COMPRESSION uncompressed");
        byte[] bytes = Files.readAllBytes(path);
        byte[] fiftyOnes = {2, 0, 0, 0, 2 * 50, 1};
        int levels = new String(bytes, ISO_8859_1).lastIndexOf(new String(fiftyOnes, ISO_8859_1));
        assertThat(levels).isPositive();
        bytes[levels + fiftyOnes.length - 1] = 3;
        Files.write(path, bytes);

        assertThatThrownBy(() -> TestFiles.rows(TestFiles.open(path))).hasMessageContainingAll("duck.parquet", "level");
    }

    private Path write(String select, String options) throws SQLException {
        Path path = folder.resolve("duck.parquet");
        try (Statement statement = duck.createStatement()) {
            statement.execute("COPY (" + select + ") TO '" + path + "' (FORMAT parquet" + options + ")");
        }
        return path;
    }

    private static List<String> query(String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = duck.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                rows.add(result.getString(1));
            }
        }
        return rows;
    }
}
