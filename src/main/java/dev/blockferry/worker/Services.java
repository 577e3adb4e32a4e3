package dev.blockferry.worker;

import dev.blockferry.app.Role;
import dev.blockferry.engine.Engine;
import dev.blockferry.job.Events;
import dev.blockferry.job.Leases;
import dev.blockferry.job.Statuses;
import dev.blockferry.job.Stops;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** What all the table runs of a worker use. */
@Component
@Profile(Role.WORKER)
record Services(
        Workshop workshop,
        Engine engine,
        Leases leases,
        Statuses statuses,
        Stops stops,
        Events events,
        MeterRegistry registry) {}
