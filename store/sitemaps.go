package store

// What can name a sitemap, other than a robots.txt or an index.
const (
	NamedByUser  = "user"
	NamedByGuess = "guess" // /sitemap.xml, tried because nothing was named
)

// A Sitemap is one sitemap file and what it lists.
type Sitemap struct {
	URL      string
	NamedBy  string // the URL of a robots.txt or an index, NamedByUser or NamedByGuess
	FinalURL string // after redirects
	Status   int
	Format   string
	Problem  Problem
	Detail   string
	Warnings Lines

	Children   Lines
	Pages      IDs
	Alternates IDs
	Media      IDs
}

func sitemapsTable() table[Sitemap] {
	return table[Sitemap]{
		"sitemaps",
		"url, named_by, final_url, status, format, problem, detail, warnings, children, pages, alternates, media",
		"rowid",
		func(s *Sitemap) []any {
			return []any{
				&s.URL, &s.NamedBy, &s.FinalURL, &s.Status, &s.Format, &s.Problem, &s.Detail, &s.Warnings,
				&s.Children, &s.Pages, &s.Alternates, &s.Media,
			}
		},
	}
}

// WithoutURLs returns a copy that is cheap to keep, and safe to keep from [Store.Read].
func (s Sitemap) WithoutURLs() Sitemap {
	s.Pages, s.Alternates, s.Media = nil, nil, nil
	return s
}
