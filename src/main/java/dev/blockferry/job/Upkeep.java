package dev.blockferry.job;

import java.time.Duration;
import java.util.List;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** The housekeeping that every process shares, so that it goes on while any one of them lives. */
@Component
class Upkeep implements SmartLifecycle {
    private final Stops stops;
    private final Statuses statuses;
    private final Events events;
    private final Fleet fleet;
    private volatile List<Chore> chores = List.of();

    Upkeep(Stops stops, Statuses statuses, Events events, Fleet fleet) {
        this.stops = stops;
        this.statuses = statuses;
        this.events = events;
        this.fleet = fleet;
    }

    @Override
    public void start() {
        chores = List.of(
                Chore.every(Duration.ofSeconds(1), "job-upkeep", () -> {
                    stops.endQuietRuns();
                    stops.revokeOverdue();
                    statuses.refreshAll();
                }),
                Chore.every(Duration.ofMinutes(5), "event-trim", () -> {
                    events.trim();
                    fleet.forgetTheDead();
                }));
    }

    @Override
    public void stop() {
        chores.forEach(Chore::close);
        chores = List.of();
    }

    @Override
    public boolean isRunning() {
        return !chores.isEmpty();
    }
}
