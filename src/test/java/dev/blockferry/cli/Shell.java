package dev.blockferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.RunServer;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Runs commands in this JVM, and keeps what they print. */
public record Shell(Map<String, String> environment, String input, boolean interactive) {
    public static Shell at(String url) {
        return new Shell(Map.of(RootCommand.URL_VARIABLE, url), "", false);
    }

    Shell piping(String text) {
        return new Shell(environment, text, false);
    }

    Shell typing(String text) {
        return new Shell(environment, text, true);
    }

    /** The line is split at spaces before each {@code {}} takes the next value. */
    public Result run(String line, Object... values) {
        String[] words = line.split(" ");
        int next = 0;
        for (int i = 0; i < words.length; i++) {
            if (words[i].contains("{}")) {
                words[i] = words[i].replace("{}", values[next++].toString());
            }
        }
        var out = new StringWriter();
        var err = new StringWriter();
        int code = Cli.run(words, terminal(out, err), RunServer::start);
        return new Result(code, out.toString(), err.toString());
    }

    Terminal terminal(StringWriter out, StringWriter err) {
        return new Terminal(
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                new PrintWriter(out, true),
                new PrintWriter(err, true),
                environment,
                interactive);
    }

    public record Result(int code, String out, String err) {
        Result exits(Exit exit) {
            assertThat(code).as("exit code, after:%n%s%s", out, err).isEqualTo(exit.code());
            return this;
        }

        public String ok() {
            return exits(Exit.OK).out();
        }

        JsonNode json() {
            return Json.MAPPER.readTree(out);
        }

        void fails(Exit exit, String... message) {
            assertThat(exits(exit).err()).contains(message);
        }
    }
}
