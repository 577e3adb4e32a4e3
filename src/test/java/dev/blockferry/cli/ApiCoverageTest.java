package dev.blockferry.cli;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.blockferry.RunServer;
import io.swagger.v3.oas.annotations.media.Schema;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.platform.commons.support.ReflectionSupport;
import org.yaml.snakeyaml.Yaml;
import picocli.CommandLine;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;

/** Holds the commands equal to the API document and to their own manual. */
class ApiCoverageTest {
    private static JsonNode api;

    @BeforeAll
    static void readDocument() throws IOException {
        api = Json.MAPPER.valueToTree(new Yaml().load(Files.readString(Path.of("openapi/blockferry.yaml"))));
    }

    @Test
    void theEndpointsAreTheDocumentsOperationsWithTheirReplies() {
        Map<String, JsonNode> replies = new HashMap<>();
        api.path("paths")
                .forEachEntry((path, methods) -> methods.forEachEntry((method, operation) -> replies.put(
                        method.toUpperCase(Locale.ROOT) + " " + path.replaceAll("\\{\\w+}", "{}"),
                        operation.path("responses").iterator().next())));

        assertThat(endpoints().values()).map(Endpoint::signature).containsExactlyInAnyOrderElementsOf(replies.keySet());
        assertThat(endpoints().values())
                .filteredOn(endpoint -> endpoint.reply().isRecord())
                .allSatisfy(endpoint -> {
                    Schema named = endpoint.reply().getAnnotation(Schema.class);
                    assertThat(replies.get(endpoint.signature())
                                    .findValue("$ref")
                                    .asString())
                            .endsWith("/"
                                    + (named == null || named.name().isEmpty()
                                            ? endpoint.reply().getSimpleName()
                                            : named.name()));
                });
    }

    @Test
    void aCommandCallsEachEndpoint() {
        JavaClass endpoints = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackagesOf(Endpoint.class)
                .get(Endpoint.class);

        assertThat(endpoints().keySet())
                .allSatisfy(name -> assertThat(endpoints.getField(name).getAccessesToSelf())
                        .anyMatch(access -> !access.getOriginOwner().equals(endpoints)));
    }

