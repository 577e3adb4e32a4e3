package dev.blockferry.destination;

import static dev.blockferry.destination.DestinationError.DESTINATION_FENCED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.rows.BlockRange;
import dev.blockferry.source.Checkpoint;
import dev.blockferry.source.SourceFile;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The part of {@link DestinationContract} on commits, fencing and corrections. */
public abstract class CommitContract extends DestinationScenario<DestinationFixture> {
    @Test
    void rowsLedgerAndDigestsAppearTogetherAtTheCommit() {
        assertThat(table.ledger()).isEmpty();
        assertThat(table.digests(0)).isEmpty();
        assertThat(table.reorgs(0)).isEmpty();
        try (Writer writer = table.claim(REPLACE);
                Load load = writer.begin(Correction.NONE)) {
            assertThat(writer.ledger()).isEmpty();
            load.write(notes(1, 2, "a"));
            load.write(notes(3, 3, "a"));
            assertThat(load.finish()).isEqualTo(Losses.NONE);
            assertThat(contents()).isEmpty();
            assertThat(positions()).isEmpty();
            assertThat(table.ledger()).isEmpty();

            assertThat(load.commit(ledger(3), digests(1, 3))).isEqualTo(new Outcome.Committed(0));
        }
        assertThat(contents()).isEqualTo("1a 2a 3a");
        assertThat(positions()).containsExactly("mainnet|3");
        assertThat(table.digests(2)).isEqualTo(digests(2, 3));
        assertThat(table.ledger()).contains(ledger(3));
        try (Writer successor = warehouse.open().table(EVENTS).claim(REPLACE)) {
            assertThat(successor.ledger()).contains(ledger(3));
        }
    }

    @Test
    void aPositionWithoutRowsIsRecordedEvenBeforeTheFirstBlock() {
        try (Writer writer = table.claim(REPLACE)) {
            assertCommitted(load(writer, 0, -1));
            assertThat(table.ledger()).contains(ledger(-1));
            assertCommitted(load(writer, 401, 400));
        }
        try (Writer writer = table.claim(REPLACE)) {
            assertThat(writer.ledger()).contains(ledger(400));
        }
    }

    @Test
    void aLoadThatIsGivenUpAtAnyStepLeavesNothing() {
        export(table, REPLACE, 1, 2);
        for (int steps = 0; steps <= 2; steps++) {
            try (Writer writer = table.claim(REPLACE);
                    Load load = writer.begin(new Correction.Reorg(2, 1))) {
                if (steps >= 1) {
                    load.write(notes(2, 3, "b"));
                }
                if (steps >= 2) {
                    load.finish();
                }
            }
        }
        export(table, REPLACE, 3, 3);
        assertThat(contents()).isEqualTo("1a 2a 3a");
        assertThat(table.reorgs(0)).isEmpty();
    }

    @Test
    void aWriterGoesOnAfterALoadThatSentNothing() {
        try (Writer writer = table.claim(REPLACE)) {
            try (Load empty = writer.begin(Correction.NONE)) {
                empty.finish();
            }
            assertCommitted(load(writer, 1, 1));
            assertThat(writer.isCurrent()).isTrue();
        }
    }

    @Test
    void aCommitThatNeverArrivesIsNotApplied() {
        assertThat(commitThrough(warehouse::loseNextCommit)).isNotInstanceOf(Outcome.Committed.class);
        try (Writer writer = table.claim(REPLACE)) {
            assertThat(writer.ledger()).contains(ledger(2));
        }
        assertThat(contents()).isEqualTo("1a 2a");
        assertThat(table.reorgs(0)).isEmpty();
        assertThat(warehouse.query("SELECT kind FROM " + warehouse.state("blockferry_changes")))
                .isEmpty();
    }

