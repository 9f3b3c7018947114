-- +goose Up

-- The database holds what was seen, never a verdict. docs/schema.md is generated from the comments
-- that stand directly above a CREATE or an ADD COLUMN.

-- An audit. `home` is the origin that the start URL led to, and `summary` its summary.json. Times are UTC.
-- `ending` is finished, max-time or interrupted, or empty if the run was killed.
CREATE TABLE runs (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    start_url   TEXT NOT NULL,
    home        TEXT NOT NULL,
    source      TEXT NOT NULL,
    settings    TEXT NOT NULL,
    agents      TEXT NOT NULL,
    started_at  TEXT NOT NULL,
    ended_at    TEXT NOT NULL DEFAULT '',
    ending      TEXT NOT NULL DEFAULT '',
    summary     TEXT NOT NULL DEFAULT ''
) STRICT;

-- A URL that was found. Other tables refer to its `id`, which counts from 1 in each run; 0 means none.
-- There is no index on `url`: one would make a crawl write far more slowly, and the crawler keeps them unique.
CREATE TABLE urls (
    run_id INTEGER NOT NULL REFERENCES runs,
    id     INTEGER NOT NULL,
    url    TEXT NOT NULL,
    PRIMARY KEY (run_id, id)
) STRICT, WITHOUT ROWID;

-- A URL that no link had to lead to. `source` is start, list or earlier, and `weight` is its clicks.
CREATE TABLE seeds (
    run_id INTEGER NOT NULL REFERENCES runs,
    url_id INTEGER NOT NULL,
    source TEXT NOT NULL,
    weight INTEGER NOT NULL
) STRICT;
CREATE INDEX seeds_by_run ON seeds (run_id);

-- An origin's robots.txt, with its exact bytes in `body`.
-- `outcome` is found, supplied, missing, unreachable, challenged or not-contacted.
CREATE TABLE robots (
    run_id       INTEGER NOT NULL REFERENCES runs,
    origin       TEXT NOT NULL,
    outcome      TEXT NOT NULL,
    status       INTEGER NOT NULL,
    detail       TEXT NOT NULL,
    final_url    TEXT NOT NULL,
    redirects    INTEGER NOT NULL,
    content_type TEXT NOT NULL,
    body         BLOB,
    UNIQUE (run_id, origin)
) STRICT;

-- A sitemap file. `pages`, `alternates` and `media` are JSON arrays of URL ids; `children` and `warnings` have one item a line.
CREATE TABLE sitemaps (
    run_id     INTEGER NOT NULL REFERENCES runs,
    url        TEXT NOT NULL,
    named_by   TEXT NOT NULL,
    final_url  TEXT NOT NULL,
    status     INTEGER NOT NULL,
    format     TEXT NOT NULL,
    problem    TEXT NOT NULL,
    detail     TEXT NOT NULL,
    warnings   TEXT NOT NULL,
    children   TEXT NOT NULL,
    pages      TEXT NOT NULL,
    alternates TEXT NOT NULL,
    media      TEXT NOT NULL
) STRICT;
CREATE INDEX sitemaps_by_run ON sitemaps (run_id);

-- An answer, in crawl order. `status` is 0 when there was none, and `problem` and `detail` say why.
-- A page's references are JSON arrays of URL ids: a row for each would treble the file. The `links` view unpacks them.
CREATE TABLE responses (
    run_id         INTEGER NOT NULL REFERENCES runs,
    url_id         INTEGER NOT NULL,
    status         INTEGER NOT NULL,
    problem        TEXT NOT NULL,
    detail         TEXT NOT NULL,
    content_type   TEXT NOT NULL,
    title          TEXT NOT NULL,
    x_robots_tag   TEXT NOT NULL,
    meta_robots    TEXT NOT NULL,
    signals        TEXT NOT NULL,
    has_script     INTEGER NOT NULL,
    has_password   INTEGER NOT NULL,
    redirect_id    INTEGER NOT NULL,
    canonical_id   INTEGER NOT NULL,
    links          TEXT NOT NULL,
    nofollow_links TEXT NOT NULL,
    alternates     TEXT NOT NULL,
    resources      TEXT NOT NULL,
    media          TEXT NOT NULL,
    etag           TEXT NOT NULL,
    last_modified  TEXT NOT NULL,
    header_facts   TEXT NOT NULL,
    downloaded_at  TEXT NOT NULL
) STRICT;
CREATE INDEX responses_by_run ON responses (run_id);

