package dev.blockferry.control.job;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.blockferry.source.derived.abi.AbiEvent;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The events of an ABI that a contract's {@code events} choose.
 *
 * @param unknown the entries that name none
 */
record EventChoice(Set<AbiEvent> events, List<String> unknown) {
    static EventChoice of(List<AbiEvent> abi, List<String> wanted) {
        ListMultimap<String, AbiEvent> spellings = ArrayListMultimap.create();
        abi.forEach(event -> List.of(event.name(), event.signature(), event.declaration())
                .forEach(spelling -> spellings.put(spelling, event)));
        List<String> names = wanted.stream()
                .map(text -> spellings.containsKey(text) ? text : text.replaceAll("\\s", ""))
                .distinct()
                .toList();
        Set<AbiEvent> chosen = new LinkedHashSet<>();
        names.forEach(name -> chosen.addAll(spellings.get(name)));
        if (wanted.isEmpty()) {
            abi.stream().filter(event -> !event.anonymous()).forEach(chosen::add);
        }
        return new EventChoice(
                chosen,
                names.stream().filter(name -> !spellings.containsKey(name)).toList());
    }
}
