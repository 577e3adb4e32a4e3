package dev.blockferry.source.amp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.demo.Density;
import dev.blockferry.demo.SyntheticTable;
import dev.blockferry.io.parquet.ParquetOutput;
import dev.blockferry.io.parquet.TestFiles;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.RowFilter;
import dev.blockferry.source.Chain;
import dev.blockferry.source.Checkpoint;
import dev.blockferry.source.Snapshot;
import dev.blockferry.source.SourceError;
import dev.blockferry.source.SourceTable;
import dev.blockferry.source.Verdict;
import dev.blockferry.source.amp.AmpFooter.Range;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Test;

class AmpChainTest extends AmpFolder {
    private static final String NETWORK = SyntheticTable.NETWORK;

    @Test
    void theTokenFormatIsPermanent() {
        synthetic(0).extend(9);

        assertThat(chain().checkpointAt(4).token()).isEqualTo("amp1:end:9:" + hash(9));
        assertThat(chain().checkpointAt(-1).token()).isEqualTo("amp1:start:-1:0x" + "0".repeat(64));
        assertThat(chain().check(new Checkpoint(4, Map.of(), "another source's")))
                .isEqualTo(Verdict.UNKNOWN);
    }

    @Test
    void aFilterSkipsTheFilesThatLackItsValue() {
        synthetic(0).extend(29, 10).reorg(20, 29, "b");
        Chain chain = chain();
        var forked = new RowFilter(Map.of("fork", Set.of("b")));

        try (BufferAllocator allocator = new RootAllocator()) {
            assertThat(TestFiles.rows(chain.read(chain.blocks(), chain.schema(), allocator, forked)))
                    .hasSize(10)
                    .isEqualTo(TestFiles.rows(chain.read(new BlockRange(20, 29), chain.schema(), allocator)));
        }
    }

    @Test
    void compactionLeavesInnerEdgesUnknown() {
        SyntheticTable table = synthetic(0).extend(29, 10);
        Chain before = chain();

        table.compact();

        assertThat(chain().check(before.checkpointAt(19))).isEqualTo(Verdict.UNKNOWN);
        assertThat(chain().check(before.checkpointAt(25))).isEqualTo(Verdict.INTACT);
        assertThat(chain().obstacle()).isEmpty();
    }

    @Test
    void afterPruningOnlyAPositionAtTheVeryEdgeMayReadOn() {
        SyntheticTable table = synthetic(0).extend(29, 10);
        Chain before = chain();

        table.prune(20);
        Chain after = chain();

        assertThat(after.blocks()).isEqualTo(new BlockRange(20, 29));
        assertThat(after.check(before.checkpointAt(19))).isEqualTo(Verdict.INTACT);
        assertThat(List.of(-1L, 9L, 18L))
                .allSatisfy(block ->
                        assertThat(after.check(before.checkpointAt(block))).isEqualTo(Verdict.UNKNOWN));
    }

    @Test
    void theFirstFilesParentCanContradictACheckpoint() {
        SyntheticTable table = synthetic(0).extend(9);
        Checkpoint checkpoint = chain().checkpointAt(9);

        table.reorg(5, 9, "b").extend(19).prune(10);

        assertThat(chain().check(checkpoint)).isEqualTo(new Verdict.Replaced(9));
    }

    @Test
    void aCheckpointBeforeTheChainSurvivesABackfill() throws IOException {
        write(range(NETWORK, 100, 109), 100);
        Checkpoint checkpoint = chain().checkpointAt(99);
        assertThat(chain().check(chain().checkpointAt(50))).isEqualTo(Verdict.INTACT);

        write(range(NETWORK, 0, 99), 7);

        assertThat(chain().check(checkpoint)).isEqualTo(Verdict.INTACT);
        assertThat(chain().firstBlockWithRows()).hasValue(7);
    }

    @Test
    void skippedSlotsAreCoveredAndEmpty() throws IOException {
        Path first = write(range(NETWORK, 0, 9), 9);
        write(new Range(NETWORK, 15, 19, hash(19), hash(9)), 15);
        Chain chain = chain();

        assertThat(chain.blocks()).isEqualTo(new BlockRange(0, 19));
        assertThat(blocks(chain, 10, 14)).isEmpty();
        assertThat(chain.check(chain.checkpointAt(12))).isEqualTo(Verdict.INTACT);

        Files.delete(first);
        assertThat(chain().check(chain.checkpointAt(9))).isEqualTo(Verdict.INTACT);
        assertThat(blocks(chain(), 10, 19)).containsExactly(15L);
    }

