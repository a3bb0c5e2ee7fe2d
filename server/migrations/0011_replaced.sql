-- What each revision of the draft has replaced or removed, so that it can be had back.
CREATE TABLE replaced (
    revision BIGINT NOT NULL,
    key      TEXT NOT NULL,
    -- The page that made the revision, whose that was, and when.
    writer   TEXT NOT NULL,
    author   TEXT NOT NULL,
    at       BIGINT NOT NULL,
    -- The item before and after, as JSON in this town format. After may be null.
    format   BIGINT NOT NULL,
    was      TEXT NOT NULL,
    became   TEXT NOT NULL,
    PRIMARY KEY (revision, key)
);
CREATE INDEX replaced_by_key ON replaced (key, revision);
