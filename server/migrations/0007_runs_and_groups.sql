-- It tells a run from any other. Releases now outlast runs.
ALTER TABLE run ADD COLUMN created_at BIGINT NOT NULL DEFAULT 0;
UPDATE run SET created_at = COALESCE((SELECT published_at FROM releases ORDER BY id LIMIT 1), alive_at);

-- Where a line that an operator let through stands on the screen, in place of its id.
ALTER TABLE screen ADD COLUMN place BIGINT;

-- Groups that joined from a list.
CREATE TABLE parties (
    -- The group's id in the game.
    id           TEXT PRIMARY KEY,
    -- The key of the input that admits them.
    input        TEXT NOT NULL UNIQUE,
    title        TEXT NOT NULL,
    -- Who consented for them all. It is emptied when numbers are purged.
    teacher      TEXT NOT NULL,
    consented_at BIGINT NOT NULL,
    recorded_by  TEXT NOT NULL
);

CREATE TABLE members (
    party  TEXT NOT NULL,
    place  BIGINT NOT NULL,
    -- As on the list. It is emptied when numbers are purged.
    name   TEXT NOT NULL,
    player BIGINT UNIQUE,
    PRIMARY KEY (party, place)
);

-- Numbers whose STOP has outlasted their row in `contacts`, each as a salted hash.
CREATE TABLE stopped_numbers (
    digest TEXT PRIMARY KEY
);

CREATE TABLE past_runs (
    -- Its `created_at`.
    id         BIGINT PRIMARY KEY,
    town       TEXT NOT NULL,
    ended_at   BIGINT NOT NULL,
    players    BIGINT NOT NULL,
    -- The funder's report, as a page. It names nobody.
    report     TEXT NOT NULL,
    kept_until BIGINT NOT NULL,
    version    BIGINT NOT NULL,
    -- What its keepsakes are drawn on, in each language.
    body       TEXT NOT NULL
);

-- All that is left of a past run's player. None holds a word of any other player's.
CREATE TABLE keepsakes (
    run     BIGINT NOT NULL,
    player  BIGINT NOT NULL,
    version BIGINT NOT NULL,
    -- None once it is erased. The row stays, for the ledger.
    body    TEXT,
    PRIMARY KEY (run, player)
);
CREATE INDEX erased_keepsakes ON keepsakes (run, player) WHERE body IS NULL;

-- The cards, cookies and shared links that open them.
CREATE TABLE keepsake_passes (
    hash   TEXT PRIMARY KEY,
    kind   TEXT NOT NULL,
    run    BIGINT NOT NULL,
    player BIGINT NOT NULL
);
