package store

// A Fingerprint is the little that is kept of a page's content, to tell it from other pages.
type Fingerprint struct {
	Title      string
	Heading    string // the first h1
	TextLength int32  // bytes of visible text without white space, or UnknownLength
	TextCRC    uint32 // tells apart texts of one length
}

// UnknownLength is the text length of an answer that was not read as HTML.
const UnknownLength = -1

// A SpotCheck is a request made after the crawl: for a stylesheet or script, to
// see that it is there, or for a made-up address, to see what a missing page looks like.
type SpotCheck struct {
	URL    URLID // 0 for the made-up address
	Status int   // 0 when there was no answer, or robots.txt forbade asking
	Fingerprint
}

func spotChecksTable() table[SpotCheck] {
	return table[SpotCheck]{"spot_checks", "url_id, status, title, heading, text_length, text_crc", "rowid", func(c *SpotCheck) []any {
		return []any{&c.URL, &c.Status, &c.Title, &c.Heading, &c.TextLength, &c.TextCRC}
	}}
}
