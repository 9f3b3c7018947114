package check

import "robotaudit/matcher/lists"

// A Grouping sorts URLs into causes, which stay in the order first met.
type Grouping[K comparable] struct {
	groups lists.Groups[K, []AffectedURL]
}

// Add puts a URL under a key.
func (g *Grouping[K]) Add(key K, a AffectedURL) {
	urls := g.groups.At(key, nil)
	*urls = append(*urls, a)
}

// Causes returns a cause for each key, with its URLs.
func (g *Grouping[K]) Causes(causeOf func(key K, urls []AffectedURL) Cause) (causes []Cause) {
	for i, key := range g.groups.Keys {
		causes = append(causes, describe(g.groups.Values[i], func(urls []AffectedURL) Cause { return causeOf(key, urls) }))
	}
	return causes
}

// describe makes the cause for some URLs, in a way that can be repeated for fewer.
func describe(urls []AffectedURL, causeOf func([]AffectedURL) Cause) Cause {
	cause := causeOf(urls)
	cause.URLs, cause.describe = urls, causeOf
	return cause
}
