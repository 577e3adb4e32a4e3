package dev.blockferry.destination.snowflake;

import dev.blockferry.destination.BlockDigest;
import dev.blockferry.destination.Ddl;
import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.LoggedReorg;
import dev.blockferry.destination.Purpose;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.destination.StoredBlocks;
import dev.blockferry.destination.StoredRows;
import dev.blockferry.destination.Target;
import dev.blockferry.destination.TargetTable;
import dev.blockferry.destination.Writer;
import dev.blockferry.destination.protocol.Agreement;
import dev.blockferry.destination.protocol.Change;
import dev.blockferry.destination.protocol.Owner;
import dev.blockferry.destination.snowflake.Catalog.StoredColumn;
import dev.blockferry.source.SourceFile;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** DDL cannot be fenced or rolled back, so all that runs here only adds what is missing, outside any transaction. */
final class SnowflakeTable implements TargetTable {
    private final Account account;
    private final Target target;
    private final Owner owner;

    SnowflakeTable(Account account, Target target) {
        this.account = account;
        this.target = target;
        owner = Owner.of(target, account.settings().stateSchema());
    }

    /** An interrupted switch has recorded the rebuilt table's position over the old rows, so it is finished first. */
    @Override
    public Optional<Ledger> ledger() {
        return inNewSession(session -> {
            SnowflakeInspection inspection = inspect(session);
            if (inspection.hasPosition() && inspection.ledger().isEmpty()) {
                inspection.requireAgreementUnlocked(Purpose.EXPORT);
            }
            return inspection.ledger();
        });
    }

    @Override
    public Ddl rehearse(Layout layout, Purpose purpose) {
        SnowflakeShape shape = SnowflakeShape.of(names(), layout);
        return inNewSession(session -> {
            SnowflakeInspection inspection = SnowflakeInspection.read(session, names(), owner);
            Map<String, StoredColumn> stored = inspection.columns(shape);
            inspection.requireAgreementUnlocked(purpose);
            Alteration alteration = Alteration.of(inspection, shape, stored, purpose);
            RetryGate.checkGrants(session, names(), inspection.exists(), inspection.fence() != null, layout.policy());
            return inspection
                    .missingDdl(layout)
                    .plusTable(alteration.ddl())
                    .plusTable(inspection.tableDdl(shape, stored));
        });
    }

    @Override
    public Writer claim(Layout layout, Purpose purpose) {
        SnowflakeShape shape = SnowflakeShape.of(names(), layout);
        account.obstacles().check(names().table());
        SnowflakeWriter writer = inNewSession(session -> {
            SnowflakeInspection before = inspect(session);
            Map<String, StoredColumn> present = before.columns(shape);
            // The check under the lock comes too late for a table that must not get a fence, digests or columns.

            if (purpose == Purpose.ADOPTION
                    || before.fence() == null
                    || !before.hasDigests()
                    || !present.containsKey(SnowflakeShape.BLOCK_NAME)) {
                before.requireAgreementUnlocked(purpose);
            }
            Alteration alteration = Alteration.of(before, shape, present, purpose);
            completeState(session, before, layout);
            Optional<String> enrolment =
                    new SnowflakeCompleteBlocks(session, names()).enrolment(layout, owner.dataset());
            SnowflakeFence fence = new SnowflakeFence(session, names().fence());
            SnowflakeFence.Row found = fence.seize();
            SnowflakeSwitch.checkNotPending(found, names());
            SnowflakeInspection inspection = before.underLock(found);
            Agreement.require(inspection, purpose);
            SnowflakeFence.Row claimed = found.claimedBy(owner);
            if (inspection.ledger().isEmpty()) {
                new SnowflakeHistory(session, names()).forget();
                claimed = claimed.recording(null, false);
            }
            Change.ofClaim(inspection.hasPosition(), found.ledgerJson() != null, layout.membership())
                    .ifPresent(change -> new SnowflakeChanges(session, names()).log(change, found.sequence() + 1));
            enrolment.ifPresent(session::update);
            fence.write(found, claimed);
            // Not read back: if a rival aborted this claim, the rival's token is there and the first commit says so.
            session.commit();

            alteration.run(session);
            Map<String, StoredColumn> stored = inspection.columns(shape);
            List<String> ddl = inspection.tableDdl(shape, stored);
            if (!ddl.isEmpty()) {
                ddl.forEach(session::define);
                stored = Catalog.columns(session, names().table());
            }
            shape.requireFit(stored);
            // Also when no column was missing, since an earlier claim may have died after adding them.
            if (inspection.hasOurLiveView()
                    && stored.containsKey(SnowflakeShape.DELETED_AT)
                    && (purpose == Purpose.CONTINUATION || inspection.ledger().isEmpty())) {
                new LiveView(session, names()).refresh(stored.keySet());
            }
            return new SnowflakeWriter(account, shape, stored, claimed, inspection.listed(), purpose);
        });
        writer.tidyUp();
        return writer;
    }

    @Override
    public void enrol(Layout layout) {
        inNewSession(session -> {
            completeState(session, inspect(session), layout);
            new SnowflakeCompleteBlocks(session, names())
                    .enrolment(layout, owner.dataset())
                    .ifPresent(session::update);
            session.commit();
            return true;
        });
    }

    private void completeState(SnowflakeSession session, SnowflakeInspection found, Layout layout) {
        found.missingDdl(layout).statements().forEach(session::define);
        if (found.hasOldView()) {
            new SnowflakeCompleteBlocks(session, names()).upgrade();
        }
    }

