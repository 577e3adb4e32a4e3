package dev.blockferry.api.catalog;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.blockferry.api.Refuses;
import dev.blockferry.api.catalog.DatasetReplies.DatasetContents;
import dev.blockferry.api.catalog.DatasetReplies.DatasetList;
import dev.blockferry.api.catalog.DatasetReplies.DatasetSummary;
import dev.blockferry.api.catalog.DatasetReplies.DatasetVersionList;
import dev.blockferry.api.catalog.DatasetReplies.Details;
import dev.blockferry.boot.Role;
import dev.blockferry.control.catalog.ActiveJobs;
import dev.blockferry.control.catalog.Dataset;
import dev.blockferry.control.catalog.DatasetDefinition;
import dev.blockferry.control.catalog.DatasetRegistry;
import dev.blockferry.control.catalog.Datasets;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Profile;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

@RestController
@Profile(Role.API)
@RequestMapping("/datasets")
@Tag(name = "Datasets", description = "Versioned sets of source tables.")
class DatasetController {
    private static final String VERSION = "/{namespace}/{name}/versions/{revision}";
    private static final String REVISION = "A version, a manifest hash, or latest.";

    private final Datasets datasets;
    private final DatasetRegistry registry;
    private final ActiveJobs jobs;

    DatasetController(Datasets datasets, DatasetRegistry registry, ActiveJobs jobs) {
        this.datasets = datasets;
        this.registry = registry;
        this.jobs = jobs;
    }

    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    @Refuses({
        "INVALID_MANIFEST",
        "SECRET_NOT_ALLOWED",
        "SECRET_UNAVAILABLE",
        "SOURCE_NOT_ALLOWED",
        "SOURCE_INVALID",
        "SOURCE_UNSUPPORTED",
        "SOURCE_UNREACHABLE",
        "TABLE_NOT_FOUND",
        "DATASET_VERSION_EXISTS",
        "DATASET_IN_USE"
    })
    @Operation(
            summary = "Register a version of a dataset",
            description =
                    "Finds the kind of source unless it is given, lists its tables and the files that are passed"
                            + " over, and pins the tables' revisions. A location with files but no table is refused."
                            + " Registering a version again moves its source or names other revisions; its hash and its other pins stay.")
    Details registerDataset(@RequestBody DatasetDefinition dataset) {
        DatasetRegistry.Registration registered = registry.register(dataset, jobs);
        return details(registered.dataset(), DatasetContents.of(registered.contents()));
    }

    @PostMapping("/dry-run")
    @Refuses({
        "INVALID_MANIFEST",
        "SECRET_NOT_ALLOWED",
        "SECRET_UNAVAILABLE",
        "SOURCE_NOT_ALLOWED",
        "SOURCE_INVALID",
        "SOURCE_UNSUPPORTED",
        "SOURCE_UNREACHABLE",
        "TABLE_NOT_FOUND",
        "DATASET_VERSION_EXISTS"
    })
    @Operation(
            summary = "Preview a dataset without registering it",
            description = "Asks the source as registration does, and then lists each table's blocks and columns, for"
                    + " at most 20 seconds. A table that cannot be read is a result, not an error.")
    DatasetPreview dryRunDataset(@RequestBody DatasetDefinition dataset) {
        return DatasetPreview.of(registry.preview(dataset));
    }

    @GetMapping
    @Operation(summary = "List datasets")
    DatasetList listDatasets() {
        return new DatasetList(
                datasets.list().stream()
                        .collect(groupingBy(Dataset::qualifiedName, LinkedHashMap::new, toList()))
                        .values()
                        .stream()
                        .map(versions -> DatasetSummary.of(versions, datasets.pinnedTables(versions.getFirst())))
                        .toList());
    }

    @GetMapping("/{namespace}/{name}/versions")
    @Refuses("DATASET_NOT_FOUND")
    @Operation(summary = "List the versions of a dataset")
    DatasetVersionList listDatasetVersions(@PathVariable String namespace, @PathVariable String name) {
        return DatasetVersionList.of(datasets.versions(namespace, name));
    }

    @GetMapping(VERSION)
    @Refuses("DATASET_NOT_FOUND")
    @Operation(summary = "Get a version of a dataset")
    Details getDataset(
            @PathVariable String namespace,
            @PathVariable String name,
            @PathVariable @Parameter(description = REVISION, example = "latest") String revision) {
        return details(datasets.find(namespace, name, revision), null);
    }

    @GetMapping(VERSION + "/contents")
    @Refuses({
        "DATASET_NOT_FOUND",
        "DEFINITION_UNREADABLE",
        "SECRET_UNAVAILABLE",
        "SOURCE_NOT_ALLOWED",
        "SOURCE_INVALID",
        "SOURCE_UNSUPPORTED",
        "SOURCE_UNREACHABLE"
    })
    @Operation(
            summary = "See what a version's source holds now",
            description = "Asks the source, as registration does, and changes nothing.")
    DatasetContents getDatasetContents(
            @PathVariable String namespace,
            @PathVariable String name,
            @PathVariable @Parameter(description = REVISION, example = "latest") String revision) {
        return DatasetContents.of(datasets.contents(datasets.find(namespace, name, revision)));
    }

    @GetMapping(VERSION + "/manifest")
    @Refuses({"DATASET_NOT_FOUND", "MANIFEST_NOT_FOUND"})
    @Operation(summary = "Get the manifest that a version was registered with")
    JsonNode getDatasetManifest(
            @PathVariable String namespace,
            @PathVariable String name,
            @PathVariable @Parameter(description = REVISION, example = "latest") String revision) {
        return datasets.manifest(datasets.find(namespace, name, revision));
    }

    @DeleteMapping("/{namespace}/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Refuses({"DATASET_NOT_FOUND", "DATASET_IN_USE"})
    @Operation(summary = "Delete every version of a dataset", description = "Its files and exported tables stay.")
    void deleteDataset(@PathVariable String namespace, @PathVariable String name) {
        registry.delete(namespace, name, jobs);
    }

    @DeleteMapping(VERSION)
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Refuses({"DATASET_NOT_FOUND", "DATASET_IN_USE"})
    @Operation(summary = "Delete a version of a dataset", description = "Its files and exported tables stay.")
    void deleteDatasetVersion(
            @PathVariable String namespace,
            @PathVariable String name,
            @PathVariable @Parameter(description = REVISION, example = "1.0.0") String revision) {
        registry.deleteVersion(namespace, name, revision, jobs);
    }

    private Details details(Dataset dataset, @Nullable DatasetContents contents) {
        return Details.of(dataset, datasets.pinnedTables(dataset), contents);
    }
}
