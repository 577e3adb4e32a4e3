package dev.blockferry.control.lease;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.cli.Shell;
import dev.blockferry.control.job.Baseline;
import dev.blockferry.control.job.Events;
import dev.blockferry.control.job.Export;
import dev.blockferry.control.job.JsonColumns;
import dev.blockferry.control.job.Problem;
import dev.blockferry.control.job.Progress;
import dev.blockferry.engine.TableState;
import dev.blockferry.testing.Service;
import dev.blockferry.testing.TestPostgres;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The test plays the workers. */
class LeasesTest {
    @TempDir
    static Path root;

    private static Service controller;
    private static TestPostgres control;
    private static Leases leases;
    private Export export;

    @BeforeAll
    static void startController() {
        control = TestPostgres.newDatabase();
        controller = Service.role("controller").database(control).folder(root).start();
        leases = controller.bean(Leases.class);
    }

    @AfterAll
    static void stopController() {
        controller.close();
    }

    @BeforeEach
    void startAJob() {
        control.execute("DELETE FROM blockferry.job; DELETE FROM blockferry.worker");
        export = new Export(controller, root, control);
        export.chain().extend(1);
        export.start();
    }

    @Test
    void racingWorkersLeaseEveryRunExactlyOnce() throws Exception {
        addRuns(499);
        setFreeSince("now() - interval '1 hour'");
        List<Callable<List<Lease>>> workers = IntStream.range(0, 6)
                .<Callable<List<Lease>>>mapToObj(number -> () -> {
                    String id = "w" + number;
                    beat(id);
                    List<Lease> won = new ArrayList<>();
                    while (leases.anyUnassigned(Set.of())) {
                        won.addAll(leases.acquire(id, 7, false, Set.of()));
                    }
                    assertThat(beat(id)).containsExactlyInAnyOrderElementsOf(won);
                    return won;
                })
                .toList();

        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            List<Lease> won = threads.invokeAll(workers).stream()
                    .map(Future::resultNow)
                    .flatMap(List::stream)
                    .toList();
            assertThat(won.stream().map(Lease::runId)).hasSize(500).doesNotHaveDuplicates();
        }
    }

    @Test
    void racingWorkersNeverSplitAJobsEventTables() throws Exception {
        addRuns(99);
        control.execute("UPDATE blockferry.table_run SET shares_read = true");
        List<String> workers = List.of("a", "b", "c", "d");
        workers.forEach(LeasesTest::beat);

        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (int round = 0; round < 20; round++) {
                control.execute("UPDATE blockferry.table_run SET worker_id = NULL");
                setFreeSince("now() - interval '1 hour'");
                assertThat(threads.invokeAll(workers.stream()
                                .<Callable<Integer>>map(id -> () -> leases.acquire(id, 1000, false, Set.of())
                                        .size())
                                .toList()))
                        .map(Future::resultNow)
                        .containsExactlyInAnyOrder(100, 0, 0, 0);
            }
        }
    }

    @Test
    void eventTablesGoToAnotherWorkerOnlyIfTheirOwnLeavesThemForLong() {
        addRuns(3);
        control.execute("UPDATE blockferry.table_run SET shares_read = true");
        setFreeSince("now() + interval '1 hour'");
        List.of("a", "b").forEach(LeasesTest::beat);

        assertThat(leases.acquire("b", 1, false, Set.of())).hasSize(1);
        assertThat(leases.acquire("a", 100, false, Set.of())).isEmpty();
        assertThat(leases.acquire("b", 1, true, Set.of())).hasSize(1);
        setFreeSince("now() - interval '1 hour'");
        assertThat(leases.acquire("a", 100, false, Set.of())).hasSize(2);
    }

    @Test
    void aWorkerTakesItsShareOfAJobAndTheRestOnlyIfNobodyElseDoes() {
        addRuns(5);
        setFreeSince("now() + interval '1 hour'");
        List.of("a", "b", "c").forEach(LeasesTest::beat);

        assertThat(leases.acquire("a", 100, false, Set.of())).hasSize(2);
        assertThat(leases.acquire("a", 100, false, Set.of())).isEmpty();
        assertThat(leases.acquire("b", 100, true, Set.of()))
                .as("a worker without a free slot")
                .isEmpty();
        assertThat(leases.acquire("c", 100, false, Set.of())).hasSize(2);
        setFreeSince("now() - interval '1 hour'");
        assertThat(leases.acquire("a", 100, true, Set.of())).hasSize(2);
    }

    @Test
    void runsThatShareAReadGoToOneWorker() {
        addRuns(5);
        control.execute("UPDATE blockferry.table_run SET shares_read = true");
        setFreeSince("now() + interval '1 hour'");
        List.of("a", "b").forEach(LeasesTest::beat);

        assertThat(leases.acquire("a", 1, false, Set.of())).hasSize(1);
        assertThat(leases.acquire("b", 100, false, Set.of())).isEmpty();
        assertThat(leases.acquire("a", 100, true, Set.of())).hasSize(5);
    }

    @Test
    void aJobThatNeedsNoLaterFormatIsOpenToWorkersOfTheOneBefore() {
        assertThat(control.query("SELECT format FROM blockferry.table_run")).containsExactly("2");
    }

    @Test
    void aRunMovesOnlyWhenItsWorkerIsSilentAndThenRefusesThatWorkersWrites() {
        Lease first = take("a");
        beat("b");
        assertThat(leases.acquire("b", 1, false, Set.of())).isEmpty();
        assertThat(leases.mayWrite(first)).isTrue();

        silence("a");
        assertThat(leases.mayWrite(first)).isFalse();
        assertThat(leases.acquire("a", 1, false, Set.of()))
                .as("without a heartbeat")
                .isEmpty();
        export.awaitStatus("SCHEDULED");
        Lease second = take("b");

        assertThat(beat("a")).isEmpty();
        assertThat(leases.mayWrite(first)).isFalse();
        assertThat(leases.report(List.of(new Leases.Report(first, TableState.COMPLETED, Progress.NONE)), 1))
                .isZero();
        assertThat(leases.saveBaseline(first, Baseline.of(Optional.empty()))).isFalse();
        leases.release(first, null, Fencing.UNCLAIMED);
        assertThat(leases.mayWrite(second)).isTrue();
        assertThat(export.table().get("worker_id").asString()).isEqualTo("b");
        assertThat(export.events("TAKEOVER")).singleElement().asString().contains("Worker a fell silent");
    }

    @Test
    void aDeadWorkerIsListedWithItsTablesAndWhoTookThem() {
        control.execute("""
                INSERT INTO blockferry.job_event (job_id, event_type, detail)
                SELECT id, 'TABLE_RETRYING', '{"message": "\\u0000"}' FROM blockferry.job""");
        Shell shell = Shell.at(controller.url());
        take("a");
        assertThat(shell.run("worker list").ok()).containsPattern("\na +\\d+ +- +events +running");

        silence("a");
        assertThat(shell.run("worker list").ok()).containsPattern("\na .* events +waiting for a worker");

        take("b");
        silence("b");
        take("c");
        assertThat(shell.run("worker list").ok())
                .containsPattern("\na .* events +taken by b at ")
                .containsPattern("\nb .* events +taken by c at ")
                .containsPattern("\nc .* events +running");
        assertThat(controller.get("/workers/a").ok().get("tables")).hasSize(1);
    }

    @Test
    void aStopWithdrawsThePermissionToWriteAndIsPassedOnByTheHeartbeat() {
        Lease lease = take("a");
        control.execute("UPDATE blockferry.table_run SET revoke_after = 'infinity'");
        controller.put(export.path() + "/stop").ok();

        assertThat(leases.mayWrite(lease)).isFalse();
        assertThat(leases.heartbeat("a", "test", Duration.ofHours(1)))
                .containsExactly(new Leases.Assignment(lease, true, true, 0));
        assertThat(export.status()).isEqualTo("STOP_REQUESTED");
        leases.release(lease, null, Fencing.UNCLAIMED);
        export.awaitStatus("STOPPED");
    }

    @Test
    void anAcknowledgementIsNotEnoughWhileAnEarlierHolderIsUnfenced() {
        take("a");
        silence("a");
        Lease second = take("b");
        control.execute("UPDATE blockferry.table_run SET revoke_after = 'infinity'");
        controller.put(export.path() + "/stop").ok();
        leases.release(second, null, Fencing.UNCLAIMED);

        controller.bean(Stops.class).endQuietRuns();
        assertThat(export.status()).isEqualTo("STOP_REQUESTED");
        control.execute("UPDATE blockferry.table_run SET revoke_after = now()");
        export.awaitStatus("STOPPED");
    }

    @Test
    void aRepairOfARunningExportGoesToTheWorkerThatRunsIt() {
        take("a");
        beat("b");
        export.begin("repair");
        setFreeSince("now() - interval '1 hour'");

        assertThat(leases.acquire("b", 1, false, Set.of())).isEmpty();
        assertThat(leases.acquire("a", 1, true, Set.of())).hasSize(1);
    }

    @Test
    void aLeaseFromBeforeAFailoverIsWorthNothingOnARunWithTheSameId() {
        Lease lease = take("a");
        Lease lost = new Lease(lease.runId(), UUID.randomUUID(), lease.jobId(), "a", lease.version());

        assertThat(leases.mayWrite(lost)).isFalse();
        assertThat(leases.report(List.of(new Leases.Report(lost, TableState.COMPLETED, Progress.NONE)), 1))
                .isZero();
        assertThat(leases.saveTaskState(lost, "{}")).isFalse();
        controller
                .bean(Events.class)
                .byWorker(lost.workerId(), lost.runId(), lost.runUid(), Events.Type.REORG, Events.Detail.NONE);
        leases.release(lost, null, Fencing.SETTLED);

        assertThat(leases.mayWrite(lease)).isTrue();
        assertThat(export.events("REORG")).isEmpty();
    }

    @Test
    void aRunOfALaterFormatIsLeftToWorkersThatKnowIt() {
        control.execute("UPDATE blockferry.table_run SET format = " + (JsonColumns.FORMAT + 1));
        beat("a");

        assertThat(leases.anyUnassigned(Set.of())).isFalse();
        assertThat(leases.acquire("a", 1, false, Set.of())).isEmpty();
        export.awaitError("JOB_UNREADABLE");
    }

    @Test
    void aWorkerOfTheFirstReleaseGetsOnlyTheRunsOfThatRelease() {
        addRuns(1);
        // Its statements name no format.
        control.execute("""
                INSERT INTO blockferry.worker (id, version, expires_at) VALUES ('old', '0.1.0', 'infinity')""");

        assertThat(control.query("UPDATE blockferry.table_run SET worker_id = 'old' RETURNING table_name"))
                .containsExactly("events1");
        control.execute("DELETE FROM blockferry.table_run WHERE worker_id = 'old'");
        assertThat(export.awaitError("JOB_UNREADABLE").toString()).contains("upgraded");
        setFreeSince("now() - interval '1 hour'");
        take("new");
        assertThat(export.table().get("error").isNull()).isTrue();
    }

    @Test
    void aMessageThatQuotesANulIsStored() {
        Problem problem = new Problem("VALUE_DOES_NOT_FIT", "a\0b");
        Progress progress = Progress.NONE.with(new Progress.Trouble(problem, problem, null, null, null));

        leases.report(List.of(new Leases.Report(take("a"), TableState.FAILED, progress)), 1);

        export.awaitStatus("FATAL");
        assertThat(export.table().at("/error/error_message").asString()).isEqualTo("a\0b");
    }

    private static Lease take(String worker) {
        beat(worker);
        return leases.acquire(worker, 1, false, Set.of()).getFirst();
    }

    private static List<Lease> beat(String worker) {
        return leases.heartbeat(worker, "test", Duration.ofHours(1)).stream()
                .map(Leases.Assignment::lease)
                .toList();
    }

    private static void silence(String worker) {
        control.execute("UPDATE blockferry.worker SET expires_at = now() WHERE id = '%s'".formatted(worker));
    }

    private static void setFreeSince(String time) {
        control.execute("UPDATE blockferry.table_run SET released_at = " + time);
    }

    private static void addRuns(int count) {
        control.execute("""
                INSERT INTO blockferry.table_run (job_id, table_name, plan, target, access)
                SELECT job_id, table_name || n, plan, target || n, access
                FROM blockferry.table_run, generate_series(1, %d) n""".formatted(count));
    }
}
