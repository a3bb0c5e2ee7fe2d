-- A browser that shows a player's texts as notifications.
CREATE TABLE subscriptions (
    -- The hash of the pass that signed that browser in. It goes when that does.
    pass     TEXT PRIMARY KEY,
    player   BIGINT NOT NULL,
    endpoint TEXT NOT NULL UNIQUE,
    p256dh   TEXT NOT NULL,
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
