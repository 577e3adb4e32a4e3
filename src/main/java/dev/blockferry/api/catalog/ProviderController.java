package dev.blockferry.api.catalog;

import dev.blockferry.api.Refuses;
import dev.blockferry.api.catalog.ProviderTest.ProviderCheck;
import dev.blockferry.boot.Role;
import dev.blockferry.control.catalog.ActiveJobs;
import dev.blockferry.control.catalog.Provider;
import dev.blockferry.control.catalog.Providers;
import dev.blockferry.control.connector.ProviderDefinition;
import dev.blockferry.destination.Destination;
import dev.blockferry.error.RequestError;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import java.util.List;
import org.springframework.context.annotation.Profile;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Profile(Role.API)
@RequestMapping("/providers")
@Tag(name = "Providers", description = "Named destinations: a PostgreSQL or Snowflake database and two of its schemas.")
class ProviderController {
    private final Providers providers;
    private final ActiveJobs jobs;

    ProviderController(Providers providers, ActiveJobs jobs) {
        this.providers = providers;
        this.jobs = jobs;
    }

    record ProviderList(List<ProviderDefinition> providers) {}

    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    @Refuses({"SECRET_NOT_ALLOWED", "SECRET_UNAVAILABLE", "PROVIDER_EXISTS"})
    @Operation(
            summary = "Register a provider",
            description = "Does not contact the destination. Repeating the same request changes nothing.")
    ProviderDefinition registerProvider(@Valid @RequestBody ProviderDefinition provider) {
        return providers.register(provider, jobs).shown();
    }

    @GetMapping
    @Operation(summary = "List providers")
    ProviderList listProviders() {
        return new ProviderList(providers.list().stream().map(Provider::shown).toList());
    }

    @GetMapping("/{name}")
    @Refuses("PROVIDER_NOT_FOUND")
    @Operation(summary = "Get a provider, without its secrets")
    ProviderDefinition getProvider(@PathVariable String name) {
        return providers.find(name).shown();
    }

    @PutMapping("/{name}")
    @Refuses({"SECRET_NOT_ALLOWED", "SECRET_UNAVAILABLE", "PROVIDER_IN_USE"})
    @Operation(
            summary = "Register or replace a provider",
            description = "Running jobs use new credentials from their next connection on. While a job is active,"
                    + " the server, the database and the schemas cannot change.")
    ProviderDefinition replaceProvider(@PathVariable String name, @Valid @RequestBody ProviderDefinition provider) {
        if (!name.equals(provider.name())) {
            throw RequestError.INVALID_BODY.because("name must be the one in the path. A provider cannot be renamed.");
        }
        return providers.replace(provider, jobs).shown();
    }

    @DeleteMapping("/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Refuses({"PROVIDER_NOT_FOUND", "PROVIDER_IN_USE"})
    @Operation(summary = "Delete a provider", description = "Exported tables and their state stay in the destination.")
    void deleteProvider(@PathVariable String name) {
        providers.delete(name, jobs);
    }

    @PostMapping("/{name}/test")
    @Refuses({"PROVIDER_NOT_FOUND", "DEFINITION_UNREADABLE"})
    @Operation(
            summary = "Test a provider's connection and grants",
            description = "Runs on the controller and leaves nothing behind. A failed check is a result, not an error.")
    ProviderTest testProvider(@PathVariable String name) {
        return result(providers.test(name));
    }

    @PostMapping("/dry-run")
    @Refuses({"SECRET_NOT_ALLOWED", "SECRET_UNAVAILABLE"})
    @Operation(
            summary = "Test a provider without registering it",
            description = "Refuses the settings that registering would refuse, and then runs the provider's test."
                    + " A registered provider of the same name plays no part.")
    ProviderTest dryRunProvider(@Valid @RequestBody ProviderDefinition provider) {
        return result(providers.test(provider));
    }

    private static ProviderTest result(List<Destination.Check> found) {
        List<ProviderCheck> checks = found.stream()
                .map(check -> new ProviderCheck(check.name(), check.passed(), check.detail()))
                .toList();
        return new ProviderTest(checks.stream().allMatch(ProviderCheck::passed), checks);
    }
}
