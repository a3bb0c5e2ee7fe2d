-- What a row is, and whom it is about, is said by its columns and never by the shape of an id.

-- Texts that the server writes itself, and the game never sees. They are sent as the outbox's are.
CREATE TABLE notes (
    id           BIGINT PRIMARY KEY,
    contact      TEXT NOT NULL,
    kind         TEXT NOT NULL,
    segments     BIGINT NOT NULL,
    version      BIGINT NOT NULL,
    body         TEXT NOT NULL,
    at           BIGINT NOT NULL,
    status       TEXT NOT NULL,
    reason       TEXT,
    attempts     BIGINT NOT NULL DEFAULT 0,
    attempted_at BIGINT,
    round        BIGINT NOT NULL DEFAULT 0,
    queued_until BIGINT,
    setbacks     BIGINT NOT NULL DEFAULT 0
);
INSERT INTO notes SELECT -id, contact, kind, segments, version, body, at, status, reason, attempts, attempted_at, round, queued_until, setbacks
FROM outbox WHERE id < 0 AND contact IS NOT NULL;
CREATE INDEX unsent_notes ON notes (id) WHERE status IN ('queued', 'sending');
DELETE FROM outbox WHERE id < 0;
ALTER TABLE outbox DROP COLUMN contact;

-- The only table that holds phone numbers.
CREATE TABLE new_contacts (
    -- For a visitor, also the id of their sign-up.
    id         TEXT PRIMARY KEY,
    -- visitor, duty or stranger.
    role       TEXT NOT NULL,
    -- phone or simulator.
    medium     TEXT NOT NULL,
    -- None once it has been purged.
    address    TEXT,
    -- 1 once texts from the address count as this visitor's.
    is_proved  BIGINT NOT NULL,
    -- The key of the input that registers them.
    input      TEXT UNIQUE,
    player     BIGINT UNIQUE,
    -- Without it, the run's default.
    channel    TEXT,
    -- When they last opened their page, or when a stranger was answered.
    seen_at    BIGINT,
    -- 1 from STOP until START.
    is_stopped BIGINT NOT NULL DEFAULT 0,
    -- When they were last asked whether texts should stop, and 1 until they answer.
    asked_at   BIGINT,
    is_asked   BIGINT NOT NULL DEFAULT 0
);
INSERT INTO new_contacts SELECT owner,
    CASE WHEN owner = 'duty' THEN 'duty' WHEN owner LIKE 'stranger:%' THEN 'stranger' ELSE 'visitor' END,
    CASE WHEN address LIKE 'simulator:%' THEN 'simulator' ELSE 'phone' END,
    CASE WHEN address NOT LIKE 'purged:%' THEN address END,
    is_proved, input, player, channel, seen_at, is_stopped, asked_at, is_asked
FROM contacts;
DROP TABLE contacts;
ALTER TABLE new_contacts RENAME TO contacts;
CREATE UNIQUE INDEX proved ON contacts (address) WHERE is_proved = 1;

-- For a player's text, the id that its gateway or page gave it.
ALTER TABLE inputs ADD COLUMN delivery TEXT;
UPDATE inputs SET delivery = SUBSTR(key, LENGTH('text:' || CAST(player AS TEXT) || ':') + 1) WHERE key LIKE 'text:%';
-- A later program than the one that stored an input may be the one to reject it.
ALTER TABLE inputs ADD COLUMN rejection_version BIGINT;
UPDATE inputs SET rejection_version = 1 WHERE rejection IS NOT NULL;

-- What waits for a person. A row is deleted once it has been seen to.
CREATE TABLE new_needs (
    kind          TEXT NOT NULL,
    -- None for the whole game.
    player        BIGINT,
    -- Orders those of one kind and player.
    id            BIGINT NOT NULL,
    at            BIGINT NOT NULL,
    words         TEXT NOT NULL,
    version       BIGINT NOT NULL,
    -- The evidence. It is a copy, so that it outlasts the erasure of whoever was reported.
    body          TEXT NOT NULL,
    -- The session that is seeing to it, and whose that is.
    claim         TEXT,
    claimed_by    TEXT,
    claimed_until BIGINT
);
INSERT INTO new_needs SELECT kind, NULLIF(player, 0), id, at, words, 1, evidence, claim, claimed_by, claimed_until FROM needs;
DROP TABLE needs;
ALTER TABLE new_needs RENAME TO needs;
CREATE UNIQUE INDEX needs_by_topic ON needs (kind, COALESCE(player, 0), id);

-- Segments sent to each player today. Those of notes have no player.
CREATE TABLE new_spending (
    days_left BIGINT NOT NULL,
    player    BIGINT,
    segments  BIGINT NOT NULL,
    replies   BIGINT NOT NULL
);
INSERT INTO new_spending SELECT days_left, NULLIF(player, 0), segments, replies FROM spending;
DROP TABLE spending;
ALTER TABLE new_spending RENAME TO spending;
CREATE UNIQUE INDEX spending_by_day ON spending (days_left, COALESCE(player, 0));

-- A pass is an account's or a player's.
ALTER TABLE passes ADD COLUMN account BIGINT;
ALTER TABLE passes ADD COLUMN player BIGINT;
UPDATE passes SET account = holder WHERE kind IN ('invitation', 'link', 'session', 'display');
UPDATE passes SET player = holder WHERE account IS NULL;
DROP INDEX passes_by_holder;
ALTER TABLE passes DROP COLUMN holder;
CREATE INDEX passes_by_player ON passes (player);

-- The version of the town format that the item is in.
ALTER TABLE draft ADD COLUMN format BIGINT NOT NULL DEFAULT 1;
