package dev.blockferry.control.job;

import static dev.blockferry.error.RequestError.INVALID_BODY;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.blockferry.control.catalog.CatalogError;
import dev.blockferry.source.derived.Contract;
import dev.blockferry.source.derived.abi.Abi;
import dev.blockferry.source.derived.abi.AbiEvent;
import dev.blockferry.source.derived.abi.AbiParameter;
import dev.blockferry.source.derived.abi.AbiType;
import dev.blockferry.source.derived.abi.EventDecoder;
import dev.blockferry.source.derived.abi.EventNames;
import dev.blockferry.source.derived.abi.EvmAddress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the contracts of a request into event tables. Every refusal names the place in the request. */
final class ContractResolver {
    private static final String LOGS = "logs";
    private static final int MOST_ADDRESSES = 50_000;
    private static final int MOST_TABLES = 500;

    private final Map<String, Contract> contracts = new TreeMap<>();
    private final Map<String, TablePlan.Event> tables = new TreeMap<>();
    private final List<String> sourceTables;
    private final Function<String, OptionalLong> firstBlock;
    private final Predicate<Contract> hasKnownChildren;

    /** @param firstBlock of a source table, if it has any */
    ContractResolver(
            Map<String, ContractRequest> requests,
            List<String> sourceTables,
            Function<String, OptionalLong> firstBlock,
            Predicate<Contract> hasKnownChildren) {
        this.hasKnownChildren = hasKnownChildren;
        this.sourceTables = sourceTables;
        this.firstBlock = firstBlock;
        new TreeMap<>(requests).forEach(this::add);
    }

    Map<String, Contract> contracts() {
        return contracts;
    }

    /** By the table's name. */
    Map<String, TablePlan.Event> tables() {
        return tables;
    }

    /** Where the contract stands in a request. */
    static String place(String name) {
        if (!name.matches("[A-Za-z][A-Za-z0-9_-]{0,99}")) {
            throw INVALID_BODY.because(
                    "A key of contracts becomes part of table names, so it must be a letter and up to 99 letters, digits, _ and -.");
        }
        return "contracts." + name;
    }

    private void add(String name, ContractRequest request) {
        String place = place(name);
        if (request.addresses().size() > MOST_ADDRESSES) {
            throw INVALID_BODY.because("%s.addresses has more than %d entries. Name the factory that made them."
                    .formatted(place, MOST_ADDRESSES));
        }
        List<String> addresses = IntStream.range(0, request.addresses().size())
                .mapToObj(i -> EvmAddress.parse(request.addresses().get(i), place + ".addresses[" + i + "]")
                        .toString())
                .distinct()
                .sorted()
                .toList();
        List<AbiEvent> abi = Abi.events(request.abi(), place + ".abi");
        Map<AbiEvent, AbiEvent> namesakes = EventNames.namesakes(abi);
        Contract.Factory factory = request.factory() == null ? null : factory(request.factory(), place + ".factory");
        for (AbiEvent event : chosen(abi, request.events(), place)) {
            if (event.anonymous() && addresses.isEmpty() && factory == null) {
                throw INVALID_BODY.because(
                        "%s.events has %s, which is anonymous, so only an address can tell its logs. Give addresses or a factory."
                                .formatted(place, event.name()));
            }
            AbiEvent namesake = namesakes.get(event);
            addTable(
                    EventNames.table(name, event, namesake),
                    new TablePlan.Event(name, event.declaration(), namesake == null ? null : namesake.declaration()));
        }
        String logs = Objects.requireNonNullElse(
                request.sourceTable(), sourceTables.size() == 1 ? sourceTables.getFirst() : LOGS);
        if (!sourceTables.contains(logs)) {
            throw CatalogError.TABLE_NOT_FOUND.because(
                    "%s is decoded from the table %s, but the dataset's tables are: %s. Name the table of logs in source_table."
                            .formatted(place, logs, String.join(", ", sourceTables)));
        }
        long start = factory == null
                ? Objects.requireNonNullElse(request.startBlock(), 0L)
                : factoryStart(request.startBlock(), logs, factory, place);
        contracts.put(name, new Contract(logs, addresses, start, factory));
    }