    @Test
    void aMissingFileEndsTheChainAndShowsAsAGapUntilItIsBack() throws IOException {
        List<SyntheticTable.File> files = synthetic(0).extend(29, 10).files();
        Path away = Files.move(files.get(1).path(), root.resolve("away"));
        SourceTable table = open();

        assertThat(chain(table).blocks().last()).isEqualTo(9);
        assertObstacle(chain(table), SourceError.SOURCE_GAP, files.get(2).path());

        Files.move(away, files.get(1).path());
        assertThat(chain(table).blocks().last()).isEqualTo(29);
        assertThat(chain(table).obstacle()).isEmpty();
    }

    @Test
    void theRestOfAnAbandonedForkIsNoGap() {
        synthetic(0).extend(39, 10).reorg(12, 14, "b");

        assertThat(chain().blocks().last()).isEqualTo(14);
        assertThat(chain().obstacle()).isEmpty();
    }

    @Test
    void aTableThatStartsAboveItsManifestsStartBlockIsEmpty() throws IOException {
        write(range(NETWORK, 10, 19));
        SourceTable table = open(OptionalLong.of(0));
        assertThat(table.snapshot()).isInstanceOf(Snapshot.Empty.class);
        assertThat(table.snapshot().obstacle().orElseThrow().message())
                .contains("begins at block 10", "starts at block 0");

        write(range(NETWORK, 0, 9));
        assertThat(chain(table).blocks()).isEqualTo(new BlockRange(0, 19));
        assertThat(chain(table).firstBlockWithRows()).isEmpty();
    }

    @Test
    void severalNetworksAreReadOnTheWatermarksScale() throws IOException {
        Path first = write(List.of(range("mainnet", 100, 109), range("base", 0, 9)), 20L, 5);
        write(List.of(range("base", 10, 19), range("mainnet", 110, 114)), 35L, 30);
        write(List.of(range("base", 20, 29), range("mainnet", 116, 119)), 50L, 40);
        Chain chain = chain();

        assertThat(chain.networks()).containsExactly("base", "mainnet");
        assertThat(chain.blocks()).isEqualTo(new BlockRange(1, 35));
        assertThat(blocks(chain, 21, 35)).containsExactly(30L);
        assertThat(chain.checkpointAt(3).networkBlocks()).isEqualTo(Map.of("base", -1L, "mainnet", 99L));
        assertThat(chain.checkpointAt(34).networkBlocks()).isEqualTo(Map.of("base", 9L, "mainnet", 109L));
        assertThat(chain.checkpointAt(35).networkBlocks()).isEqualTo(Map.of("base", 19L, "mainnet", 114L));

        Files.delete(first);
        assertThat(chain().blocks().first()).isEqualTo(21);
        assertThat(chain().check(chain.checkpointAt(20))).isEqualTo(Verdict.INTACT);

        write(List.of(range("base", 10, 19), new Range("mainnet", 110, 114, hash(999), hash(109))), 35L, 30);
        assertThat(chain().check(chain.checkpointAt(35))).isEqualTo(new Verdict.Replaced(35));
    }

    @Test
    void sparseRangesEndBeforeTheFileThatBreaksTheBudget() {
        synthetic(0, Density.only(Map.of(150L, 1, 350L, 1000))).extend(499, 100);
        Chain chain = chain();

        assertThat(chain.sparseEnd(new BlockRange(0, 499), 4096)).hasValue(299);
        assertThat(chain.sparseEnd(new BlockRange(0, 120), 4096)).hasValue(120);
        assertThat(chain.sparseEnd(new BlockRange(399, 499), 4096)).isEmpty();
        assertThat(chain.sparseEnd(new BlockRange(400, 499), 0)).hasValue(499);
    }

    @Test
    void cutsFallOnNearRowGroupAndFileEdges() {
        synthetic(0, Density.each(10))
                .rowGroups(new ParquetOutput.Options(1 << 30, 1000))
                .extend(799, 400);
        Chain chain = chain();
        long group = chain.estimatedBytes(new BlockRange(0, 99));

        assertThat(chain.cut(chain.blocks(), group * 11 / 10)).isEqualTo(99);
        assertThat(chain.cut(chain.blocks(), group * 9 / 10)).isEqualTo(99);
        assertThat(chain.cut(chain.blocks(), group * 43 / 10)).isEqualTo(399);
        assertThat(chain.cut(chain.blocks(), group / 2)).isBetween(45L, 55L);
        assertThat(chain.cut(new BlockRange(350, 799), group * 26 / 10)).isEqualTo(599);
    }

    @Test
    void readsEachFooterOnce() {
        SyntheticTable synthetic = synthetic(0).extend(19, 1);
        SourceTable table = open();
        table.snapshot();
        assertThat(dataset.reads()).hasValue(20);

        synthetic.extend(20);
        Chain chain = chain(table);
        assertThat(dataset.reads()).hasValue(21);

        assertThat(blocks(chain, 20, 20)).containsExactly(20L);
        assertThat(dataset.reads()).hasValue(22);
    }
}
