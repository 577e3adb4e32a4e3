package dev.blockferry.control.job;

import dev.blockferry.source.derived.abi.Abi;
import dev.blockferry.source.derived.abi.AbiEvent;
import dev.blockferry.source.derived.abi.EventDecoder;
import dev.blockferry.source.derived.abi.EventNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * The table that an event would get, which follows from the contract's name and ABI alone.
 *
 * @param abiTypes of the columns that hold parameters
 */
public record EventOutlook(
        AbiEvent event, boolean chosen, String table, List<String> columns, Map<String, String> abiTypes) {

    /** Every event of the ABI, so that there is something to choose from. */
    public static List<EventOutlook> of(String contract, ContractRequest request) {
        List<AbiEvent> abi = Abi.events(request.abi(), ContractResolver.place(contract) + ".abi");
        Map<AbiEvent, AbiEvent> namesakes = EventNames.namesakes(abi);
        Set<AbiEvent> chosen = EventChoice.of(abi, request.events()).events();
        return abi.stream()
                .map(event ->
                        of(event, chosen.contains(event), EventNames.table(contract, event, namesakes.get(event))))
                .toList();
    }

    private static EventOutlook of(AbiEvent event, boolean chosen, String table) {
        EventDecoder decoder = new EventDecoder(event);
        Map<String, String> types = new HashMap<>();
        for (int i = 0; i < event.parameters().size(); i++) {
            types.put(
                    decoder.parameter(i).getName(),
                    event.parameters().get(i).type().toString());
        }
        return new EventOutlook(
                event,
                chosen,
                table,
                decoder.schema().getFields().stream().map(Field::getName).toList(),
                types);
    }
}
