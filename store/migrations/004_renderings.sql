-- +goose Up

-- Pages that load the same scripts have the same `script_crc`.
ALTER TABLE responses ADD COLUMN script_crc INTEGER NOT NULL DEFAULT 0;

-- A page after its scripts have run. It has one row as Googlebot draws it, and others `unblocked`.
-- `resources` are the files that it asked for, among them `styles`, `calls` and those `blocked`.
-- `effects` adds 1 if scripts change a directive, 2 if they add links and 4 if they supply the text.
CREATE TABLE renderings (
    run_id         INTEGER NOT NULL REFERENCES runs,
    url_id         INTEGER NOT NULL, -- 0 for the made-up address
    unblocked      INTEGER NOT NULL,
    problem        TEXT NOT NULL,
    detail         TEXT NOT NULL,
    script_crc     INTEGER NOT NULL,
    effects        INTEGER NOT NULL,
    title          TEXT NOT NULL,
    heading        TEXT NOT NULL,
    text_length    INTEGER NOT NULL,
    text_crc       INTEGER NOT NULL,
    main_text      INTEGER NOT NULL,
    raw_main_text  INTEGER NOT NULL,
    meta_robots    TEXT NOT NULL,
    has_media      INTEGER NOT NULL,
    has_password   INTEGER NOT NULL,
    redirect_id    INTEGER NOT NULL,
    canonical_id   INTEGER NOT NULL,
    links          TEXT NOT NULL,
    nofollow_links TEXT NOT NULL,
    alternates     TEXT NOT NULL,
    resources      TEXT NOT NULL,
    media          TEXT NOT NULL,
    styles         TEXT NOT NULL,
    calls          TEXT NOT NULL,
    blocked        TEXT NOT NULL,
    screenshot     BLOB
) STRICT;
CREATE INDEX renderings_by_run ON renderings (run_id);

-- Pages that share a path shape and scripts. `obstacle` is why some were not rendered:
-- no-browser, no-sandbox, browser-failed, most-failed, limit or stopped.
CREATE TABLE templates (
    run_id   INTEGER NOT NULL REFERENCES runs,
    pattern  TEXT NOT NULL,
    pages    TEXT NOT NULL,
    effects  INTEGER NOT NULL,
    obstacle TEXT NOT NULL
) STRICT;
