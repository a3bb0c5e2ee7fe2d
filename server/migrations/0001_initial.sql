-- The same SQL runs on SQLite and PostgreSQL, so every column is BIGINT or TEXT. Times are
-- milliseconds since 1970. A `body` is JSON in the state version that its row gives.

-- One row, which every commit of the engine updates.
CREATE TABLE run (
    id         BIGINT PRIMARY KEY CHECK (id = 1),
    -- Each engine that starts takes the next number, and only the latest can commit.
    fence      BIGINT NOT NULL,
    release    BIGINT NOT NULL,
    last_input BIGINT NOT NULL,
    -- When the engine was last known to be running.
    alive_at   BIGINT NOT NULL
);

CREATE TABLE releases (
    id           BIGINT PRIMARY KEY,
    published_at BIGINT NOT NULL,
    -- The town as one JSON file, which holds its own format version.
    town         TEXT NOT NULL
);

CREATE TABLE records (
    kind    TEXT NOT NULL,
    id      BIGINT NOT NULL,
    version BIGINT NOT NULL,
    body    TEXT NOT NULL,
    PRIMARY KEY (kind, id)
);

-- The only table that holds phone numbers.
CREATE TABLE contacts (
    address TEXT PRIMARY KEY,
    -- The key of the input that registers them.
    sign_up TEXT NOT NULL UNIQUE,
    player  BIGINT UNIQUE
);

-- The inbox is the rows that have no `seq` yet. The journal is the rest, in the order of `seq`.
CREATE TABLE inputs (
    -- A gateway's delivery id, so that a repeat has no effect.
    key         TEXT PRIMARY KEY,
    -- Orders the inbox: the time of arrival in microseconds.
    arrival     BIGINT NOT NULL,
    player      BIGINT,
    version     BIGINT NOT NULL,
    body        TEXT NOT NULL,
    seq         BIGINT,
    played_at   BIGINT,
    rejection   TEXT,
    -- Why it was set aside, unplayed.
    fault       TEXT
);
CREATE INDEX inbox ON inputs (arrival) WHERE seq IS NULL;
CREATE UNIQUE INDEX journal ON inputs (seq) WHERE seq IS NOT NULL;
CREATE INDEX inputs_by_player ON inputs (player, arrival) WHERE player IS NOT NULL;

CREATE TABLE events (
    id      BIGINT PRIMARY KEY,
    -- The `seq` of the input that caused it.
    input   BIGINT NOT NULL,
    player  BIGINT,
    version BIGINT NOT NULL,
    body    TEXT NOT NULL
);

CREATE TABLE outbox (
    id         BIGINT PRIMARY KEY,
    player     BIGINT NOT NULL,
    version    BIGINT NOT NULL,
    body       TEXT NOT NULL,
    -- queued, delivered or expired.
    status     TEXT NOT NULL,
    settled_at BIGINT
);
CREATE INDEX queued ON outbox (id) WHERE status = 'queued';
CREATE INDEX outbox_by_player ON outbox (player, id);

-- The state from which the journal can be replayed: one row, and a copy of the records.
CREATE TABLE checkpoint (
    id         BIGINT PRIMARY KEY CHECK (id = 1),
    -- The version of the program whose rules played the journal since.
    program    TEXT NOT NULL,
    release    BIGINT NOT NULL,
    last_input BIGINT NOT NULL
);

CREATE TABLE checkpoint_records (
    kind    TEXT NOT NULL,
    id      BIGINT NOT NULL,
    version BIGINT NOT NULL,
    body    TEXT NOT NULL,
    PRIMARY KEY (kind, id)
);
