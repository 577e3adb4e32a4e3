package dev.blockferry.api.job;

import dev.blockferry.api.job.ContractPreview.EventColumn;
import dev.blockferry.api.job.ContractPreview.EventPreview;
import dev.blockferry.boot.Role;
import dev.blockferry.control.job.EventOutlook;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import java.util.Map;
import org.springframework.context.annotation.Profile;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Profile(Role.API)
@Tag(name = "Jobs")
class ContractController {
    record ContractPreviewRequest(
            @Schema(description = "As in a job. Only abi and events count here.")
            Map<String, @NotNull @Valid ContractOptions> contracts) {}

    @PostMapping("/contracts/preview")
    @Operation(
            summary = "Show the tables and columns that the events of contracts would get",
            description = "Asks neither a source nor a destination, and needs only the right to read.")
    ContractPreview previewContracts(@Valid @RequestBody ContractPreviewRequest request) {
        return new ContractPreview(request.contracts().entrySet().stream()
                .flatMap(contract ->
                        EventOutlook.of(contract.getKey(), contract.getValue().toRequest(contract.getKey())).stream()
                                .map(outlook -> preview(contract.getKey(), outlook)))
                .toList());
    }

    private static EventPreview preview(String contract, EventOutlook outlook) {
        return new EventPreview(
                contract,
                outlook.event().name(),
                outlook.event().declaration(),
                outlook.event().anonymous(),
                outlook.chosen(),
                outlook.table(),
                outlook.columns().stream()
                        .map(column ->
                                new EventColumn(column, outlook.abiTypes().get(column)))
                        .toList());
    }
}