    private void addTable(String table, TablePlan.Event event) {
        TablePlan.Event other = tables.put(table, event);
        if (other != null || sourceTables.contains(table)) {
            throw INVALID_BODY.because(
                    "An event of contracts.%s would have the table %s, and so %s. Rename the contract."
                            .formatted(
                                    event.contract(),
                                    table,
                                    other == null ? "has the dataset" : "would one of contracts." + other.contract()));
        }
        if (tables.size() > MOST_TABLES) {
            throw INVALID_BODY.because(
                    "contracts has more than %d events. Choose some in events, or export them in several jobs."
                            .formatted(MOST_TABLES));
        }
    }

    private static Set<AbiEvent> chosen(List<AbiEvent> abi, List<String> wanted, String place) {
        EventChoice choice = EventChoice.of(abi, wanted);
        if (!choice.unknown().isEmpty()) {
            throw INVALID_BODY.because("%s.events has %s, but the ABI's events are: %s."
                    .formatted(
                            place,
                            Ascii.truncate(choice.unknown().getFirst(), 100, "…"),
                            abi.stream().limit(50).map(AbiEvent::signature).collect(joining(", "))));
        }
        Set<AbiEvent> chosen = choice.events();
        if (chosen.isEmpty()) {
            throw INVALID_BODY.because(
                    place + ".abi has only anonymous events, which are decoded only if events names them.");
        }
        return chosen;
    }

    private static Contract.Factory factory(ContractRequest.Factory request, String place) {
        EvmAddress address = EvmAddress.parse(request.address(), place + ".address");
        List<AbiEvent> events = Abi.events(request.event(), place + ".event");
        if (events.size() > 1) {
            events = events.stream()
                    .filter(event -> event.parameters().stream()
                            .anyMatch(parameter -> holdsAddresses(parameter)
                                    && parameter.name().equals(request.parameter())))
                    .toList();
        }
        if (events.size() != 1) {
            throw INVALID_BODY.because(
                    place
                            + ".event must be the one event that announces a child, or an ABI in which just one has that parameter.");
        }
        AbiEvent event = events.getFirst();
        EventDecoder decoder = new EventDecoder(event);
        List<Integer> usable = IntStream.range(0, event.parameters().size())
                .filter(i -> holdsAddresses(event.parameters().get(i)))
                .boxed()
                .toList();
        int position = usable.stream()
                .filter(i -> event.parameters().get(i).name().equals(request.parameter()))
                .findFirst()
                .or(() -> usable.stream()
                        .filter(i -> decoder.parameter(i).getName().equals(request.parameter()))
                        .findFirst())
                .orElseThrow(() -> INVALID_BODY.because(
                        "%s.parameter must name a parameter of %s that holds the child's address. Those that could are: %s."
                                .formatted(
                                        place,
                                        event.name(),
                                        usable.isEmpty()
                                                ? "none"
                                                : usable.stream()
                                                        .map(i -> decoder.parameter(i)
                                                                .getName())
                                                        .collect(joining(", ")))));
        return new Contract.Factory(List.of(address.toString()), event.declaration(), position);
    }

    private static boolean holdsAddresses(AbiParameter parameter) {
        return parameter.type() instanceof AbiType.Address
                || (!parameter.indexed()
                        && parameter.type() instanceof AbiType.Array array
                        && array.element() instanceof AbiType.Address);
    }

    /** Pinned, so that a source which later begins elsewhere cannot silently change who the children are. */
    private long factoryStart(@Nullable Long wanted, String logs, Contract.Factory factory, String place) {
        OptionalLong first = firstBlock.apply(logs);
        if (wanted == null) {
            return first.orElseThrow(
                    () -> INVALID_BODY.because(
                            place
                                    + " has a factory, and the source has no blocks that can be read now. Give it a start_block, from which on children are looked for."));
        }
        if (first.orElse(0) > wanted && !hasKnownChildren.test(new Contract(logs, List.of(), wanted, factory))) {
            throw INVALID_BODY.because(
                    "%s.start_block is %d, but the source begins at block %d, so earlier children cannot be found. Leave it out to follow only later ones."
                            .formatted(place, wanted, first.getAsLong()));
        }
        return wanted;
    }
}
