package store

// A Naming is where in a page or a sitemap a host is named.
type Naming string

// The places.
const (
	InCanonical    Naming = "canonical"
	InHreflang     Naming = "hreflang"
	InLink         Naming = "link" // or the address of an asset
	InSitemapEntry Naming = "sitemap"
)

// Staged records that a page or a sitemap names the staging host. Everywhere
// else, such addresses are stored as the live ones that they stand for.
type Staged struct {
	URL string
	As  Naming
}

func stagedTable() table[Staged] {
	return table[Staged]{"staged", "url, named_in", "rowid", func(s *Staged) []any { return []any{&s.URL, &s.As} }}
}