    /** The launcher gives the command line only these libraries, and reading a record loads what its methods name. */
    @Test
    void everyReplyIsReadWithoutTheServersLibraries() throws Exception {
        List<URL> libraries = Stream.of(
                        Cli.class, CommandLine.class, JsonSetter.class, JsonParser.class, JsonNode.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toList();
        try (var client = new URLClassLoader(libraries.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Object mapper = constant(client.loadClass(Json.class.getName()).getDeclaredField("MAPPER"));
            Method read = mapper.getClass().getMethod("readValue", String.class, Class.class);
            for (Endpoint<?> endpoint : endpoints().values()) {
                Class<?> reply = client.loadClass(endpoint.reply().getName());
                assertThat(read.invoke(mapper, "{}", reply)).isInstanceOf(reply);
            }
        }
    }

    private static Map<String, Endpoint<?>> endpoints() {
        return Arrays.stream(Endpoint.class.getDeclaredFields())
                .filter(field -> field.getType() == Endpoint.class)
                .collect(toMap(Field::getName, field -> (Endpoint<?>) constant(field)));
    }

    @Test
    void anOptionSetsEachFieldOfAJob() {
        CreateJob command = parse("", """
                job create adbc a/b@1.0.0 --provider p --table t --start-block 1 --end-block 2 --reorg-policy append
                --confirmations 1 --max-reorg-depth 1 --state-heartbeat-secs 1 --commit-interval-secs 1 --max-streams 1
                --max-rows-per-second 1 --on-version-change rebuild --columns t=a --target-name t=u --adopt t=1
                --retain-blocks 1 --retain-days 1 --partition-blocks t=1 --index t=a,b --index t=c
                --verify-every-secs 1 --allow-shrink --where t.a=1 --type t.a=hex --binary-as hex --contract c --abi E() --address 0x --event E
                --contract-start-block 1 --source-table t --factory 0x --factory-event F() --factory-parameter a""");
        JsonNode schema = requestSchema("/jobs");
        JsonNode body = command.body().asObject().put("manifest_hash", "takes the place of the version");

        assertSameFields(body, schema);
        assertSameFields(
                body.at("/table_options/t"), resolve(schema.at("/properties/table_options/additionalProperties")));
        assertThat(body.at("/table_options/t/indexes")).hasToString("[[\"a\",\"b\"],[\"c\"]]");
        assertSameFields(body.at("/contracts/c"), api.at("/components/schemas/Contract"));
        assertSameFields(body.at("/contracts/c/factory"), api.at("/components/schemas/Factory"));
    }

    @Test
    void noContractGetsAnotherOnesOptions() {
        CreateJob command = parse("", """
                job create adbc a/b --provider p --contract a --abi A() --address 1 --event A --contract b --abi B()
                --contract c --abi C() --abi D() --address 2,3 --event C --source-table t --contract d --address 4 --abi E()
                --event E --contract e --abi F()""");

        assertThat(command.body().path("contracts")).isEqualTo(Json.MAPPER.readTree("""
                {"a": {"abi": ["A()"], "addresses": ["1"], "events": ["A"]},
                 "b": {"abi": ["B()"]},
                 "c": {"abi": ["C()", "D()"], "addresses": ["2", "3"], "events": ["C"], "source_table": "t"},
                 "d": {"abi": ["E()"], "addresses": ["4"], "events": ["E"]},
                 "e": {"abi": ["F()"]}}"""));
    }

    @Test
    void anOptionSetsEachFieldOfADataset() {
        RegisterDataset command = parse("{\"kind\": \"evm-rpc\"}", """
                dataset register a/b@1.0.0 - --kind amp --location /data --block-column n --table-block-column t=n
                --anonymous --requester-pays --revision t=r --url u --table t --fallback-url v --max-requests-per-second 2.5
                --max-message-mb 9 --flight-token k --ca-certificate pom.xml --amp-admin-url u --amp-admin-token k --amp-dataset a/c""");
        JsonNode schema = requestSchema("/datasets");
        JsonNode body = command.body();

        assertSameFields(body, schema);
        assertSameFields(body.path("source"), resolve(schema.at("/properties/source")));
    }

    @Test
    void theManualNamesEveryCommandOptionAndExitCode() throws IOException {
        String manual = Files.readString(Path.of("docs/reference/cli.md"));
        Set<String> expected = new TreeSet<>();
        all(commands("")).filter(command -> command.getSubcommands().isEmpty()).forEach(command -> {
            expected.add(command.getCommandSpec().qualifiedName().replace("blockferry ", ""));
            command.getCommandSpec().options().forEach(option -> expected.add(option.longestName()));
        });
        Arrays.stream(Exit.values()).forEach(exit -> expected.add("| " + exit.code() + " | " + exit.meaning()));

        assertThat(expected).filteredOn(text -> !manual.contains(text)).isEmpty();
    }

    static Stream<CommandLine> all(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(ApiCoverageTest::all));
    }

    private static Object constant(Field field) {
        return ReflectionSupport.tryToReadFieldValue(field, null).getOrThrow(IllegalStateException::new);
    }

    private static void assertSameFields(JsonNode body, JsonNode schema) {
        assertThat(body.propertyNames())
                .containsExactlyInAnyOrderElementsOf(schema.path("properties").propertyNames());
    }

    private static JsonNode requestSchema(String path) {
        return resolve(api.path("paths").path(path).at("/post/requestBody/content/application~1json/schema"));
    }

    private static JsonNode resolve(JsonNode schema) {
        return api.at(schema.findValue("$ref").asString().substring(1));
    }

    @SuppressWarnings("TypeParameterUnusedInFormals") // As in picocli; a wrong type fails the test.
    private static <T> T parse(String input, String line) {
        return commands(input)
                .parseArgs(line.split("\\s+"))
                .asCommandLineList()
                .getLast()
                .getCommand();
    }

    static CommandLine commands(String input) {
        return Cli.commands(
                new RootCommand(new Shell(Map.of(), input, false).terminal(new StringWriter(), new StringWriter())),
                RunServer::start);
    }
}
