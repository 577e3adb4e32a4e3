package dev.blockferry.testing;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TestPostgresTest {
    @Test
    void databasesAreSeparateAndStoreUtf8() {
        TestPostgres.newDatabase().execute("CREATE TABLE mine (id int)");
        assertThat(TestPostgres.newDatabase().query("SELECT to_regclass('mine'), current_setting('server_encoding')"))
                .containsExactly("null|UTF8");
    }
}
