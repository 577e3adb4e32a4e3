package dev.blockferry.cli;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point of every command that is not a server. */
public final class Cli {
    private Cli() {}

    /** Runs one command and returns its exit code. */
    public static int run(String[] args, OwnServer.Starter starter) {
        return run(args, Terminal.system(), starter);
    }

    static int run(String[] args, Terminal terminal, OwnServer.Starter starter) {
        var session = new RootCommand(terminal);
        return commands(session, starter)
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setColorScheme(CommandLine.Help.defaultColorScheme(terminal.hasColour() ? Ansi.ON : Ansi.OFF))
                .setParameterExceptionHandler((mistake, _) -> explain(mistake, terminal))
                .setExecutionExceptionHandler((failure, _, _) -> report(failure, session))
                .execute(args.length == 0 ? new String[] {"--help"} : args);
    }

    static CommandLine commands(RootCommand session, OwnServer.Starter starter) {
        var root = new CommandLine(session)
                .addSubcommand(new RunCommand(session, starter))
                .addSubcommand(new PlanCommand(session))
                .addSubcommand(new ApplyCommand(session))
                .addSubcommand(new ExportCommands(session))
                .addSubcommand(new StatusCommand(session))
                .addSubcommand(new HealthCommand(session))
                .addSubcommand(new ProviderCommands(session))
                .addSubcommand(
                        new CommandLine(new DatasetCommands(session)).addSubcommand(new RegisterDataset(session)))
                .addSubcommand(new ContractCommands(session))
                .addSubcommand(jobCommands(session))
                .addSubcommand(new OperationCommands(session))
                .addSubcommand(new ProblemCommands(session))
                .addSubcommand(new WorkerCommands(session));
        Map<String, String> exitCodes = new LinkedHashMap<>();
        Arrays.stream(Exit.values()).forEach(exit -> exitCodes.put(Integer.toString(exit.code()), exit.meaning()));
        root.getCommandSpec().usageMessage().exitCodeList(exitCodes).exitCodeListHeading("%nExit codes:%n");
        return root.registerConverter(JobReference.class, JobReference::new)
                .setExpandAtFiles(false)
                .setUsageHelpLongOptionsMaxWidth(30);
    }

    private static CommandLine jobCommands(RootCommand session) {
        return new CommandLine(new JobCommands(session))
                .addSubcommand(new CreateJob(session))
                .addSubcommand(new StartOperation.Verify(session))
                .addSubcommand(new StartOperation.Repair(session))
                .addSubcommand(new StartOperation.Floor(session))
                .addSubcommand(new StartOperation.Reset(session));
    }

    private static int explain(ParameterException mistake, Terminal terminal) {
        CommandLine command = mistake.getCommandLine();
        terminal.complain(Text.withoutKeys(String.valueOf(mistake.getMessage())));
        if (!suggest(mistake, terminal)) {
            if (command.getSubcommands().isEmpty()) {
                terminal.err().println("See: " + command.getCommandSpec().qualifiedName() + " --help");
            } else {
                command.usage(terminal.err());
            }
        }
        terminal.err().flush();
        return Exit.USAGE.code();
    }

    /** Never {@code reset}, which looks like "restart" and "retry", and deletes every row. */
    private static boolean suggest(ParameterException mistake, Terminal terminal) {
        if (!(mistake instanceof UnmatchedArgumentException unmatched) || unmatched.isUnknownOption()) {
            return UnmatchedArgumentException.printSuggestions(mistake, terminal.err());
        }
        String parent = mistake.getCommandLine().getCommandName();
        List<String> commands = unmatched.getSuggestions().stream()
                .filter(name -> !name.equals("reset"))
                .limit(3)
                .map(name -> parent + " " + name)
                .toList();
        if (!commands.isEmpty()) {
            terminal.err().println("Did you mean: " + String.join(" or ", commands) + "?");
        }
        return !commands.isEmpty();
    }

    private static int report(Exception failure, RootCommand session) {
        if (failure instanceof CommandFailure known) {
            if (session.json()) {
                known.reply().ifPresent(session::printJson);
            }
            session.terminal().complain(String.valueOf(known.getMessage()));
            return known.exit().code();
        }
        session.terminal().complain("this is a bug in Blockferry: " + failure);
        return Exit.INTERNAL.code();
    }
}
