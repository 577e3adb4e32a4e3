package dev.blockferry.engine;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Finds how many streams a destination takes, which it does not tell, by measuring a backfill with one more or one
 * fewer. A stream is worth having if it adds half of what each of the others carries, both to its table and to the
 * whole process: what it only takes from other tables is no gain.
 */
final class StreamTuner {
    static final int LEAST = 2;
    static final int MOST = 16;

    /** Long enough to even out the server's hiccups. A short backfill ends before anything is tried. */
    private static final Duration WINDOW = Duration.ofSeconds(5);
    /** Streams tend to finish together, so a window is made of whole rounds of them. */
    private static final int LEAST_ROUNDS = 2;

    private static final double CLEAR_GAIN = 0.5;
    private static final double CLEAR_FALL = 0.75;
    private static final int FIRST_REST = 4;
    private static final int LONGEST_REST = 64;

    private int settled = LEAST;
    /** Differs from {@link #settled} during a trial. */
    private int streams = LEAST;

    private Rates settledRates = new Rates(0, 0);
    private boolean upwards = true;
    /** In windows. Each trial that changes nothing doubles it, so that trials cost next to nothing in the long run. */
    private int rest = FIRST_REST;

    private int restLeft;
    private @Nullable Mark start;
    private int microbatches;
    private int shortOfStreams;
    private long bytes;

    private record Mark(Instant time, long processBytes) {}

    /** Bytes a second. */
    private record Rates(double table, double process) {}

    int streams() {
        return streams;
    }

    /** Nothing is loading, so the time since the last microbatch says nothing about the destination. */
    void paused() {
        use(settled);
    }

    /**
     * @param loading how many microbatches were loading, with this one
     * @param processBytes all that the process has loaded so far, with this one
     */
    void finished(int loading, long loadedBytes, long processBytes, Instant now) {
        microbatches++;
        if (start == null) {
            // The first round began under the former number.
            if (microbatches > streams) {
                begin(new Mark(now, processBytes));
            }
            return;
        }
        bytes += loadedBytes;
        shortOfStreams += loading < streams ? 1 : 0;
        Duration time = Duration.between(start.time(), now);
        if (microbatches % streams == 0 && microbatches >= LEAST_ROUNDS * streams && time.compareTo(WINDOW) >= 0) {
            double seconds = time.toMillis() / 1e3;
            Rates rates = new Rates(bytes / seconds, (processBytes - start.processBytes()) / seconds);
            boolean scarce = 2 * shortOfStreams > microbatches;
            begin(new Mark(now, processBytes));
            judge(rates, scarce);
        }
    }

    private void judge(Rates rates, boolean scarce) {
        if (scarce) {
            // Connections or memory ran out. One stream's worth stays free, so that other tables need not queue.
            settle(Math.max(LEAST, streams - 2));
        } else if (streams == settled) {
            boolean fell = rates.table() < CLEAR_FALL * settledRates.table() && settled > LEAST;
            settledRates = rates;
            upwards &= !fell;
            if (fell || restLeft-- <= 0) {
                tryAnother();
            }
        } else if (upwards ? isClearGain(settledRates, rates, settled) : !isClearGain(rates, settledRates, streams)) {
            settled = streams;
            settledRates = rates;
            rest = FIRST_REST;
            if (settled == LEAST || settled == MOST) {
                settle(settled);
            } else {
                tryAnother();
            }
        } else {
            settle(settled);
        }
    }

    private static boolean isClearGain(Rates before, Rates after, int streamsBefore) {
        double gain = Math.min(after.table() - before.table(), after.process() - before.process());
        return gain > CLEAR_GAIN * before.table() / streamsBefore;
    }

    private void tryAnother() {
        upwards = settled == LEAST || (upwards && settled < MOST);
        use(upwards ? settled + 1 : settled - 1);
    }

    /** The next trial goes the other way, which also undoes a gain that was luck. */
    private void settle(int number) {
        settled = number;
        upwards = !upwards;
        restLeft = rest;
        rest = Math.min(2 * rest, LONGEST_REST);
        use(number);
    }

    private void use(int number) {
        streams = number;
        begin(null);
    }

    private void begin(@Nullable Mark mark) {
        start = mark;
        microbatches = 0;
        shortOfStreams = 0;
        bytes = 0;
    }
}
