package dev.blockferry.cli;

import dev.blockferry.api.catalog.ProviderTest;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "provider", aliases = "providers", description = "Register and test destinations.")
final class ProviderCommands {
    private final RootCommand session;

    ProviderCommands(RootCommand session) {
        this.session = session;
    }

    @Command(description = "Register a PostgreSQL or Snowflake destination from a TOML file.")
    int register(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "FILE", description = "Flat TOML, or - for standard input.") String file,
            @Option(names = "--replace", description = "Change the settings of an existing provider.") boolean replace,
            @Option(names = "--dry-run", description = "Only test the settings, as `provider test` would.")
                    boolean dryRun) {
        ObjectNode settings = InputFiles.toml(file, session.terminal());
        settings.forEachEntry((key, value) -> {
            if (value.isObject()) {
                throw CommandFailure.usage(
                        file + " has the section [" + key + "], but a provider's keys are flat. Remove that heading.");
            }
        });
        settings.put("name", name);
        if (dryRun) {
            return check(Endpoint.DRY_RUN_PROVIDER.of().with(settings));
        }
        Endpoint.Request<?> request = replace ? Endpoint.REPLACE_PROVIDER.of(name) : Endpoint.CREATE_PROVIDER.of();
        session.perform(
                request.with(settings),
                (replace ? "Replaced" : "Registered") + " provider " + name + ". Try it: blockferry provider test "
                        + name);
        return Exit.OK.code();
    }

    @Command(description = "List the kinds of provider, with the settings that each adds.")
    void kinds() {
        session.show(Endpoint.LIST_CONNECTORS.of(), reply -> KindsView.lines(reply.providers()));
    }

    @Command(aliases = "ls", description = "List the providers.")
    void list() {
        session.show(Endpoint.LIST_PROVIDERS.of(), reply -> {
            var table = new Table("NAME", "KIND", "DATA SCHEMA", "STATE SCHEMA", "ADDRESS");
            for (JsonNode provider : reply.path("providers")) {
                table.add(
                        provider.path("name"),
                        provider.path("kind"),
                        provider.path("data_schema"),
                        provider.path("state_schema"),
                        provider.hasNonNull("url")
                                ? provider.path("url")
                                : Text.of(provider.path("account")) + "/" + Text.of(provider.path("database")));
            }
            return table.linesOr("No providers. Add one: blockferry provider register NAME FILE");
        });
    }

    @Command(aliases = "get", description = "Show a provider's settings, without its secrets.")
    void inspect(@Parameters(paramLabel = "NAME") String name) {
        session.inspect(Endpoint.GET_PROVIDER.of(name));
    }

    @Command(description = "Connect, and report missing grants. Exits with 1 if a check fails.")
    int test(@Parameters(paramLabel = "NAME") String name) {
        return check(Endpoint.TEST_PROVIDER.of(name));
    }

    @Command(aliases = "remove", description = "Delete a provider. Its exported tables stay.")
    void rm(@Parameters(paramLabel = "NAME") String name) {
        session.perform(Endpoint.DELETE_PROVIDER.of(name), "Removed provider " + name + ".");
    }

    private int check(Endpoint.Request<ProviderTest> request) {
        var reply = session.show(request, ProviderCommands::checks);
        return (reply.value().passed() ? Exit.OK : Exit.CHECK_FAILED).code();
    }

    private static List<String> checks(ProviderTest reply) {
        var table = new Table("RESULT", "CHECK", "DETAIL");
        reply.checks()
                .forEach(check ->
                        table.add(check.passed() ? "ok" : "FAILED", check.name(), Text.message(check.detail())));
        return table.lines();
    }
}
