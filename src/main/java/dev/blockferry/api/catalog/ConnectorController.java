package dev.blockferry.api.catalog;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.blockferry.api.catalog.ConnectorList.ConnectorKind;
import dev.blockferry.api.catalog.ConnectorList.ConnectorSetting;
import dev.blockferry.boot.Role;
import dev.blockferry.control.connector.ProviderKind;
import dev.blockferry.control.connector.SettingField;
import dev.blockferry.control.connector.SourceKind;
import dev.blockferry.settings.Setting;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import org.springframework.context.annotation.Profile;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Profile(Role.API)
@Tag(name = "Connectors", description = "The kinds of provider and source.")
class ConnectorController {
    @GetMapping("/connectors")
    @Operation(
            summary = "List the kinds of provider and source, with their settings",
            description = "Without the fields that every provider or every dataset has.")
    ConnectorList listConnectors() {
        return new ConnectorList(kinds(ProviderKind.fields()), kinds(SourceKind.fields()));
    }

    private static List<ConnectorKind> kinds(List<SettingField> fields) {
        return fields.stream()
                .collect(groupingBy(
                        SettingField::kind, LinkedHashMap::new, mapping(field -> setting(field, fields), toList())))
                .entrySet()
                .stream()
                .map(kind -> new ConnectorKind(kind.getKey(), kind.getValue()))
                .toList();
    }

    private static ConnectorSetting setting(SettingField field, List<SettingField> ofAllKinds) {
        boolean certificates = field.format() == Setting.Format.CERTIFICATES;
        return new ConnectorSetting(
                field.name(),
                field.type().name().toLowerCase(Locale.ROOT),
                field.required(),
                field.secret() && !certificates,
                certificates,
                field.descriptionAmong(ofAllKinds),
                field.example());
    }
}
