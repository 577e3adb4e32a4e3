package dev.blockferry.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point of every command that is not a server. */
@Command(
        name = "blockferry",
        mixinStandardHelpOptions = true,
        description = "Copies blockchain tables into PostgreSQL and Snowflake and keeps them equal to the chain.",
        footer = {
            "%nServer commands:",
            "  demo        Run everything on a synthetic chain.",
            "  solo        Run the controller and a worker in one process.",
            "  controller  Serve the API and assign jobs to workers.",
            "  worker      Run the jobs that a controller assigns."
        })
public final class Cli {
    private Cli() {}

    /** Runs one command and returns its exit code. */
    public static int run(String[] args) {
        return new CommandLine(new Cli()).execute(args.length == 0 ? new String[] {"--help"} : args);
    }
}
