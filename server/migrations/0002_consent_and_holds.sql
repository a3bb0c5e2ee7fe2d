-- The latest wish of each number that has texted STOP. With `erasures` it makes the ledger.
CREATE TABLE stops (
    contact    TEXT NOT NULL,
    -- The number's last digits, as a contact's number can be corrected.
    ending     TEXT NOT NULL,
    is_stopped BIGINT NOT NULL,
    at         BIGINT NOT NULL,
    PRIMARY KEY (contact, ending)
);
INSERT INTO stops SELECT owner, SUBSTR(address, LENGTH(address) - 2), 1, (SELECT alive_at FROM run)
FROM contacts WHERE is_stopped = 1 AND owner NOT LIKE 'stranger:%';

CREATE TABLE erasures (
    player  BIGINT PRIMARY KEY,
    at      BIGINT NOT NULL,
    -- A backup may have them as a sign-up that is not yet a player.
    contact TEXT,
    version BIGINT NOT NULL,
    -- The name to look for, until it has been swept out of the histories.
    body    TEXT
);
INSERT INTO erasures (player, at, version) SELECT player, MAX(at), 1 FROM audit
WHERE did IN ('erased a player', 'erased themselves') AND player IS NOT NULL GROUP BY player;

-- When they were last asked whether texts should stop, and 1 until they answer.
ALTER TABLE contacts ADD COLUMN asked_at BIGINT;
ALTER TABLE contacts ADD COLUMN is_asked BIGINT NOT NULL DEFAULT 0;

-- A stranger is named at random, as the hash of a number gives the number away.
DELETE FROM contacts WHERE owner LIKE 'stranger:%' AND owner NOT IN (SELECT contact FROM outbox WHERE id < 0 AND contact IS NOT NULL);
UPDATE contacts SET owner = 'stranger:' || CAST((SELECT MIN(id) FROM outbox WHERE id < 0 AND contact = owner) AS TEXT)
WHERE owner LIKE 'stranger:%';
UPDATE outbox SET contact = 'stranger:' || CAST(id AS TEXT) WHERE id < 0 AND contact LIKE 'stranger:%';

-- Texts that came in and were not for the game, so that a repeat has no effect.
CREATE TABLE heard (
    key TEXT PRIMARY KEY,
    at  BIGINT NOT NULL
);

-- 1 for a text that came from a phone, and not from the player's page.
ALTER TABLE inputs ADD COLUMN by_phone BIGINT;

-- While the gateway has it in a queue of its own, when it lapses there.
ALTER TABLE outbox ADD COLUMN queued_until BIGINT;
-- The rounds that failed for a reason of this text's own, and not of the whole account.
ALTER TABLE outbox ADD COLUMN setbacks BIGINT NOT NULL DEFAULT 0;
UPDATE outbox SET setbacks = round WHERE round > 0;
DROP INDEX requeued;
CREATE INDEX requeued ON outbox (round, id) WHERE status IN ('queued', 'sending') AND round > 0;

-- Segments sent to each player today. Player 0 stands for the server's notes.
CREATE TABLE spending (
    days_left BIGINT NOT NULL,
    player    BIGINT NOT NULL,
    segments  BIGINT NOT NULL,
    replies   BIGINT NOT NULL,
    PRIMARY KEY (days_left, player)
);

-- What passed between a player and staff is looked up, to be left out of keepsakes and research.
UPDATE events SET is_milestone = 1
WHERE body LIKE '%"what":{"help_asked"%' OR body LIKE '%"what":{"reported"%'
   OR body LIKE '%"what":{"blocked"%' OR body LIKE '%"what":{"wrote_to_staff"%'
   OR body LIKE '%"what":{"refused":%block%';
