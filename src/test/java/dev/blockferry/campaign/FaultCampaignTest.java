package dev.blockferry.campaign;

import static dev.blockferry.control.job.Export.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.campaign.Findings.Comparison;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.source.node.fake.ChainView;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** By default one fault of each kind. {@code -Dcampaign.faults} and {@code -Dcampaign.seed} ask for others. */
class FaultCampaignTest {
    private static final int FAULTS = Integer.getInteger("campaign.faults", FaultKind.values().length);
    private static final long SEED = Long.getLong("campaign.seed", 1);
    private static final int WORKERS = 3;

    private final Findings findings = new Findings();

    @Test
    void everyTableEqualsItsSourceWhateverFails(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) {
        System.out.printf(
                "Fault campaign: %d faults, seed %d, lease %d s, logs in %s%n",
                FAULTS, SEED, Rig.LEASE.toSeconds(), folder);
        Path dataset = folder.resolve("chain");
        Random random = new Random(SEED);
        List<FaultKind> faults = FaultKind.deal(FAULTS, random);
        try (Rig rig = new Rig(folder);
                LiveChain chain = new LiveChain(dataset, SEED);
                LiveNode node = new LiveNode(SEED)) {
            rig.start(dataset, WORKERS);
            rig.exportEvents(node.url());
            node.misbehave();
            int tableCount = chain.tables().size() * (ReorgPolicy.values().length + 1) + LiveNode.TABLES.size();
            Saboteur saboteur = new Saboteur(rig, tableCount, random, findings);
            saboteur.awaitCommitsOfAll();
            Operator operator = new Operator(rig, chain, dataset, findings);
            for (FaultKind fault : faults) {
                operator.requireHealthy();
                saboteur.cause(fault);
                rig.keepWorkers(WORKERS);
            }
            operator.finish();
            chain.finish();
            String head = Long.toString(chain.head());
            String nodeHead = Long.toString(node.finish());
            patiently()
                    .untilAsserted(() -> assertThat(rig.positions("block_number"))
                            .hasSize(tableCount)
                            .allSatisfy((table, block) -> assertThat(block)
                                    .as(table)
                                    .isEqualTo(table.startsWith(LiveNode.SCHEMA) ? nodeHead : head)));
            for (ChainView view : LiveNode.TABLES) {
                String relation = LiveNode.SCHEMA + "." + view.table();
                findings.compared(
                        relation,
                        Comparison.of(
                                node.canonicalRows(view),
                                Set.of(),
                                rig.warehouseServer.database().query(view.query(relation))));
            }
            chain.tables().forEach(table -> compare(rig, chain, table));
            chain.tables().forEach(table -> compareWindow(rig, chain, table));
            System.out.printf("The chain reached block %s, through %d reorgs.%n", head, chain.reorgs());

            assertThat(findings.tables())
                    .allSatisfy((_, table) ->
                            assertThat(table.isExact()).as("%s", table).isTrue());
            for (String table : chain.tables()) {
                // Nothing is ever deleted from this one, so it holds exactly the rows that were written.
                String relation = Rig.schemaOf(ReorgPolicy.SOFT_DELETE) + "." + table;
                long stored = rows(rig, relation).size();
                patiently().untilAsserted(() -> assertThat(rig.reportedRows()).containsEntry(relation, stored));
            }
        } finally {
            System.out.println(findings);
        }
    }

    private void compare(Rig rig, LiveChain chain, String table) {
        List<String> canonical = chain.canonicalRows(table);
        for (ReorgPolicy policy : ReorgPolicy.values()) {
            String relation = Rig.schemaOf(policy) + "." + table;
            Set<String> mayRemain = policy == ReorgPolicy.REPLACE ? Set.of() : chain.orphanedRows(table);
            findings.compared(relation, Comparison.of(canonical, mayRemain, rows(rig, relation)));
            if (policy == ReorgPolicy.SOFT_DELETE) {
                String live = relation + "_live";
                findings.compared(live, Comparison.of(canonical, Set.of(), rows(rig, live)));
            }
        }
    }

    /** Rows may outstay the window until they are logged as removed. None may be missing in it, or above one that stays. */
    private void compareWindow(Rig rig, LiveChain chain, String table) {
        String relation = Rig.WINDOWED + "." + table;
        List<Long> expiries = patiently().until(() -> rig.expiries(table), logged -> !logged.isEmpty());
        String expired = relation + " WHERE _block_num <= " + expiries.getLast();
        patiently().untilAsserted(() -> assertThat(rows(rig, expired)).isEmpty());
        List<String> stored = rows(rig, relation);
        long first = stored.stream()
                .mapToLong(row -> Long.parseLong(row.substring(0, row.indexOf('|'))))
                .reduce(chain.head() - Rig.WINDOW_BLOCKS + 1, Math::min);
        findings.compared(relation, Comparison.of(chain.canonicalRows(table, first, chain.head()), Set.of(), stored));
        System.out.printf("Retention made %d commits to %s.%n", expiries.size(), relation);
    }

    private static List<String> rows(Rig rig, String relation) {
        return rig.warehouseServer.database().query("SELECT _block_num, index, fork FROM " + relation);
    }
}
