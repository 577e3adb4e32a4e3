package dev.blockferry.simulation;

import dev.blockferry.destination.Destination;
import dev.blockferry.destination.Target;
import dev.blockferry.destination.protocol.Change;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Any number of {@link MemoryTable}s. */
public final class MemoryWarehouse implements Warehouse, Destination {
    private final Map<String, MemoryTable> tables = new TreeMap<>();
    private long identities;

    /** For every table, or 0 for none. */
    public long partitionBlocks;

    long newIdentity() {
        return ++identities;
    }

    Collection<MemoryTable> tables() {
        return tables.values();
    }

    /** Returns an action that takes every table back to this moment, as a failover to a lagging standby does. */
    public Runnable standby() {
        Map<String, MemoryTable> copies = new TreeMap<>();
        tables.forEach((name, table) -> copies.put(name, table.copy()));
        return () -> tables.forEach(
                (name, table) -> table.become(copies.getOrDefault(name, new MemoryTable(this, table.target))));
    }

    @Override
    public MemoryTable table(Target target) {
        return tables.computeIfAbsent(target.table(), _ -> new MemoryTable(this, target));
    }

    @Override
    public MemoryTable table() {
        return table(TARGET);
    }

    @Override
    public Destination destination() {
        return this;
    }

    @Override
    public List<Stored> stored() {
        return table().rows.stream()
                .filter(row -> !table().condemned.contains(row))
                .toList();
    }

    @Override
    public List<Change> changes() {
        return List.copyOf(table().changes);
    }

    @Override
    public void insert(Row row) {
        table().insert(row);
    }

    @Override
    public void delete(Stored row) {
        table().rows.remove(row);
    }

    @Override
    public void truncate() {
        table().rows.clear();
    }

    @Override
    public void loseDigests() {
        table().digests.clear();
    }

    @Override
    public void loseState() {
        table().takeStateOf(new MemoryTable(this, TARGET));
    }

    @Override
    public Runnable backUpState() {
        MemoryTable backup = table().copy();
        return () -> table().takeStateOf(backup);
    }

    @Override
    public Traits traits() {
        return new Traits(false, Duration.ZERO, 1 << 20);
    }

    @Override
    public List<Check> test() {
        return List.of();
    }

    @Override
    public void close() {}
}
