package dev.blockferry.api.job;

import dev.blockferry.api.Actor;
import dev.blockferry.api.Refuses;
import dev.blockferry.api.job.ExportInfo.ExportChange;
import dev.blockferry.api.job.ExportInfo.ExportList;
import dev.blockferry.api.job.ExportInfo.ExportPlan;
import dev.blockferry.boot.Role;
import dev.blockferry.control.job.ExportRequest;
import dev.blockferry.control.job.JobError;
import dev.blockferry.control.job.NamedExport;
import dev.blockferry.control.job.NamedExports;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Profile;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

@RestController
@Profile(Role.API)
@RequestMapping("/exports")
@Tag(name = "Exports", description = "An export is a name and a request. Jobs carry it out, one after another.")
class ExportController {
    private static final String EXAMPLE = "usdc";

    private final NamedExports exports;
    private final JsonMapper json;

    ExportController(NamedExports exports, JsonMapper json) {
        this.exports = exports;
        this.json = json;
    }

    @GetMapping
    @Operation(summary = "List exports by name")
    ExportList listExports() {
        return new ExportList(exports.list().stream().map(this::info).toList());
    }

    @GetMapping("/{name}")
    @Operation(summary = "Get an export")
    @Refuses({"INVALID_EXPORT_NAME", "EXPORT_NOT_FOUND"})
    ExportInfo getExport(@Parameter(example = EXAMPLE) @PathVariable String name) {
        return info(exports.get(name));
    }

    @PutMapping("/{name}")
    @Operation(summary = "Create or change an export", description = """
            A change hands over to a new job, which continues from the tables' positions. The same body again changes \
            nothing. A body that source or destination would refuse leaves the running job alone. A paused export stays \
            paused.""")
    @Refuses({
        "INVALID_EXPORT_NAME",
        "ADBC_START_AFTER_END_BLOCK",
        "START_BLOCK_UNRESOLVED",
        "END_BLOCK_UNRESOLVED",
        "ADBC_BLOCK_BOUNDS_MULTI_NETWORK",
        "COLUMN_NOT_FOUND",
        "RETENTION_NOT_SUPPORTED",
        "DATASET_VERSION_CHANGED",
        "PROVIDER_NOT_FOUND",
        "DATASET_NOT_FOUND",
        "TABLE_NOT_FOUND",
        "ACTIVE_JOB_CONFLICT",
        "ADBC_TABLE_IN_USE",
        "EXPORT_EXISTS"
    })
    ExportChange putExport(
            @Parameter(example = EXAMPLE) @PathVariable String name,
            @Valid @RequestBody CreateJobRequest request,
            @Parameter(description = "With *, only creates: an export of that name is left as it is.")
                    @RequestHeader(name = HttpHeaders.IF_NONE_MATCH, required = false)
                    @Nullable
                    String ifNoneMatch) {
        String body = json.writeValueAsString(request);
        return ExportChange.of(
                "*".equals(ifNoneMatch)
                        ? exports.create(name, body, this::request, Actor.current())
                        : exports.put(name, body, this::request, Actor.current()));
    }

    @PostMapping("/{name}/plan")
    @Operation(
            summary = "Show what a PUT would do, and write nothing",
            description = "Works while the export runs, and with the right to read.")
    @Refuses({
        "INVALID_EXPORT_NAME",
        "ADBC_START_AFTER_END_BLOCK",
        "START_BLOCK_UNRESOLVED",
        "END_BLOCK_UNRESOLVED",
        "ADBC_BLOCK_BOUNDS_MULTI_NETWORK",
        "COLUMN_NOT_FOUND",
        "RETENTION_NOT_SUPPORTED",
        "PROVIDER_NOT_FOUND",
        "DATASET_NOT_FOUND",
        "TABLE_NOT_FOUND"
    })
    ExportPlan planExport(
            @Parameter(example = EXAMPLE) @PathVariable String name, @Valid @RequestBody CreateJobRequest request) {
        return ExportPlan.of(name, exports.plan(name, request.toExport(), this::request));
    }

    @PostMapping("/{name}/pause")
    @Operation(summary = "Pause an export", description = "Returns at once. Its job stops, as with a stop request.")
    @Refuses({"INVALID_EXPORT_NAME", "EXPORT_NOT_FOUND"})
    ExportChange pauseExport(@Parameter(example = EXAMPLE) @PathVariable String name) {
        return ExportChange.of(exports.pause(name, Actor.current()));
    }

    @PostMapping("/{name}/resume")
    @Operation(summary = "Resume an export", description = "A new job goes on, and also tries failed tables again.")
    @Refuses({
        "INVALID_EXPORT_NAME",
        "EXPORT_NOT_FOUND",
        "PROVIDER_NOT_FOUND",
        "DATASET_NOT_FOUND",
        "ACTIVE_JOB_CONFLICT",
        "ADBC_TABLE_IN_USE",
        "JOB_UNREADABLE"
    })
    ExportChange resumeExport(@Parameter(example = EXAMPLE) @PathVariable String name) {
        return ExportChange.of(exports.resume(name, this::request, Actor.current()));
    }

    @DeleteMapping("/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(summary = "Stop and delete an export", description = "Its jobs, its tables and their positions stay.")
    @Refuses("INVALID_EXPORT_NAME")
    void deleteExport(@Parameter(example = EXAMPLE) @PathVariable String name) {
        exports.delete(name, Actor.current());
    }

    private ExportInfo info(NamedExport export) {
        return new ExportInfo(
                export.name(),
                export.job().id(),
                export.job().status(),
                export.paused(),
                read(export.body()).orElse(null),
                export.createdAt(),
                export.updatedAt());
    }

    private ExportRequest request(String body) {
        return read(body)
                .orElseThrow(
                        () -> JobError.JOB_UNREADABLE.because(
                                "A later release stored this export. Use a controller of that release, or put the export again."))
                .toExport();
    }

    private Optional<CreateJobRequest> read(String body) {
        try {
            return Optional.of(json.readValue(body, CreateJobRequest.class));
        } catch (JacksonException _) {
            return Optional.empty();
        }
    }
}