-- A request beside the crawl: llms.txt, tdmrep.json or a probe.
CREATE TABLE files (
    run_id INTEGER NOT NULL REFERENCES runs,
    url    TEXT NOT NULL,
    agent  TEXT NOT NULL,
    status INTEGER NOT NULL,
    detail TEXT NOT NULL,
    body   BLOB
) STRICT;

-- A page or sitemap that names the staging host. `named_in` is canonical, hreflang, link or sitemap.
-- In other tables, such addresses are stored as the live ones.
CREATE TABLE staged (
    run_id   INTEGER NOT NULL REFERENCES runs,
    url      TEXT NOT NULL,
    named_in TEXT NOT NULL
) STRICT;
CREATE INDEX staged_by_run ON staged (run_id);

-- A reason for leaving URLs unvisited.
CREATE TABLE limits (
    run_id  INTEGER NOT NULL REFERENCES runs,
    kind    TEXT NOT NULL,
    pattern TEXT NOT NULL,
    count   INTEGER NOT NULL,
    example TEXT NOT NULL
) STRICT;

-- What the monitor remembers between checks: one row, of JSON whose fields are not a contract.
CREATE TABLE monitor (
    id     INTEGER PRIMARY KEY CHECK (id = 1),
    memory TEXT NOT NULL
) STRICT;

-- A page of the site's normal.
CREATE TABLE monitor_pages (
    url     TEXT PRIMARY KEY,
    read_at TEXT NOT NULL,
    noindex INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- One of the last 100 versions of robots.txt. `effect` is what it changed, in words, and is empty if that was nothing.
CREATE TABLE monitor_versions (
    id      INTEGER PRIMARY KEY,
    seen_at TEXT NOT NULL,
    origin  TEXT NOT NULL,
    effect  TEXT NOT NULL,
    body    BLOB
) STRICT;

-- A day's `pages`, those `blocked` for Googlebot, and those `exposed` to a crawler for AI training.
CREATE TABLE monitor_counts (
    day     TEXT PRIMARY KEY,
    pages   INTEGER NOT NULL,
    blocked INTEGER NOT NULL,
    exposed INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- A URL that was requested, as it was served.
CREATE VIEW pages AS
SELECT r.run_id, r.url_id AS id, u.url, r.status, r.title, r.content_type, r.x_robots_tag, r.meta_robots,
       (SELECT url FROM urls WHERE run_id = r.run_id AND id = r.redirect_id) AS redirects_to,
       (SELECT url FROM urls WHERE run_id = r.run_id AND id = r.canonical_id) AS canonical
FROM responses r JOIN urls u ON u.run_id = r.run_id AND u.id = r.url_id;

-- A page referring to a URL. `kind` is link, nofollow, hreflang, resource (CSS or JavaScript) or media.
CREATE VIEW links AS
SELECT r.run_id, r.url_id AS from_id, j.value AS to_id, 'link' AS kind FROM responses r, json_each(r.links) j
UNION ALL SELECT r.run_id, r.url_id, j.value, 'nofollow' FROM responses r, json_each(r.nofollow_links) j
UNION ALL SELECT r.run_id, r.url_id, j.value, 'hreflang' FROM responses r, json_each(r.alternates) j
UNION ALL SELECT r.run_id, r.url_id, j.value, 'resource' FROM responses r, json_each(r.resources) j
UNION ALL SELECT r.run_id, r.url_id, j.value, 'media' FROM responses r, json_each(r.media) j;

-- A sitemap listing a page.
CREATE VIEW sitemap_urls AS
SELECT s.run_id, s.url AS sitemap, u.id, u.url
FROM sitemaps s, json_each(s.pages) j JOIN urls u ON u.run_id = s.run_id AND u.id = j.value;
