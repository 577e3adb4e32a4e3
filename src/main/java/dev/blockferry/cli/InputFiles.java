package dev.blockferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.toml.TomlMapper;

/** Reads the small text files that commands are given; {@code -} is standard input. */
final class InputFiles {
    private static final int MAX_MEBIBYTES = 16;

    private InputFiles() {}

    static ObjectNode toml(String file, Terminal terminal) {
        return parse(file, terminal, new TomlMapper(), "TOML", " Each line has the form key = \"value\".");
    }

    static ObjectNode json(String file, Terminal terminal) {
        return parse(file, terminal, Json.MAPPER, "JSON", "");
    }

    static String text(String file, Terminal terminal) {
        int limit = MAX_MEBIBYTES << 20;
        try (InputStream in = file.equals("-") ? terminal.in() : new FileInputStream(file)) {
            byte[] bytes = in.readNBytes(limit + 1);
            if (bytes.length > limit) {
                throw CommandFailure.usage(file + " is larger than " + MAX_MEBIBYTES + " MiB. Is it the right file?");
            }
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (CharacterCodingException _) {
            throw CommandFailure.usage(file + " is not UTF-8 text. Save it as UTF-8.");
        } catch (IOException e) {
            throw CommandFailure.usage("cannot read " + e.getMessage() + ".");
        }
    }

    private static ObjectNode parse(String file, Terminal terminal, ObjectMapper mapper, String format, String hint) {
        try {
            if (mapper.readTree(text(file, terminal)) instanceof ObjectNode object && !object.isEmpty()) {
                return object;
            }
            throw CommandFailure.usage(file + " holds no settings in " + format + "." + hint);
        } catch (JacksonException e) {
            TokenStreamLocation at = e.getLocation();
            String place = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
            throw CommandFailure.usage(
                    file + " is not valid " + format + place + ": " + e.getOriginalMessage() + "." + hint);
        }
    }
}
