-- The same SQL runs on SQLite and PostgreSQL, so every column is BIGINT or TEXT. Times are
-- milliseconds since 1970. A `body` is JSON in the state version that its row gives.
-- An index that starts with `/ 16384` is cut into volumes: see store/volumes.rs.

-- One row, which every commit of the engine updates.
CREATE TABLE run (
    id         BIGINT PRIMARY KEY CHECK (id = 1),
    -- Each engine that starts takes the next number, and only the latest can commit.
    fence      BIGINT NOT NULL,
    release    BIGINT NOT NULL,
    last_input BIGINT NOT NULL,
    -- When the engine was last known to be running.
    alive_at   BIGINT NOT NULL,
    -- Which server leads, and until when on the database's clock.
    holder     TEXT NOT NULL DEFAULT '',
    lease      BIGINT NOT NULL DEFAULT 0,
    -- Segments that a gateway may have charged for.
    spent      BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE releases (
    id           BIGINT PRIMARY KEY,
    published_at BIGINT NOT NULL,
    -- The town as one JSON file, which holds its own format version.
    town         TEXT NOT NULL
);

-- The town as its authors have it now, an item to a row.
CREATE TABLE draft (
    key      TEXT PRIMARY KEY,
    revision BIGINT NOT NULL,
    -- The page that saved it, and whose that was.
    writer   TEXT NOT NULL,
    author   TEXT NOT NULL,
    -- JSON in the town format, or null for an item that has been removed.
    item     TEXT NOT NULL
);
CREATE INDEX draft_by_revision ON draft (revision);

CREATE TABLE records (
    kind    TEXT NOT NULL,
    id      BIGINT NOT NULL,
    version BIGINT NOT NULL,
    body    TEXT NOT NULL,
    PRIMARY KEY (kind, id)
);

-- The only table that holds phone numbers.
CREATE TABLE contacts (
    -- The id of a sign-up, or another name for whoever has the address.
    owner     TEXT PRIMARY KEY,
    address   TEXT NOT NULL,
    -- 1 once texts from the address count as the owner's.
    is_proved BIGINT NOT NULL,
    -- The key of the input that registers them.
    input     TEXT UNIQUE,
    -- Without it, the run's default.
    channel   TEXT,
    -- When they last opened their page.
    seen_at   BIGINT,
    -- 1 from STOP until START.
    is_stopped BIGINT NOT NULL DEFAULT 0,
    player    BIGINT UNIQUE
);
CREATE UNIQUE INDEX proved ON contacts (address) WHERE is_proved = 1;

-- A visitor's entry stays here, and out of the journal, until an operator approves it.
CREATE TABLE sign_ups (
    -- A hash of the key that their page holds.
    id       TEXT PRIMARY KEY,
    at       BIGINT NOT NULL,
    -- unproved, proved, approved or already_playing.
    stage    TEXT NOT NULL,
    code     TEXT NOT NULL,
    version  BIGINT NOT NULL,
    body     TEXT NOT NULL
);
CREATE INDEX sign_ups_by_stage ON sign_ups (stage, at);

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
    -- On the game clock.
    played_game BIGINT,
    rejection   TEXT,
    -- Why it was set aside, unplayed.
    fault       TEXT
);
CREATE INDEX inbox ON inputs (arrival) WHERE seq IS NULL;
CREATE UNIQUE INDEX journal ON inputs (seq) WHERE seq IS NOT NULL;
CREATE INDEX inputs_by_player ON inputs ((seq / 16384), player, arrival) WHERE seq IS NOT NULL AND player IS NOT NULL;

CREATE TABLE events (
    id      BIGINT PRIMARY KEY,
    -- The `seq` of the input that caused it.
    input   BIGINT NOT NULL,
    player  BIGINT,
    -- 1 if the player's journey is drawn from it.
    is_milestone BIGINT NOT NULL,
    version BIGINT NOT NULL,
    body    TEXT NOT NULL
);
CREATE INDEX milestones ON events ((id / 16384), player) WHERE is_milestone = 1;

