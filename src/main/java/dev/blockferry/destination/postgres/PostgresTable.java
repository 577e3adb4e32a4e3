package dev.blockferry.destination.postgres;

import dev.blockferry.destination.BlockDigest;
import dev.blockferry.destination.Ddl;
import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.LoggedReorg;
import dev.blockferry.destination.Membership;
import dev.blockferry.destination.Purpose;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.destination.StoredBlocks;
import dev.blockferry.destination.StoredRows;
import dev.blockferry.destination.TableDesign;
import dev.blockferry.destination.Target;
import dev.blockferry.destination.TargetTable;
import dev.blockferry.destination.Upkeep;
import dev.blockferry.destination.Writer;
import dev.blockferry.destination.protocol.Agreement;
import dev.blockferry.destination.protocol.Owner;
import dev.blockferry.destination.protocol.Roster;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.Blocks;
import dev.blockferry.source.SourceFile;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Each method is one transaction, DDL included, so a refusal or a crash leaves nothing behind. */
final class PostgresTable implements TargetTable {
    private final Database database;
    private final PostgresSettings settings;
    private final Target target;
    private final StateRows state;
    private final MissingPartition missingPartition = new MissingPartition();
    private final PartitionReader partitionReader = new PartitionReader();

    PostgresTable(Database database, Target target) {
        this.database = database;
        this.target = target;
        settings = database.settings();
        state = new StateRows(settings, target);
    }

    @Override
    public Optional<Ledger> ledger() {
        return database.read(session -> Agreement.ledger(inspect(session)));
    }

    @Override
    public Ddl rehearse(Layout layout, Purpose purpose) {
        return new PostgresClaim(database, state, layout, purpose).rehearse();
    }

    @Override
    public Writer claim(Layout layout, Purpose purpose) {
        return new PostgresClaim(database, state, layout, purpose).make(missingPartition);
    }

    @Override
    public void enrol(Layout layout) {
        boolean hasOldView = database.change(List.of(), session -> {
            StateSchema found = StateSchema.inspect(session, settings);
            Optional<Roster> roster = state.completeBlocks().dueRoster(session, found, layout);
            StateSchema.complete(session, settings);
            state.completeBlocks().enrol(session, roster);
            return found.hasOldView();
        });
        if (hasOldView) {
            PostgresCompleteBlocks.upgrade(database);
        }
    }

    @Override
    public void revoke() {
        if (Identifiers.flaw(target.table()).isPresent()) {
            return;
        }
        change(session -> {
            Optional<Owner> owner = state.fence()
                    .read(session, StateSchema.inspect(session, settings))
                    .map(PostgresFence.Row::owner);
            if (!owner.equals(Optional.of(Owner.of(target, settings.stateSchema())))) {
                return 0L;
            }
            Locks.endLoads(session, settings.dataSchema(), target.table());
            return session.execute(state.fence().revoke(new Script()));
        });
    }

    @Override
    public List<BlockDigest> digests(long fromBlock) {
        return readState(StateSchema.DIGESTS, session -> state.history().digests(session, fromBlock));
    }

    @Override
    public List<SourceFile> files() {
        return readState(StateSchema.FILES, state.files()::read);
    }

    @Override
    public List<LoggedReorg> reorgs(long skip) {
        return readState(StateSchema.REORGS, session -> state.history().reorgs(session, skip));
    }

    @Override
    public BlockRange lockablePart(BlockRange blocks) {
        return blocks.last() - blocks.first() < TableDesign.MOST_PARTITIONS_AT_ONCE
                ? blocks
                : database.read(this::partitions)
                        .map(partitions -> partitions.lockablePart(blocks))
                        .orElse(blocks);
    }

    @Override
    public Optional<BlockRange> partitionAt(long block) {
        return database.read(session -> {
            Optional<Partitions> partitions = partitions(session);
            return partitions.isPresent()
                            && UserObjects.watchesDeletions(
                                    session, partitions.get().table())
                    ? Optional.empty()
                    : partitions.map(found -> found.rangeAt(block));
        });
    }

    @Override
    public boolean showsExpiredRows() {
        return database.read(session -> partitions(session)
                .filter(partitions -> !partitions.expired().isEmpty())
                .isPresent());
    }

    @Override
    public boolean canTake(TableDesign design) {
        return design.partitionBlocks().isEmpty()
                || database.read(session ->
                        Partitions.canBeMade(session, inspect(session).existingTable()));
    }

    @Override
    public TableDesign keptDesign(TableDesign wanted) {
        if (wanted.partitionBlocks().isPresent()) {
            return wanted;
        }
        return partitionMark()
                .map(mark -> new TableDesign(OptionalLong.of(mark.blocks()), wanted.indexes()))
                .orElse(wanted);
    }

