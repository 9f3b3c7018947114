package store

// A File is a request made beside the crawl: for a well-known file such as
// llms.txt, or for a page under another crawler's name.
type File struct {
	URL    string
	Agent  string // the token whose User-Agent was sent; "" for our own
	Status int    // 0 when there was no answer
	Detail string // what went wrong, in words
	Body   []byte
}

func filesTable() table[File] {
	return table[File]{"files", "url, agent, status, detail, body", "rowid", func(f *File) []any {
		return []any{&f.URL, &f.Agent, &f.Status, &f.Detail, &f.Body}
	}}
}
