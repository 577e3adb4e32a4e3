package dev.blockferry.cli;

import dev.blockferry.api.catalog.ConnectorList.ConnectorKind;
import dev.blockferry.api.catalog.ConnectorList.ConnectorSetting;
import java.util.List;

/** The settings that each kind of provider or source takes. */
final class KindsView {
    private KindsView() {}

    static List<String> lines(List<ConnectorKind> kinds) {
        var table = new Table("KIND", "SETTING", "TYPE", "MEANING");
        for (ConnectorKind kind : kinds) {
            for (ConnectorSetting setting : kind.settings()) {
                String type = setting.type()
                        + (setting.required() ? ", required" : "")
                        + (setting.secret() ? ", secret" : "");
                table.add(kind.kind(), setting.name(), type, setting.description());
            }
        }
        return table.lines();
    }
}
