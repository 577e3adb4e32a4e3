package dev.blockferry.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The objects that {@code helm template} renders for the release {@code blockferry} in the namespace {@code data}. */
record Release(List<JsonNode> objects) {
    static Program helm(Path folder, String verb, String... options) throws IOException {
        List<String> command = new ArrayList<>(List.of(("helm " + verb + " --namespace data").split(" ")));
        command.add(Program.inProject("helm").toString());
        command.addAll(List.of(options));
        return Program.start(
                folder, Map.of("KUBECONFIG", folder.resolve("no-cluster").toString()), command);
    }

    static Release render(Path folder, String... options) throws IOException, InterruptedException {
        List<JsonNode> objects = new ArrayList<>();
        for (Object object :
                new Yaml().loadAll(helm(folder, "template blockferry", options).exits(0))) {
            objects.add(JsonMapper.shared().valueToTree(object));
        }
        return new Release(objects);
    }

    JsonNode get(String kind, String name) {
        return objects.stream()
                .filter(object -> object.path("kind").asString("").equals(kind))
                .filter(object -> object.at("/metadata/name").asString().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("The chart renders no " + kind + " " + name));
    }

    JsonNode pod(String role) {
        return get("Deployment", "blockferry-" + role).at("/spec/template/spec");
    }

    String secret(String name, String key) {
        return new String(
                Base64.getDecoder()
                        .decode(get("Secret", name).path("data").required(key).asString()),
                UTF_8);
    }
}
