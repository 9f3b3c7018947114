-- +goose Up

ALTER TABLE runs ADD COLUMN kind TEXT NOT NULL DEFAULT 'live';
ALTER TABLE runs ADD COLUMN owner TEXT NOT NULL DEFAULT 'user';
UPDATE runs SET kind = iif(source LIKE 'folder %', 'folder', 'staging') WHERE source != '';
UPDATE runs SET owner = 'monitor', settings = json_remove(settings, '$.monitor') WHERE settings ->> 'monitor';

-- These served conditional requests, which are not made: a 304 may leave out a new X-Robots-Tag.
ALTER TABLE responses DROP COLUMN etag;
ALTER TABLE responses DROP COLUMN last_modified;
ALTER TABLE responses DROP COLUMN header_facts;
ALTER TABLE responses DROP COLUMN downloaded_at;
