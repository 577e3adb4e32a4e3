package dev.blockferry.cli;

import static java.util.stream.Collectors.joining;

import dev.blockferry.api.job.ContractPreview;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "contract", aliases = "contracts", description = "Look at a contract's ABI.")
final class ContractCommands {
    private final RootCommand session;

    ContractCommands(RootCommand session) {
        this.session = session;
    }

    @Command(description = "List the table that each event would get, with the columns of its parameters.")
    void preview(
            @Parameters(paramLabel = "NAME", description = "Begins the tables' names.") String name,
            @Parameters(paramLabel = "ABI", description = "A file, or the ABI itself.") String abi) {
        Json contract = new Json().put("abi", Abis.read(abi, session.terminal()));
        Json body = new Json()
                .put("contracts", new Json().put(name, contract.node()).node());
        session.show(Endpoint.PREVIEW_CONTRACTS.of().with(body.node()), ContractCommands::lines);
    }

    private static List<String> lines(ContractPreview reply) {
        var table = new Table("EVENT", "TABLE", "PARAMETERS");
        reply.events()
                .forEach(event -> table.add(
                        event.name(),
                        event.table(),
                        event.columns().stream()
                                .filter(column -> column.abiType() != null)
                                .map(column -> column.name() + " " + column.abiType())
                                .collect(joining(", "))));
        return table.lines();
    }
}
