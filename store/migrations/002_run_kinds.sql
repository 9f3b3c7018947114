-- +goose Up

ALTER TABLE runs ADD COLUMN kind TEXT NOT NULL DEFAULT 'live';
ALTER TABLE runs ADD COLUMN owner TEXT NOT NULL DEFAULT 'user';
UPDATE runs SET kind = iif(source LIKE 'folder %', 'folder', 'staging') WHERE source != '';
UPDATE runs SET owner = 'monitor', settings = json_remove(settings, '$.monitor') WHERE settings ->> 'monitor';
