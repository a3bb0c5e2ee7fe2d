-- A browser that shows a player's texts as notifications.
CREATE TABLE subscriptions (
    -- The hash of the pass that signed that browser in. It goes when that does.
    pass     TEXT PRIMARY KEY,
    player   BIGINT NOT NULL,
    endpoint TEXT NOT NULL UNIQUE,
    key      TEXT NOT NULL,
    auth     TEXT NOT NULL,
    -- Where the browser reached this server. Its push service is told so.
    site     TEXT NOT NULL,
    at       BIGINT NOT NULL
);
CREATE INDEX subscriptions_by_player ON subscriptions (player);

-- 1 for a text that is for a page and its notifications. Those never wait behind a gateway's.
ALTER TABLE outbox ADD COLUMN by_web BIGINT NOT NULL DEFAULT 0;
DROP INDEX unsent;
CREATE INDEX unsent ON outbox (by_web, id) WHERE status IN ('queued', 'sending');

-- What is left of a sign-up that staff have declined, so that its page can say so.
CREATE TABLE declined (
    id TEXT PRIMARY KEY,
    at BIGINT NOT NULL
);

-- Old rows of `inputs`, `events` and `outbox`, compressed: see engine/archive.
CREATE TABLE packs (
    id           BIGINT PRIMARY KEY,
    -- The table that they came from.
    history      TEXT NOT NULL,
    -- The numbers of their era, which is the rows that were packed together.
    era_from     BIGINT NOT NULL,
    era_to       BIGINT NOT NULL,
    -- Whose rows of that era these are, with 0 for nobody's.
    first_player BIGINT NOT NULL,
    last_player  BIGINT NOT NULL,
    first_at     BIGINT NOT NULL,
    last_at      BIGINT NOT NULL,
    version      BIGINT NOT NULL,
    lines        BYTEA NOT NULL
);
CREATE INDEX packs_by_era ON packs (history, era_to, first_player, last_player, first_at, last_at);
