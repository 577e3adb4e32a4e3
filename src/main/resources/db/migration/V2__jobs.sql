-- Intent and observations. Positions live in the destination, so nothing here decides which rows are written.
-- Documents are json, not jsonb, because an error message may quote a NUL.

CREATE TABLE blockferry.worker (
    id            text PRIMARY KEY,
    version       text        NOT NULL,
    registered_at timestamptz NOT NULL DEFAULT now(),
    heartbeat_at  timestamptz NOT NULL DEFAULT now(),
    -- One heartbeat renews the leases of all the worker's table runs.
    expires_at    timestamptz NOT NULL
);

-- An export, or an operation (verify, repair, reset) on the tables of the export that export_id names.
CREATE TABLE blockferry.job (
    id                bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind              text        NOT NULL,
    export_id         bigint REFERENCES blockferry.job ON DELETE CASCADE,
    provider          text        NOT NULL,
    dataset_namespace text        NOT NULL,
    dataset_name      text        NOT NULL,
    manifest_hash     text        NOT NULL,
    descriptor        json        NOT NULL,
    -- The blocks that an operation is limited to.
    first_block       bigint,
    last_block        bigint,
    status            text        NOT NULL DEFAULT 'SCHEDULED',
    active            boolean     NOT NULL GENERATED ALWAYS AS (status NOT IN ('COMPLETED', 'STOPPED', 'FATAL')) STORED,
    stop_requested_at timestamptz,
    created_by        text        NOT NULL,
    created_at        timestamptz NOT NULL DEFAULT now(),
    updated_at        timestamptz NOT NULL DEFAULT now(),
    CHECK ((kind = 'EXPORT') = (export_id IS NULL))
);
CREATE INDEX job_active ON blockferry.job (id) WHERE active;
CREATE INDEX job_export ON blockferry.job (export_id) WHERE export_id IS NOT NULL;

CREATE TABLE blockferry.table_run (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job_id          bigint      NOT NULL REFERENCES blockferry.job ON DELETE CASCADE,
    table_name      text        NOT NULL,
    plan            json        NOT NULL,
    -- The physical table, whichever provider leads to it.
    target          text        NOT NULL,
    -- WRITER has the table to itself. GUEST writes between the microbatches of its host. READER writes nothing.
    access          text        NOT NULL,
    host_id         bigint,
    state           text        NOT NULL DEFAULT 'PENDING',
    active          boolean     NOT NULL GENERATED ALWAYS AS (state NOT IN ('COMPLETED', 'STOPPED', 'FAILED')) STORED,
    worker_id       text,
    -- Raised whenever the run changes hands. Every write by a worker names it.
    lease_version   bigint      NOT NULL DEFAULT 0,
    released_at     timestamptz NOT NULL DEFAULT now(),
    -- An earlier holder never confirmed that it stopped, and no later claim has fenced it.
    writer_at_large boolean     NOT NULL DEFAULT false,
    revoke_after    timestamptz NOT NULL DEFAULT now(),
    progress        json,
    -- The destination's totals before the run's first write.
    baseline        json,
    -- Where an operation resumes.
    task_state      json,
    UNIQUE (job_id, table_name)
);
CREATE UNIQUE INDEX table_run_one_writer ON blockferry.table_run (target, access) WHERE active AND access <> 'READER';
CREATE INDEX table_run_worker ON blockferry.table_run (worker_id) WHERE active;

-- Active runs, with the worker that holds each while that worker's lease lasts.
CREATE VIEW blockferry.active_run AS
SELECT r.id, r.job_id, r.host_id, r.state, r.lease_version,
       CASE WHEN w.expires_at > now() THEN w.id END AS holder,
       coalesce(w.expires_at, r.released_at)        AS free_since
FROM blockferry.table_run r
         LEFT JOIN blockferry.worker w ON w.id = r.worker_id
WHERE r.active;

-- A ring of samples for each run, so that history needs no pruning.
CREATE TABLE blockferry.run_sample (
    run_id bigint      NOT NULL REFERENCES blockferry.table_run ON DELETE CASCADE,
    slot   integer     NOT NULL,
    at     timestamptz NOT NULL,
    sample json        NOT NULL,
    PRIMARY KEY (run_id, slot)
);

CREATE TABLE blockferry.job_event (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job_id     bigint      NOT NULL REFERENCES blockferry.job ON DELETE CASCADE,
    created_at timestamptz NOT NULL DEFAULT now(),
    event_type text        NOT NULL,
    node_id    text,
    actor      text,
    detail     json
);
CREATE INDEX job_event_job ON blockferry.job_event (job_id, id);
