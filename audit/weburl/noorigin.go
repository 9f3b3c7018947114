package weburl

// NoOrigin is the origin of bare paths that are judged by a given file, with no site named.
const NoOrigin Origin = "https://nowhere.invalid"

// Shown returns the URL for people, which on [NoOrigin] is its path and query alone.
func (u URL) Shown() string {
	if u.Origin() == NoOrigin {
		return u.Target()
	}
	return u.text
}

// WithDefaultOrigin returns a URL on [NoOrigin] as it is on a site. Any other is returned as it is.
func (u URL) WithDefaultOrigin(site Origin) URL {
	if u.Origin() == NoOrigin {
		return u.On(site)
	}
	return u
}
