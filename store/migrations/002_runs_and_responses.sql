-- +goose Up

-- `kind` is live, staging or folder, and `owner` is user or monitor.
ALTER TABLE runs ADD COLUMN kind TEXT NOT NULL DEFAULT 'live';
ALTER TABLE runs ADD COLUMN owner TEXT NOT NULL DEFAULT 'user';
UPDATE runs SET kind = iif(source LIKE 'folder %', 'folder', 'staging') WHERE source != '';
UPDATE runs SET owner = 'monitor', settings = json_remove(settings, '$.monitor') WHERE settings ->> 'monitor';

-- These served conditional requests, which are not made: a 304 may leave out a new X-Robots-Tag.
ALTER TABLE responses DROP COLUMN etag;
ALTER TABLE responses DROP COLUMN last_modified;
ALTER TABLE responses DROP COLUMN header_facts;
ALTER TABLE responses DROP COLUMN downloaded_at;

-- The `heading` and the text tell one page from another. A `text_length` of -1 is not known: the answer was not HTML, or the run is older.
ALTER TABLE responses ADD COLUMN heading TEXT NOT NULL DEFAULT '';
ALTER TABLE responses ADD COLUMN text_length INTEGER NOT NULL DEFAULT -1;
ALTER TABLE responses ADD COLUMN text_crc INTEGER NOT NULL DEFAULT 0;
ALTER TABLE responses ADD COLUMN has_media INTEGER NOT NULL DEFAULT 0;

-- A request for a stylesheet, a script, an image or a made-up address, whose `url_id` is 0.
CREATE TABLE spot_checks (
    run_id      INTEGER NOT NULL REFERENCES runs,
    url_id      INTEGER NOT NULL, -- 0 for the made-up address
    status      INTEGER NOT NULL,
    title       TEXT NOT NULL,
    heading     TEXT NOT NULL,
    text_length INTEGER NOT NULL,
    text_crc    INTEGER NOT NULL
) STRICT;
