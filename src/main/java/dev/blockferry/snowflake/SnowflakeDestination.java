package dev.blockferry.snowflake;

import dev.blockferry.destination.Destination;
import dev.blockferry.destination.Target;
import dev.blockferry.destination.TargetTable;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import org.apache.arrow.memory.RootAllocator;

/** Exports into one Snowflake database. Constructing it does no I/O. */
public final class SnowflakeDestination implements Destination {
    /** Snowflake advises 100 to 250 MB, compressed. */
    static final long FILE_BYTES = 128L << 20;

    /** A commit costs seconds whatever its size, and a warehouse loads several files at once. */
    private static final Traits TRAITS = new Traits(true, Duration.ofMinutes(5), 1L << 30);

    private final Account account;

    public SnowflakeDestination(SnowflakeSettings settings) {
        this(settings, Connector.loopbackPortOfProcess(), FILE_BYTES);
    }

    SnowflakeDestination(SnowflakeSettings settings, OptionalInt loopbackPort, long fileBytes) {
        Connector connector = new Connector(settings, loopbackPort);
        // The publisher has the remaining session. The allocator is never closed: it holds memory only during a write.
        account = new Account(
                settings,
                new Sessions(connector, settings.maxSessions() - 1, false),
                new Publisher(connector),
                new RootAllocator(),
                fileBytes);
    }

    @Override
    public Traits traits() {
        return TRAITS;
    }

    @Override
    public TargetTable table(Target target) {
        return new SnowflakeTable(account, target);
    }

    @Override
    public List<Check> test() {
        return new ProviderChecks(account.settings(), account.sessions()).run();
    }

    @Override
    public void close() {
        account.publisher().close();
        account.sessions().close();
    }

    /** Waits until {@code AMP_EXPORT_STATE} shows the table's last commit. */
    void awaitPublished(String table, Duration limit) {
        account.publisher().await(TableNames.of(account.settings(), table).table(), limit);
    }
}
