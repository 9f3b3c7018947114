-- +goose Up

-- `amended_after` is the last run that there was when the monitor amended this one with what it saw later, or 0.
ALTER TABLE runs ADD COLUMN amended_after INTEGER NOT NULL DEFAULT 0;

-- `was` is JSON of what was there. `retired` counts the crawls since it left the sitemaps and the links.
ALTER TABLE monitor_pages ADD COLUMN was TEXT NOT NULL DEFAULT '{}';
ALTER TABLE monitor_pages ADD COLUMN retired INTEGER NOT NULL DEFAULT 0;
-- A page that was only known to have no noindex may not have been indexable. Its `was` is empty until the monitor has judged it.
UPDATE monitor_pages SET was = '' WHERE NOT noindex;
ALTER TABLE monitor_pages DROP COLUMN read_at;
ALTER TABLE monitor_pages DROP COLUMN noindex;
