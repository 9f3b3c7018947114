package weburl

// Nowhere is the origin of bare paths that are judged by a given file, with no site named.
const Nowhere Origin = "https://nowhere.invalid"

// Shown returns the URL for people, which on [Nowhere] is its path and query alone.
func (u URL) Shown() string {
	if u.Origin() == Nowhere {
		return u.Target()
	}
	return u.text
}

// Placed returns a URL on [Nowhere] as it is on a site. Any other is returned as it is.
func (u URL) Placed(site Origin) URL {
	if u.Origin() == Nowhere {
		return u.On(site)
	}
	return u
}
