package store

import (
	"context"
	"slices"
)

// Effects is a set of the ways in which scripts change a page for a crawler.
type Effects uint8

// The effects.
const (
	ChangesDirectives Effects = 1 << iota // a robots meta tag or the canonical, or they redirect
	AddsLinks                             // to pages that nothing else links to
	SuppliesText                          // most of it; or they take it away, or leave none for want of a file
)

// Has reports whether the set holds any of the given effects.
func (e Effects) Has(effects Effects) bool { return e&effects != 0 }

// A Rendering is a page after its scripts have run. Its Resources are the files that it asked for.
type Rendering struct {
	Response       // without what only headers say; its URL is 0 for the made-up address
	Unblocked bool // some requests were made that robots.txt forbids Googlebot
	Effects   Effects

	// The length of the text outside menus, footers and the main heading, and what it is without scripts.
	MainText, RawMainText int32

	Styles, Calls IDs // of the Resources; the others are scripts
	Blocked       IDs // those that were refused, as robots.txt forbids them to Googlebot
	Screenshot    []byte
}

// IsBlank reports whether the page has nothing of its own but a heading and a few words, such as "Loading".
func (r *Rendering) IsBlank() bool { return r.MainText < fewWords }

// IsWiped reports whether scripts took away nearly all the content that was served.
func (r *Rendering) IsWiped() bool { return r.RawMainText > 5*max(fewWords, r.MainText) }

// IsBare reports whether the page is blank, or has hardly a sentence after being served blank or wiped.
func (r *Rendering) IsBare() bool {
	return r.IsBlank() || r.MainText < 3*fewWords && (r.RawMainText < fewWords || r.IsWiped())
}

const fewWords = 40

// Clone returns a copy that is safe to keep from [Store.Read].
func (r *Rendering) Clone() *Rendering {
	clone := *r
	for _, ids := range []*IDs{&clone.Links, &clone.NofollowLinks, &clone.Alternates, &clone.Resources, &clone.Media, &clone.Styles, &clone.Calls, &clone.Blocked} {
		*ids = slices.Clone(*ids)
	}
	return &clone
}

func renderingsTable() table[Rendering] {
	return table[Rendering]{
		"renderings",
		`url_id, unblocked, problem, detail, script_crc, effects, title, heading, text_length, text_crc, main_text, raw_main_text, meta_robots,
		has_media, has_password, redirect_id, canonical_id, links, nofollow_links, alternates, resources, media, styles, calls, blocked, screenshot`,
		"rowid",
		func(r *Rendering) []any {
			return []any{
				&r.URL, &r.Unblocked, &r.Problem, &r.Detail, &r.ScriptCRC, &r.Effects, &r.Title, &r.Heading, &r.TextLength, &r.TextCRC,
				&r.MainText, &r.RawMainText, &r.MetaRobots, &r.HasMedia, &r.HasPassword, &r.Redirect, &r.Canonical, &r.Links, &r.NofollowLinks,
				&r.Alternates, &r.Resources, &r.Media, &r.Styles, &r.Calls, &r.Blocked, &r.Screenshot,
			}
		},
	}
}

// A Template is pages that share the shape of their addresses, and their scripts.
type Template struct {
	Pattern  string // such as "/blog/*"
	Pages    IDs
	Effects  Effects  // in any that was rendered
	Obstacle Obstacle // empty if all were rendered that should have been
}

// An Obstacle is why some of a template's pages were not rendered.
type Obstacle string

// The obstacles.
const (
	NoBrowser     Obstacle = "no-browser"
	NoSandbox     Obstacle = "no-sandbox"
	BrowserFailed Obstacle = "browser-failed"
	MostFailed    Obstacle = "most-failed"
	RenderLimit   Obstacle = "limit"
	StoppedFirst  Obstacle = "stopped"
)

// Clause says what happened.
func (o Obstacle) Clause() string {
	return map[Obstacle]string{
		NoBrowser: "no Chromium, Chrome or Edge was found", NoSandbox: "the browser has no sandbox on the machine that ran the audit",
		BrowserFailed: "the browser did not start", MostFailed: "most of their like could not be rendered",
		RenderLimit: "the limit on rendered pages was reached", StoppedFirst: "the audit stopped first",
	}[o]
}

// Hint says what whoever ran the audit can do about it, if anything.
func (o Obstacle) Hint() string {
	return map[Obstacle]string{
		NoBrowser: "To run scripts, install Chromium.", NoSandbox: "For a site that you trust, --no-browser-sandbox runs scripts without one.",
		RenderLimit: "Add --render all and --resume to render the rest.", StoppedFirst: "Add --resume to render the rest.",
	}[o]
}

func templatesTable() table[Template] {
	return table[Template]{"templates", "pattern, pages, effects, obstacle", "rowid", func(t *Template) []any {
		return []any{&t.Pattern, &t.Pages, &t.Effects, &t.Obstacle}
	}}
}

// ScriptedPages returns the addresses of some pages whose directives a script changed in the last run that rendered, before a given one.
func (s *Store) ScriptedPages(ctx context.Context, before RunID, most int) ([]string, error) {
	return collect(scan(ctx, s.db, func(address *string) []any { return []any{address} }, `
		SELECT DISTINCT u.url FROM renderings r JOIN urls u ON u.run_id = r.run_id AND u.id = r.url_id
		WHERE r.run_id = (SELECT max(run_id) FROM renderings WHERE run_id < ?) AND r.effects & ? LIMIT ?`, before, ChangesDirectives, most))
}
