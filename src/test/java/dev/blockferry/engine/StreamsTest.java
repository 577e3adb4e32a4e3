package dev.blockferry.engine;

import static dev.blockferry.simulation.MemorySource.each;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.simulation.Rig;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A simulated server is a function from the number of streams to the microbatches that it takes in a second. */
class StreamsTest {
    private static final long MICROBATCH_BYTES = 64 << 20;
    private static final double PER_CORE = 2.5;

    private final StreamTuner tuner = new StreamTuner();
    private final Random noise = new Random(1);
    private Instant now = Instant.EPOCH;
    private double processBytes;
    private int freeConnections = 100;
    /** The microbatches a second of the process's other tables. */
    private IntToDoubleFunction others = _ -> 0;

    @ParameterizedTest
    @CsvSource({"1, 2", "2, 2", "3, 3", "5, 5", "8, 8", "64, 16"})
    void theStreamsSettleOnTheServersWidth(int cores, int expected) {
        run(300, ofCores(cores));

        assertMostly(expected, run(1_800, ofCores(cores)));
    }

    @Test
    void aNarrowServerLosesNextToNothingToTrials() {
        assertThat(run(5, ofCores(2))).containsOnly(2);
        assertThat(run(3_600, ofCores(2))).hasSizeGreaterThan((int) (0.99 * 3_600 * 2 * PER_CORE));
    }

    @Test
    void theStreamsFollowAServerThatGetsBusyAndFreeAgain() {
        run(3_600, ofCores(8));
        run(120, ofCores(3));
        assertMostly(3, run(600, ofCores(3)));

        run(900, ofCores(6));
        assertMostly(6, run(900, ofCores(6)));
    }

    @Test
    void aLuckyTrialIsUndone() {
        run(6, ofCores(1));
        assertThat(run(25, ofCores(2))).contains(3, 4);

        run(60, ofCores(2));
        assertMostly(2, run(600, ofCores(2)));
    }

    @Test
    void whatWouldOnlyBeTakenFromOtherTablesIsLeftToThem() {
        double capacity = 4 * PER_CORE;
        others = streams -> capacity * 12 / (12 + streams);

        assertMostly(2, run(1_800, streams -> capacity * streams / (12 + streams)));
    }

    @Test
    void aConnectionStaysFree() {
        freeConnections = 7;
        run(300, ofCores(64));

        assertMostly(6, run(3_600, ofCores(64)));
    }

    /** Whole partitions differ in size, and their bytes count only when all before them have been committed. */
    @ParameterizedTest
    @CsvSource({"1, 2, 3", "2, 2, 3", "6, 3, 6"})
    void unevenMicrobatchesDoNotMakeTheStreamsRunAway(int cores, int least, int most) {
        assertThat(runUneven(3_000, ofCores(cores)).average().orElseThrow()).isBetween((double) least, (double) most);
    }

    @ParameterizedTest
    @CsvSource({"0, false, 5", "0, true, 2", "3, false, 3"})
    void anExportTunesOnlyWhatIsNeitherFixedNorBilled(int streams, boolean billed, int expected) {
        Rig rig = new Rig();
        rig.streams = streams;
        rig.billedWhileAwake = billed;
        rig.maxInterval = 1;
        rig.source.extend(600, each(1, 0, 0));
        List<Integer> loading = new ArrayList<>();
        rig.onCommit = _ -> {
            loading.add(rig.table.openLoads());
            rig.now = rig.now.plusMillis(4_000 / Math.min(5, loading.getLast()));
        };

        rig.run();

        assertMostly(expected, loading.subList(100, 590));
        assertThat(rig.warehouse.liveRows()).isEqualTo(rig.source.rows(0, 600));
    }

    /** Streams beyond the cores get in each other's way. */
    private static IntToDoubleFunction ofCores(int cores) {
        return streams -> PER_CORE * Math.min(streams, cores) * Math.pow(0.93, Math.max(0, streams - cores));
    }

    /** Returns how many streams each microbatch had. */
    private List<Integer> run(int seconds, IntToDoubleFunction server) {
        List<Integer> streams = new ArrayList<>();
        for (Instant end = now.plusSeconds(seconds); now.isBefore(end); ) {
            int loading = Math.min(tuner.streams(), freeConnections);
            double time = noise.nextDouble(0.85, 1.15) / server.applyAsDouble(loading);
            now = now.plus(Duration.ofNanos((long) (time * 1e9)));
            processBytes += MICROBATCH_BYTES * (1 + time * others.applyAsDouble(loading));
            tuner.finished(loading, MICROBATCH_BYTES, (long) processBytes, now);
            streams.add(loading);
        }
        return streams;
    }

    /** Returns how many streams each of so many microbatches had. Those that still have rows share the server. */
    private IntStream runUneven(int microbatches, IntToDoubleFunction server) {
        class Loading {
            final int size = noise.nextInt(1, 33);
            double left = size;
        }
        Deque<Loading> loading = new ArrayDeque<>();
        IntStream.Builder streams = IntStream.builder();
        for (int i = 0; i < microbatches; i++) {
            while (loading.size() < tuner.streams()) {
                loading.add(new Loading());
            }
            while (loading.getFirst().left > 0) {
                List<Loading> busy =
                        loading.stream().filter(each -> each.left > 0).toList();
                double step = busy.stream().mapToDouble(each -> each.left).min().orElseThrow();
                now = now.plusMillis((long) (1e3 * step * busy.size() / server.applyAsDouble(busy.size())));
                busy.forEach(each -> each.left -= step);
            }
            int count = loading.size();
            long bytes = loading.removeFirst().size * MICROBATCH_BYTES;
            processBytes += bytes;
            tuner.finished(count, bytes, (long) processBytes, now);
            streams.add(count);
        }
        return streams.build();
    }

    private static void assertMostly(int expected, List<Integer> streams) {
        assertThat(Collections.frequency(streams, expected) / (double) streams.size())
                .as(
                        "share of %d among %s",
                        expected, streams.stream().distinct().toList())
                .isGreaterThan(0.8);
    }
}
