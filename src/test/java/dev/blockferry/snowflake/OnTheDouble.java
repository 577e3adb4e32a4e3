package dev.blockferry.snowflake;

import dev.blockferry.snowflake.fake.SnowflakeDouble;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a double of its own. */
@Tag("snowflake")
abstract class OnTheDouble {
    @TempDir
    Path folder;

    SnowflakeDouble snowflake;
    Site site;

    @BeforeEach
    void startDouble() {
        snowflake = new SnowflakeDouble(folder.resolve("snowflake"));
        site = new Site(TestAccount.of(snowflake));
    }

    @AfterEach
    void stopDouble() {
        snowflake.decideFates(_ -> SnowflakeDouble.Fate.RUNS);
        site.close();
        snowflake.close();
    }
}
