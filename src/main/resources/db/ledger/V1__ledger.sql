-- One row. Operation ids derive from it, so that two installations never share an idempotency key.
CREATE TABLE identity (
    id uuid NOT NULL,
    single boolean PRIMARY KEY DEFAULT true CHECK (single)
);
INSERT INTO identity (id) VALUES (gen_random_uuid());

-- Every version of every workflow and policy that a run may refer to.
CREATE TABLE definitions (
    kind text NOT NULL CHECK (kind IN ('workflow', 'policy')),
    name text NOT NULL,
    version integer NOT NULL,
    digest text NOT NULL,
    source bytea NOT NULL,
    PRIMARY KEY (kind, name, version)
);

CREATE TABLE nodes (
    id uuid PRIMARY KEY,
    expires_at timestamptz NOT NULL
);

-- The truth. One row is one append: a JSON list of entries. It is bytes because jsonb refuses NUL and rewrites numbers.
-- The primary key is the fence: of two writers at the same place, one collides.
CREATE TABLE entries (
    run text COLLATE "C" NOT NULL,
    seq integer NOT NULL,
    body bytea NOT NULL,
    PRIMARY KEY (run, seq)
);

-- What has to be indexed of a run. The other names of a run are rows too, so that one constraint keeps all ids apart.
CREATE TABLE runs (
    id text COLLATE "C" PRIMARY KEY,
    number bigint GENERATED ALWAYS AS IDENTITY,
    alias_of text COLLATE "C",
    workflow text COLLATE "C" NOT NULL,
    client text COLLATE "C" NOT NULL,
    input_digest bytea NOT NULL,
    version integer,
    correlation_id text COLLATE "C",
    state text COLLATE "C",
    key text COLLATE "C",
    key_freed bigint NOT NULL DEFAULT 0, -- 0 while the run holds its key, and then a number of its own
    key_until timestamptz,
    pool text COLLATE "C",
    priority integer,
    node uuid, -- who is carrying it
    wake_at timestamptz, -- when it is due, if nobody is
    held_by text COLLATE "C", -- the destination that it waits for; it is then due when that has room
    ended_at timestamptz,
    purged boolean NOT NULL DEFAULT false, -- whether its payloads are gone
    CHECK ((alias_of IS NULL) = (state IS NOT NULL))
);
CREATE UNIQUE INDEX one_run_per_key ON runs (key, workflow, key_freed) WHERE key IS NOT NULL;
-- The same input is the same key, even after an edit to the expression that computes it.
CREATE UNIQUE INDEX one_keyed_run_per_input ON runs (input_digest, workflow, key_freed) WHERE key IS NOT NULL;
-- The one index of all lists; RunIndex says how.
CREATE INDEX runs_by_state ON runs (state, workflow, client, number);
CREATE INDEX runs_by_correlation ON runs (correlation_id);
CREATE INDEX runs_carried ON runs (node) WHERE node IS NOT NULL;
CREATE INDEX runs_due ON runs (pool, priority, wake_at) WHERE node IS NULL AND wake_at IS NOT NULL;
CREATE INDEX runs_held ON runs (held_by, priority DESC, number) WHERE held_by IS NOT NULL;
CREATE INDEX runs_to_purge ON runs (ended_at) WHERE ended_at IS NOT NULL AND NOT purged;

-- Each pool and priority in which runs wait, found by hopping through runs_due. An index on wake_at alone would serve
-- those who read this, but PostgreSQL takes it for claims too, and then reads a whole backlog for each priority above it.
CREATE RECURSIVE VIEW lanes (pool, priority) AS
    (SELECT pool, priority FROM runs WHERE node IS NULL AND wake_at IS NOT NULL ORDER BY pool, priority LIMIT 1)
    UNION ALL
    SELECT next.* FROM lanes, LATERAL (
        SELECT pool, priority FROM runs
        WHERE node IS NULL AND wake_at IS NOT NULL AND (pool, priority) > (lanes.pool, lanes.priority)
        ORDER BY pool, priority LIMIT 1) AS next;

-- Who has seen a run's masked values, and at which case. It outlasts the run's payloads.
CREATE TABLE reveals (
    run text COLLATE "C" NOT NULL,
    number bigint GENERATED ALWAYS AS IDENTITY,
    client text NOT NULL,
    at timestamptz NOT NULL,
    about uuid,
    PRIMARY KEY (run, number)
);

-- A task is one client's runs under one correlation id. Only one that is cancelled has a row.
CREATE TABLE cancelled_tasks (
    client text COLLATE "C" NOT NULL,
    correlation_id text COLLATE "C" NOT NULL,
    cancelled_at timestamptz NOT NULL,
    cancelled_by text NOT NULL,
    awaits text COLLATE "C", -- the run whose end lets the cancellation go on
    finished boolean NOT NULL DEFAULT false,
    PRIMARY KEY (client, correlation_id)
);
CREATE INDEX cancelled_tasks_unfinished ON cancelled_tasks (cancelled_at) WHERE NOT finished;

-- Whether a task takes a new run. A cancellation holds this lock exclusively, so the run either commits before it, and is
-- found, or waits for it, and is refused. It is a function because each query in one sees what has been committed
-- by then, while the statement that calls it sees only what was committed before it began to wait.
CREATE FUNCTION task_is_open(who text, correlation text) RETURNS boolean VOLATILE LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(1, hashtext(who || ' ' || correlation));
    RETURN NOT EXISTS (SELECT FROM cancelled_tasks WHERE client = who AND correlation_id = correlation);
END $$;