    @Test
    void aCommitWhoseReplyIsLostIsSettledByTheNextClaim() {
        assertThat(commitThrough(warehouse::loseNextCommitReply)).isNotInstanceOf(Outcome.Rejected.class);
        try (Writer writer = table.claim(REPLACE)) {
            assertThat(writer.ledger()).contains(ledger(3).afterRetiring(new Correction.Reorg(2, 2), 1));
        }
        assertThat(contents()).isEqualTo("1a 2b 3b");
        assertThat(table.reorgs(0)).hasSize(1);
        assertThat(warehouse.query("SELECT kind FROM " + warehouse.state("blockferry_changes")))
                .containsExactly("reorg");
    }

    @Test
    void aNewClaimFencesTheOldWriter() {
        try (Writer old = table.claim(REPLACE)) {
            assertCommitted(load(old, 1, 1));
            try (Writer successor = warehouse.open().table(EVENTS).claim(REPLACE)) {
                assertThat(old.isCurrent()).isFalse();
                assertRejected(load(old, Correction.NONE, 2, 2, "late"), DESTINATION_FENCED);
                assertCommitted(load(successor, 2, 2));
            }
        }
        assertThat(contents()).isEqualTo("1a 2a");
    }

    @Test
    void aFrozenWritersOpenLoadNeitherHoldsUpItsSuccessorNorCommits() {
        export(table, REPLACE, 1, 3);
        try (Writer frozen = table.claim(REPLACE);
                Load load = frozen.begin(new Correction.Reorg(2, 2))) {
            load.write(notes(2, 4, "late"));
            load.finish();
            try (Writer successor = warehouse.open().table(EVENTS).claim(REPLACE)) {
                assertCommitted(load(successor, new Correction.Reorg(2, 2), 2, 3, "b"));
            }
            assertThat(load.commit(ledger(4), digests(2, 4))).isNotInstanceOf(Outcome.Committed.class);
        }
        assertThat(contents()).isEqualTo("1a 2b 3b");
        assertThat(table.ledger()).contains(ledger(3).afterRetiring(new Correction.Reorg(2, 2), 2));
    }

    @Test
    void revokingFencesTheWriterAndKeepsThePosition() {
        table.revoke();
        try (Writer writer = table.claim(REPLACE)) {
            assertCommitted(load(writer, 1, 1));
            warehouse.open().table(EVENTS).revoke();
            assertRejected(load(writer, 2, 2), DESTINATION_FENCED);
        }
        assertThat(table.ledger()).contains(ledger(1));
    }

    @Test
    void loadsThatAreOpenAtOnceCommitInOrder() {
        try (Writer writer = table.claim(REPLACE);
                Load first = writer.begin(Correction.NONE);
                Load second = writer.tryBeginNext().orElseThrow()) {
            second.write(notes(3, 4, "a"));
            first.write(notes(1, 2, "a"));
            second.finish();
            first.finish();
            assertCommitted(first.commit(ledger(2), digests(1, 2)));
            assertThat(contents()).isEqualTo("1a 2a");
            assertCommitted(second.commit(ledger(4), digests(3, 4)));
        }
        assertThat(contents()).isEqualTo("1a 2a 3a 4a");
    }