    @Override
    public void revoke() {
        inNewSession(session -> {
            SnowflakeFence fence = new SnowflakeFence(session, names().fence());
            if (!Catalog.exists(session, names().fence())
                    || !fence.read().owner().equals(owner)) {
                return false;
            }
            SnowflakeFence.Row found = fence.seize();
            fence.write(found, found.claimedBy(found.owner()));
            fence.commit();
            return true;
        });
    }

    @Override
    public List<BlockDigest> digests(long fromBlock) {
        return account.call(
                names(),
                session -> Catalog.exists(session, names().digests())
                        ? new SnowflakeHistory(session, names()).digests(fromBlock)
                        : List.of());
    }

    @Override
    public List<SourceFile> files() {
        return account.call(names(), session -> new SnowflakeFileRecord(session, names()).read());
    }

    @Override
    public List<LoggedReorg> reorgs(long skip) {
        return inNewSession(session -> Catalog.exists(session, names().reorgs())
                ? new SnowflakeHistory(session, names()).reorgs(skip)
                : List.of());
    }

    @Override
    public StoredRows rows(Layout layout) {
        SnowflakeShape shape = SnowflakeShape.of(names(), layout);
        return inNewSession(session -> {
            SnowflakeInspection inspection = inspect(session);
            if (!inspection.exists()) {
                throw Agreement.missing(inspection);
            }
            Map<String, StoredColumn> stored = inspection.columns(shape);
            shape.requireFit(stored);
            HiddenRows.refuse(session, names().table());
            if (layout.policy() == ReorgPolicy.APPEND) {
                HiddenRows.refuseMasking(session, names().table());
            }
            return new SnowflakeRows(account, shape, stored);
        });
    }

    @Override
    public StoredBlocks blocks(ReorgPolicy policy) {
        Set<String> columns = account.call(
                        names(), session -> Catalog.ifPresent(() -> Catalog.columns(session, names().table())))
                .orElseThrow(() -> Agreement.missing(inNewSession(this::inspect)))
                .keySet();
        if (!columns.contains(SnowflakeShape.BLOCK_NAME)) {
            throw Agreement.withoutBlocks(names().table().sql());
        }
        return new SnowflakeBlocks(account, names(), SnowflakeBlocks.andLive(policy, columns));
    }

    @Override
    public void reset(String request, Runnable permit) {
        inNewSession(session -> {
            SnowflakeReset reset = new SnowflakeReset(session, inspect(session));
            if (!reset.isRecorded(request)) {
                reset.check();
                for (TableNames rebuild : rebuilds(session)) {
                    new SnowflakeReset(session, SnowflakeInspection.read(session, rebuild, owner)).drop(permit);
                }
                reset.empty(request, permit);
            }
            return true;
        });
    }

    @Override
    public void discard(Runnable permit) {
        inNewSession(session -> {
            new SnowflakeReset(session, inspect(session)).discard(permit);
            return true;
        });
    }

    @Override
    public List<String> rehearseSwitch(Target rebuilt, Layout layout) {
        SnowflakeShape shape = SnowflakeShape.of(names(), layout);
        return inNewSession(session -> {
            new SnowflakeSwitchChecks(session, names())
                    .check(shape, account.names(rebuilt.table()).table());
            if (Catalog.exists(session, names().table())) {
                HiddenRows.refuse(session, names().table());
            }
            return List.of();
        });
    }

    @Override
    public void prepareSwitch(Target rebuilt, Layout layout) {
        // A clone copies no data, so no part of the switch is slow.
        rehearseSwitch(rebuilt, layout);
    }

    @Override
    public void replaceWith(Target rebuilt, Layout layout, Runnable permit) {
        SnowflakeShape shape = SnowflakeShape.of(names(), layout);
        TableNames source = account.names(rebuilt.table());
        inNewSession(session -> {
            SnowflakeSwitch.run(session, shape, inspect(session), source, owner, permit);
            return true;
        });
        account.retireSessions(source);
    }

    /** Names are checked here rather than on construction, so that a bad one fails its table and not the caller. */
    private TableNames names() {
        return account.names(target.table());
    }

    /** For work that must see what other workers have just committed. */
    private <T> T inNewSession(Function<SnowflakeSession, T> work) {
        account.retireSessions(names());
        return account.call(names(), work);
    }

    /** Finishes a switch that a crash interrupted before anything else reads or writes. */
    private SnowflakeInspection inspect(SnowflakeSession session) {
        SnowflakeInspection inspection = SnowflakeInspection.read(session, names(), owner);
        SnowflakeFence.Row fence = inspection.fence();
        if (fence == null || fence.pendingSwitch() == null) {
            return inspection;
        }
        // An earlier release may have begun it.
        inspection.missingDdl().statements().forEach(session::define);
        SnowflakeSwitch.finish(session, names(), fence.pendingSwitch());
        return SnowflakeInspection.read(session, names(), owner);
    }

    /** The tables that this export has claimed for rebuilds of this one. */
    private List<TableNames> rebuilds(SnowflakeSession session) {
        String prefix = target.rebuildPrefix().toUpperCase(Locale.ROOT);
        Set<String> objects = Catalog.objects(session, names().table(), prefix)
                .orElse(Map.of())
                .keySet();
        return objects.stream()
                .filter(name -> name.startsWith(prefix) && Target.isRebuildId(name.substring(prefix.length())))
                .map(names()::sibling)
                .filter(rebuild -> objects.contains(rebuild.fence().name())
                        && new SnowflakeFence(session, rebuild.fence())
                                .read()
                                .owner()
                                .equals(owner))
                .toList();
    }
}
