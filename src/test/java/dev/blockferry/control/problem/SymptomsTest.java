package dev.blockferry.control.problem;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.control.job.Descriptor;
import dev.blockferry.control.job.Job;
import dev.blockferry.control.job.JobKind;
import dev.blockferry.control.job.JobStatus;
import dev.blockferry.control.job.Problem;
import dev.blockferry.control.job.Progress;
import dev.blockferry.control.job.TablePlan;
import dev.blockferry.control.job.TableRun;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.engine.TableState;
import dev.blockferry.source.SourceUsage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** The cases that take minutes or hours to arise. */
class SymptomsTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final Instant LONG_AGO = NOW.minus(Duration.ofHours(5));
    private static final Progress.Trouble CALM = Progress.NONE.trouble();
    private static final TablePlan PLAN =
            new TablePlan("logs", null, "logs", List.of(), null, null, null, null, null, null, null, null);

    private Map<String, Object> options = Map.of();

    @Test
    void blocksWithoutRowsMayWaitLongerUnderAppend() {
        Instant threeIntervalsAgo = NOW.minus(Duration.ofMinutes(90));
        assertThat(seen(TableState.FOLLOWING, threeIntervalsAgo, CALM)).hasSize(1);

        options = Map.of("reorgPolicy", ReorgPolicy.APPEND);
        assertThat(seen(TableState.FOLLOWING, threeIntervalsAgo, CALM)).isEmpty();
        assertThat(seen(TableState.FOLLOWING, LONG_AGO, CALM)).hasSize(1);
    }

    @Test
    void aCommitIntervalABackfillAndAQuietChainAreHealthy() {
        assertThat(seen(TableState.FOLLOWING, NOW.minus(Duration.ofMinutes(31)), CALM))
                .isEmpty();
        assertThat(seen(TableState.CATCHING_UP, LONG_AGO, busySince(NOW.minus(Duration.ofMinutes(10)))))
                .isEmpty();
        assertThat(seen(TableState.FOLLOWING, null, CALM)).isEmpty();
    }

    @Test
    void silentTroubleIsSeen() {
        assertThat(seen(TableState.FOLLOWING, LONG_AGO, CALM))
                .map(SymptomsTest::code)
                .containsExactly("TABLE_LAGGING");
        assertThat(seen(TableState.CATCHING_UP, null, busySince(LONG_AGO)))
                .map(SymptomsTest::code)
                .containsExactly("TABLE_STALLED");
        assertThat(seen(TableState.SOURCE_BEHIND, null, CALM))
                .map(SymptomsTest::code)
                .containsExactly("SOURCE_BEHIND");
    }

    @Test
    void aFirstFailureIsGivenLongerThanARepeatedOne() {
        assertThat(retrying(250).patience()).isGreaterThan(retrying(900).patience());
        assertThat(retrying(900).patience()).isPositive();
    }

    @Test
    void aLoweredCheckIsOnlyInformation() {
        var usage = new SourceUsage(Map.of(), List.of(), List.of("receipts_root cannot be checked."));
        var progress = new Progress(Progress.NONE.position(), Progress.NONE.output(), CALM, null, usage);

        assertThat(seen(JobStatus.RUNNING, TableState.FOLLOWING, progress, true))
                .map(sighting -> sighting.alarm().severity())
                .containsExactly(Alarm.Severity.INFO);
    }

    @Test
    void workNeedsAWorkerAndAStopDoesNot() {
        assertThat(seen(JobStatus.SCHEDULED, TableState.PENDING, Progress.NONE, false))
                .map(SymptomsTest::code)
                .containsExactly("NO_WORKER");
        assertThat(seen(JobStatus.STOPPING, TableState.PENDING, Progress.NONE, false))
                .map(SymptomsTest::code)
                .containsExactly("STOP_DELAYED");
    }

    private static String code(Sighting sighting) {
        return sighting.alarm().code();
    }

    private Sighting retrying(long backoffMillis) {
        var error = new Problem("DESTINATION_UNREACHABLE", "Lost.");
        return seen(
                        TableState.RETRYING,
                        null,
                        new Progress.Trouble(error, error, NOW, NOW.plusMillis(backoffMillis), null))
                .getFirst();
    }

    private static Progress.Trouble busySince(Instant since) {
        return new Progress.Trouble(null, null, null, null, since);
    }

    private List<Sighting> seen(TableState state, Instant behindSince, Progress.Trouble trouble) {
        var position =
                new Progress.Position(0L, 0L, 5L, 9L, behindSince == null ? 0L : 4L, behindSince, LONG_AGO, LONG_AGO);
        return seen(
                JobStatus.RUNNING, state, new Progress(position, Progress.NONE.output(), trouble, null, null), true);
    }

    private List<Sighting> seen(JobStatus status, TableState state, Progress progress, boolean anyWorker) {
        Descriptor export = JsonMapper.builder()
                .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .build()
                .convertValue(Map.of("options", options), Descriptor.class);
        var job = new Job(1, JobKind.EXPORT, 1, null, export, Job.Limits.NONE, status, "me", LONG_AGO, LONG_AGO, null);
        var symptoms = new Symptoms(NOW, anyWorker);
        symptoms.examine(
                job,
                new TableRun(
                        1,
                        new UUID(0, 1),
                        1,
                        PLAN,
                        "w/logs",
                        null,
                        state,
                        anyWorker ? "worker" : null,
                        progress,
                        null,
                        null,
                        null));
        return List.copyOf(symptoms.sightings());
    }
}