-- The game numbers its texts from 1. Notes, which the server writes itself, have negative ids.
CREATE TABLE outbox (
    id           BIGINT PRIMARY KEY,
    player       BIGINT,
    -- Whose a note is. Its body is a JSON string.
    contact      TEXT,
    kind         TEXT NOT NULL,
    segments     BIGINT NOT NULL,
    version      BIGINT NOT NULL,
    body         TEXT NOT NULL,
    at           BIGINT NOT NULL,
    status       TEXT NOT NULL,
    reason       TEXT,
    -- Those that may have gone through.
    attempts     BIGINT NOT NULL DEFAULT 0,
    -- Or, until a new round's first attempt, when the last round failed.
    attempted_at BIGINT,
    -- How often the gateway has reported a passing failure, and the text gone back in the queue.
    round        BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX requeued ON outbox (id) WHERE status IN ('queued', 'sending') AND round > 0;
CREATE INDEX unsent ON outbox (id) WHERE status IN ('queued', 'sending');
CREATE INDEX outbox_by_player ON outbox ((id / 16384), player, at) WHERE player IS NOT NULL;

-- What waits for a person. A row is deleted once it has been seen to.
CREATE TABLE needs (
    kind          TEXT NOT NULL,
    -- Of the event, or of the text that failed.
    id            BIGINT NOT NULL,
    -- 0 for the whole game.
    player        BIGINT NOT NULL,
    at            BIGINT NOT NULL,
    words         TEXT NOT NULL,
    -- JSON. It is a copy, so that it outlasts the erasure of whoever was reported.
    evidence      TEXT NOT NULL,
    -- The session that is seeing to it, and whose that is.
    claim         TEXT,
    claimed_by    TEXT,
    claimed_until BIGINT,
    PRIMARY KEY (kind, player, id)
);

CREATE TABLE misunderstood (
    event  BIGINT PRIMARY KEY,
    player BIGINT NOT NULL,
    text   TEXT NOT NULL
);

CREATE TABLE proposals (
    text     TEXT PRIMARY KEY,
    proposer TEXT NOT NULL,
    at       BIGINT NOT NULL
);

CREATE TABLE accounts (
    id       BIGINT PRIMARY KEY,
    name     TEXT NOT NULL,
    -- The name in lower case.
    login    TEXT NOT NULL UNIQUE,
    role     TEXT NOT NULL,
    standing TEXT NOT NULL,
    -- An Argon2 hash.
    password TEXT
);

-- Sessions and links. Only their hashes are kept, so a copy of the database signs no staff in.
CREATE TABLE passes (
    hash    TEXT PRIMARY KEY,
    kind    TEXT NOT NULL,
    holder  BIGINT NOT NULL,
    expires BIGINT NOT NULL
);

CREATE INDEX passes_by_holder ON passes (holder);

-- The last sign-in code that each player was sent.
CREATE TABLE codes (
    player  BIGINT PRIMARY KEY,
    code    TEXT NOT NULL,
    sent_at BIGINT NOT NULL,
    tries   BIGINT NOT NULL,
    -- How many have been sent since one was last used.
    unused  BIGINT NOT NULL
);

-- It holds nobody's words, so that erasure can leave it whole.
CREATE TABLE audit (
    key    TEXT PRIMARY KEY,
    at     BIGINT NOT NULL,
    actor  TEXT NOT NULL,
    did    TEXT NOT NULL,
    player BIGINT
);
CREATE INDEX audit_by_time ON audit (at);

-- The latest lines that may go on the spectator screen.
CREATE TABLE screen (
    id        BIGINT PRIMARY KEY,
    player    BIGINT NOT NULL,
    clearance TEXT NOT NULL,
    version   BIGINT NOT NULL,
    body      TEXT NOT NULL
);

-- Single values, by name.
CREATE TABLE facts (
    name    TEXT PRIMARY KEY,
    version BIGINT NOT NULL,
    body    TEXT NOT NULL
);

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