-- What each run has spent, if its task shares a budget. A row changes together with the entries that it sums up.
CREATE TABLE task_spending (
    run text COLLATE "C" PRIMARY KEY,
    client text COLLATE "C" NOT NULL,
    correlation_id text COLLATE "C" NOT NULL,
    accepted_at timestamptz NOT NULL,
    calls numeric NOT NULL,
    cost numeric NOT NULL,
    tokens numeric NOT NULL
);
CREATE INDEX task_spending_by_task ON task_spending (correlation_id, client);

-- The limits that people have given a task in place of its client's.
CREATE TABLE task_limits (
    client text COLLATE "C" NOT NULL,
    correlation_id text COLLATE "C" NOT NULL,
    calls numeric,
    cost numeric,
    tokens numeric,
    duration text,
    PRIMARY KEY (client, correlation_id)
);

CREATE TYPE amounts AS (calls numeric, cost numeric, tokens numeric);

-- Whether a task can still pay for a send, by the rule of Spend.exceeds. The lock lasts until the intent is committed, so
-- of two runs that want the last of a budget, the second sees the first. `own` is what the sender has spent, with `price`.
CREATE FUNCTION task_affords(who text, correlation text, sender text, own amounts, price amounts, budget amounts)
RETURNS boolean VOLATILE LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(2, hashtext(who || ' ' || correlation));
    RETURN NOT EXISTS (
        SELECT FROM (
            SELECT coalesce(sum(calls), 0) AS calls, coalesce(sum(cost), 0) AS cost, coalesce(sum(tokens), 0) AS tokens
            FROM task_spending WHERE correlation_id = correlation AND client = who AND run <> sender) AS others
        LEFT JOIN task_limits AS extended ON extended.client = who AND extended.correlation_id = correlation
        CROSS JOIN LATERAL (VALUES
            (others.calls + own.calls, price.calls, coalesce(extended.calls, budget.calls)),
            (others.cost + own.cost, price.cost, coalesce(extended.cost, budget.cost)),
            (others.tokens + own.tokens, price.tokens, coalesce(extended.tokens, budget.tokens))) AS kind (total, this_send, cap)
        WHERE total > cap OR total - this_send >= cap);
END $$;

-- The destinations' ids for what runs have done.
CREATE TABLE run_references (
    reference text COLLATE "C" NOT NULL,
    run text COLLATE "C" NOT NULL,
    PRIMARY KEY (reference, run)
);

CREATE TABLE cases (
    id uuid PRIMARY KEY,
    run text COLLATE "C" NOT NULL,
    workflow text NOT NULL,
    destination text,
    kind text NOT NULL,
    state text NOT NULL,
    owner text NOT NULL,
    opened_at timestamptz NOT NULL,
    due_at timestamptz NOT NULL
);
CREATE INDEX cases_by_due_time ON cases (state, due_at, id);
CREATE INDEX cases_by_owner ON cases (owner, state, due_at, id);

-- Replies, events, dead letters and announcements, written with the entries that cause them and deleted once sent.
CREATE TABLE outbox (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    team text, -- whose webhook gets it; null for a message to the broker
    broker text, -- the one broker that can deliver it; null for any
    run text COLLATE "C", -- whose payloads it holds; null for an event
    body bytea NOT NULL,
    tries integer NOT NULL DEFAULT 0,
    due_at timestamptz NOT NULL DEFAULT '-infinity'
);

-- Webhooks, and the operations that wait for them. Either may come first, so each new row is "fresh" until it has been
-- matched against the other table. Correlations and ids are digests, because their text can be of any length.
CREATE TABLE inbox (
    destination text COLLATE "C" NOT NULL,
    id text COLLATE "C" NOT NULL,
    correlation text COLLATE "C" NOT NULL,
    body bytea NOT NULL,
    received_at timestamptz NOT NULL,
    fresh boolean NOT NULL DEFAULT true,
    PRIMARY KEY (destination, id)
);
CREATE INDEX inbox_by_correlation ON inbox (destination, correlation);
CREATE INDEX inbox_by_age ON inbox (received_at);
CREATE INDEX inbox_fresh ON inbox (received_at) WHERE fresh;

CREATE TABLE callbacks (
    destination text COLLATE "C" NOT NULL,
    correlation text COLLATE "C" NOT NULL,
    operation uuid NOT NULL,
    run text COLLATE "C" NOT NULL,
    key text NOT NULL,
    fresh boolean NOT NULL DEFAULT true,
    PRIMARY KEY (destination, correlation, operation)
);
CREATE INDEX callbacks_fresh ON callbacks (operation) WHERE fresh;
CREATE INDEX callbacks_by_run ON callbacks (run);

-- What all nodes have counted, for the console's overview. Each amount is added once for every width of slot.
CREATE TABLE rollups (
    width integer NOT NULL, -- seconds
    start timestamptz NOT NULL,
    metric text COLLATE "C" NOT NULL,
    labels text[] COLLATE "C" NOT NULL,
    bucket integer NOT NULL,
    amount double precision NOT NULL,
    PRIMARY KEY (width, start, metric, labels, bucket)
) WITH (fillfactor = 70);

-- The last batch that each node has added to the rollups, so that one which is sent again adds nothing.
CREATE TABLE rollup_batches (
    node uuid PRIMARY KEY,
    batch bigint NOT NULL,
    at timestamptz NOT NULL
);

-- What the nodes share about each destination: pauses, the breaker, and who has how much of its limits.
CREATE TABLE flows (
    destination text PRIMARY KEY,
    version bigint NOT NULL,
    state text NOT NULL
);
