-- +goose Up

-- Sums of access logs. They belong to the site and to no run. A `day` is a UTC date.
-- `verification` is verified, impostor or unverifiable.
CREATE TABLE log_hits (
    day          TEXT NOT NULL,
    crawler      TEXT NOT NULL,
    url          TEXT NOT NULL,
    verification TEXT NOT NULL,
    status       INTEGER NOT NULL,
    hits         INTEGER NOT NULL,
    PRIMARY KEY (day, crawler, url, verification, status)
) STRICT, WITHOUT ROWID;

-- A day that the logs have lines of. `cdn_hits` of its `hits` came by way of a CDN.
CREATE TABLE log_days (
    day           TEXT PRIMARY KEY,
    first_line_at TEXT NOT NULL,
    last_line_at  TEXT NOT NULL,
    hits          INTEGER NOT NULL,
    cdn_hits      INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Visitors that an AI assistant sent to a top-level folder.
CREATE TABLE log_referrals (
    day       TEXT NOT NULL,
    assistant TEXT NOT NULL,
    section   TEXT NOT NULL,
    visits    INTEGER NOT NULL,
    PRIMARY KEY (day, assistant, section)
) STRICT, WITHOUT ROWID;

-- Hits by a bot outside the catalogue.
CREATE TABLE log_unknown_bots (
    day  TEXT NOT NULL,
    name TEXT NOT NULL,
    hits INTEGER NOT NULL,
    PRIMARY KEY (day, name)
) STRICT, WITHOUT ROWID;

-- What was imported already: checksums of runs of lines. Their form is not a contract.
CREATE TABLE log_pieces (checksums BLOB NOT NULL) STRICT;
-- The same for files' paths, sizes and times.
CREATE TABLE log_files (checksum INTEGER PRIMARY KEY) STRICT;

-- The user's word on how long the site's robots.txt has stood.
CREATE TABLE robots_statements (
    since TEXT NOT NULL,
    until TEXT NOT NULL,
    body  BLOB
) STRICT;

-- `last_seen_at` is the last check that saw a version. It is empty if only the first is known to have.
ALTER TABLE monitor_versions ADD COLUMN last_seen_at TEXT NOT NULL DEFAULT '';