    @Override
    public Upkeep upkeep(TableDesign design, Membership membership) {
        Optional<PartitionMark> mark = partitionMark();
        return mark.isEmpty() && design.indexes().isEmpty()
                ? Upkeep.NONE
                : new PostgresUpkeep(database, target, design, membership, mark);
    }

    @Override
    public StoredRows rows(Layout layout) {
        PostgresShape shape = shape(layout);
        return database.read(session -> {
            Relation table = readableTable(session);
            return new PostgresRows(database, shape.bind(table.columns(session)), table.hasBlockIndex(session));
        });
    }

    @Override
    public StoredBlocks blocks(ReorgPolicy policy) {
        return database.read(session -> PostgresBlocks.of(database, session, readableTable(session), policy));
    }

    @Override
    public void reset(String request, Runnable permit) {
        change(session -> {
            permit.run();
            PostgresNames.checkTableName(settings, target.table());
            if (!PostgresReset.isRecorded(session, state, request)) {
                PostgresReset.createState(session, settings);
                PostgresReset reset = new PostgresReset(session, exclude(session));
                boolean hasRows = reset.check();
                for (PostgresTable rebuild : rebuilds(session)) {
                    session.execute(
                            Script.of(Locks.EXCLUSIVE, Locks.claim(settings.dataSchema(), rebuild.target.table())));
                    new PostgresReset(session, rebuild.exclude(session)).drop();
                }
                reset.empty();
                reset.logChange(hasRows);
                reset.record(request);
            }
            return 0L;
        });
        dropLeftovers();
    }

    @Override
    public void discard(Runnable permit) {
        change(session -> {
            permit.run();
            PostgresInspection inspection = exclude(session);
            PostgresReset reset = new PostgresReset(session, inspection);
            if (inspection.isMarked()
                    && inspection.existingTable().isPartitioned()
                    && inspection.existingTable().partitionMark().isEmpty()) {
                reset.empty();
            } else {
                reset.drop();
            }
            return 0L;
        });
        dropLeftovers();
    }

    private void dropLeftovers() {
        Leftovers.of(settings, target).drop(new Chore(database));
    }

    @Override
    public List<String> rehearseSwitch(Target rebuilt, Layout layout) {
        return rebuild(rebuilt, layout).rehearse();
    }

    @Override
    public void prepareSwitch(Target rebuilt, Layout layout) {
        rebuild(rebuilt, layout).prepare();
    }

    @Override
    public void replaceWith(Target rebuilt, Layout layout, Runnable permit) {
        rebuild(rebuilt, layout).replace(permit);
    }

    private PostgresRebuild rebuild(Target rebuilt, Layout layout) {
        return new PostgresRebuild(database, state, new StateRows(settings, rebuilt), layout);
    }

    private Optional<Partitions> partitions(PostgresSession session) throws SQLException {
        return partitionReader.read(session, settings.dataSchema(), target.table());
    }

    private Optional<PartitionMark> partitionMark() {
        return database.read(session ->
                Relation.find(session, settings.dataSchema(), target.table()).flatMap(Relation::partitionMark));
    }

    /** The tables that this export has made for rebuilds of this one. */
    private List<PostgresTable> rebuilds(PostgresSession session) throws SQLException {
        String prefix = target.rebuildPrefix();
        Owner owner = inspect(session).owner();
        return Relation.tablesOf(session, settings.dataSchema(), prefix).stream()
                .filter(table -> Target.isRebuildId(table.name().substring(prefix.length()))
                        && OwnerComment.in(table.comment()).equals(Optional.of(owner)))
                .map(table -> new PostgresTable(database, target.named(table.name())))
                .toList();
    }

    /** Whether marked or not. */
    private Relation readableTable(PostgresSession session) throws SQLException {
        Optional<Relation> found =
                Relation.find(session, settings.dataSchema(), target.table()).filter(Relation::isTable);
        Relation table = found.isPresent() ? found.get() : inspect(session).existingTable();
        if (!table.hasColumn(session, Blocks.COLUMN)) {
            throw Agreement.withoutBlocks(table.label());
        }
        UserObjects.refuseRowSecurity(session, table);
        return table;
    }

    /** Nothing counts without a position. */
    private <T> List<T> readState(String object, PostgresSession.Work<List<T>> query) {
        return database.read(session -> {
            StateSchema schema = StateSchema.inspect(session, settings);
            return state.positions().exist(session, schema) && schema.has(object) ? query.run(session) : List.of();
        });
    }

    private PostgresInspection inspect(PostgresSession session) throws SQLException {
        return PostgresInspection.read(session, state);
    }

    private PostgresInspection exclude(PostgresSession session) throws SQLException {
        return PostgresInspection.excludingWriters(session, state);
    }

    private PostgresShape shape(Layout layout) {
        return new PostgresShape(settings, target.table(), layout);
    }

    private <T> T change(PostgresSession.Work<T> work) {
        return database.change(List.of(target.table()), work);
    }
}