    @Test
    void aLoadBehindOneThatFailedDoesNotCommit() {
        try (Writer writer = table.claim(REPLACE);
                Load first = writer.begin(Correction.NONE);
                Load second = writer.tryBeginNext().orElseThrow()) {
            first.write(notes(1, 2, "a"));
            second.write(notes(3, 4, "a"));
            first.finish();
            second.finish();
            warehouse.loseNextCommit();
            assertThat(first.commit(ledger(2), digests(1, 2))).isNotInstanceOf(Outcome.Committed.class);
            assertThat(second.commit(ledger(4), digests(3, 4))).isInstanceOf(Outcome.Rejected.class);
        }
        assertThat(contents()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLoadDoesNotOvertakeOneThatIsOpenOrWasGivenUp(boolean givenUp) {
        try (Writer writer = table.claim(REPLACE);
                Load first = writer.begin(Correction.NONE);
                Load second = writer.tryBeginNext().orElseThrow()) {
            first.write(notes(1, 2, "a"));
            second.write(notes(3, 4, "a"));
            first.finish();
            second.finish();
            if (givenUp) {
                first.close();
            }
            assertRejected(second.commit(ledger(4), digests(3, 4)), DESTINATION_FENCED);
            first.close();
            assertRejected(load(writer, 1, 2), DESTINATION_FENCED);
        }
        assertThat(contents()).isEmpty();
        assertThat(table.ledger()).isEmpty();
    }

    @Test
    void replaceDeletesFromTheForkUpAndLogsTheReorg() {
        export(table, REPLACE, 1, 5);
        try (Writer writer = table.claim(REPLACE)) {
            assertThat(load(writer, new Correction.Reorg(3, 3), 3, 4, "b")).isEqualTo(new Outcome.Committed(3));
            assertThat(load(writer, new Correction.Reorg(4, 1), 4, 3, "")).isEqualTo(new Outcome.Committed(1));
        }
        assertThat(contents()).isEqualTo("1a 2a 3b");
        assertThat(positions()).containsExactly("mainnet|3");
        assertThat(table.digests(0)).isEqualTo(digests(1, 3));
        assertThat(table.reorgs(0))
                .extracting(reorg -> List.of(reorg.forkBlock(), reorg.depth(), reorg.rowsRetired()))
                .containsExactly(List.of(3L, 3L, 3L), List.of(4L, 1L, 1L));
        assertThat(table.reorgs(1)).extracting(LoggedReorg::forkBlock).containsExactly(4L);
        assertThat(table.ledger().orElseThrow().totals().retiredRows())
                .as("by the last commit, whose ledger had none")
                .isEqualTo(1);
    }

    @Test
    void softDeleteFlagsEachRowOnceAndHidesIt() {
        export(table, SOFT_DELETE, 1, 3);
        try (Writer writer = table.claim(SOFT_DELETE)) {
            assertThat(load(writer, new Correction.Reorg(2, 2), 2, 2, "b")).isEqualTo(new Outcome.Committed(2));
            assertThat(load(writer, new Correction.Reorg(2, 1), 2, 2, "c")).isEqualTo(new Outcome.Committed(1));
            assertThat(load(writer, new Correction.Erase(new BlockRange(2, 2)), 2, 2, "a"))
                    .isEqualTo(new Outcome.Committed(1));
        }
        assertThat(contents()).isEqualTo("1a 2a 2a 2b 3a");
        assertThat(contents("events_live")).isEqualTo("1a 2a");
        StoredRows rows = table.rows(SOFT_DELETE);
        assertVerifies(rows, notes(1, 2, "a"));
    }

    @Test
    void appendKeepsTheRowsOfReplacedBlocksButErasesOnRequest() {
        Layout append = layout(NOTES, ReorgPolicy.APPEND);
        export(table, append, 1, 3);
        try (Writer writer = table.claim(append)) {
            assertThat(load(writer, new Correction.Reorg(2, 2), 2, 2, "b")).isEqualTo(new Outcome.Committed(0));
            assertThat(contents()).isEqualTo("1a 2a 2b 3a");
            assertThat(table.digests(0)).isEqualTo(digests(1, 2));
            assertCommitted(load(writer, new Correction.Erase(new BlockRange(2, 2)), 2, 2, "c"));
        }
        assertThat(contents()).isEqualTo("1a 2c 3a");
        assertThat(table.reorgs(0)).hasSize(1);
    }

    @Test
    void redigestReplacesDigestsAndLeavesRows() {
        export(table, REPLACE, 1, 4);
        BlockDigest changed = new BlockDigest(3, 7, -7);
        try (Writer writer = table.claim(REPLACE);
                Load load = writer.begin(new Correction.Redigest(new BlockRange(2, 3)))) {
            load.finish();
            assertCommitted(load.commit(ledger(4), List.of(changed)));
        }
        assertThat(table.digests(0))
                .containsExactly(
                        digests(1, 1).getFirst(), changed, digests(4, 4).getFirst());
        assertThat(contents()).isEqualTo("1a 2a 3a 4a");
    }

    @Test
    void onlyTheHighestDigestBelowTheHorizonIsKept() {
        try (Writer writer = table.claim(REPLACE)) {
            commitDigests(writer, 5_000, 1_000, digests(1, 5_000));
            assertThat(table.digests(0)).isEqualTo(digests(999, 5_000));
            commitDigests(writer, 9_000, 8_000, digests(9_000, 9_000));
            assertThat(table.digests(0)).extracting(BlockDigest::block).containsExactly(5_000L, 9_000L);
        }
    }

    @Test
    void eachNetworkHasItsOwnPosition() {
        Layout two = new Layout(NOTES, ReorgPolicy.REPLACE, List.of("base", "mainnet"), List.of("events"));
        Checkpoint position = new Checkpoint(35, Map.of("base", 19L, "mainnet", 114L), "token");
        try (Writer writer = table.claim(two);
                Load load = writer.begin(Correction.NONE)) {
            load.finish();
            assertCommitted(load.commit(ledger(35).withCheckpoints(List.of(position)), List.of()));
        }
        assertThat(positions()).containsExactly("base|19", "mainnet|114");
    }

    @Test
    void anExportIsCompleteUpToItsSlowestTable() {
        Layout both = new Layout(NOTES, ReorgPolicy.REPLACE, List.of("mainnet"), List.of("events", "other"));
        String complete = "SELECT network, complete_block FROM " + warehouse.state("blockferry_complete_blocks");
        export(table, both, 1, 5);
        assertThat(warehouse.query(complete)).containsExactly("mainnet|null");
        export(destination.table(new Target("other", EVENTS.dataset(), "other")), both, 1, 3);
        assertThat(warehouse.query(complete)).containsExactly("mainnet|3");
    }

    private Outcome commitThrough(Runnable fault) {
        export(table, REPLACE, 1, 2);
        try (Writer writer = table.claim(REPLACE);
                Load load = writer.begin(new Correction.Reorg(2, 1))) {
            load.write(notes(2, 3, "b"));
            load.finish();
            fault.run();
            return load.commit(ledger(3), digests(2, 3));
        }
    }

    @Test
    void filesAreRecordedWithTheCommitFollowASwitchAndGoWithAReset() {
        Layout withFiles = new Layout(
                NOTES,
                ReorgPolicy.REPLACE,
                List.of("mainnet"),
                List.of("events"),
                true,
                Membership.UNNAMED,
                TableDesign.PLAIN);
        List<SourceFile> files = LongStream.range(0, 600)
                .mapToObj(n -> new SourceFile(
                        Long.MIN_VALUE + n, "it's \\ é?{,\"" + n, -n, new BlockRange(n, Long.MAX_VALUE - n)))
                .toList();
        export(table, REPLACE, 1, 2);
        assertThat(table.files()).isEmpty();

        commitFiles(table, withFiles, FileChanges.adding(files));
        commitFiles(
                table,
                withFiles,
                new FileChanges(List.of(files.get(0).id(), files.get(1).id()), files.subList(1, 3)));
        assertThat(table.files()).containsExactlyInAnyOrderElementsOf(files.subList(1, 600));

        Target rebuilt = EVENTS.rebuild("next");
        commitFiles(destination.table(rebuilt), withFiles, FileChanges.adding(files.subList(0, 1)));
        table.replaceWith(rebuilt, withFiles, () -> {});
        assertThat(table.files()).containsExactly(files.getFirst());

        table.reset("first", () -> {});
        commitFiles(table, withFiles, FileChanges.NONE);
        assertThat(table.files()).isEmpty();
    }

    private static void commitFiles(TargetTable table, Layout layout, FileChanges files) {
        try (Writer writer = table.claim(layout);
                Load load = writer.begin(Correction.NONE)) {
            load.finish();
            assertCommitted(load.commit(ledger(2), List.of(), files));
        }
    }

    private static void commitDigests(Writer writer, long position, long horizon, List<BlockDigest> digests) {
        try (Load load = writer.begin(Correction.NONE)) {
            load.finish();
            assertCommitted(load.commit(ledger(REPLACE, position, horizon), digests));
        }
    }
}
