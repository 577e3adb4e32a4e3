package dev.blockferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Console;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.Map;
import java.util.Optional;

/** A command's surroundings. Text that came from elsewhere leaves through methods that disarm it. */
record Terminal(
        InputStream in, PrintWriter out, PrintWriter err, Map<String, String> environment, boolean interactive) {

    @SuppressWarnings("SystemConsoleNull") // Java 25 has no console when the streams are redirected.
    static Terminal system() {
        Console console = System.console();
        return new Terminal(
                System.in,
                new PrintWriter(System.out, true, UTF_8),
                new PrintWriter(System.err, true, UTF_8),
                System.getenv(),
                console != null && console.isTerminal());
    }

    void print(String line) {
        out.println(Text.safe(line));
    }

    void complain(String message) {
        err.println("blockferry: " + Text.safe(message));
    }

    Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
    }

    boolean canRedraw() {
        return interactive && !"dumb".equals(environment.get("TERM"));
    }

    boolean hasColour() {
        return canRedraw() && variable("NO_COLOR").isEmpty();
    }

    int width() {
        return Math.max(20, size("COLUMNS", 80));
    }

    int height() {
        return Math.max(4, size("LINES", 24));
    }

    private int size(String name, int usual) {
        return variable(name)
                .filter(value -> value.matches("[1-9]\\d{0,3}"))
                .map(Integer::parseInt)
                .orElse(usual);
    }
}
