package redirects

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"robotaudit/audit/sheet"
)

var (
	apache = regexp.MustCompile(`(?im)^[ \t]*(Rewrite(Engine|Cond|Rule)[ \t]|<IfModule |Redirect(Match|Permanent|Temp)? +(\w+ +)?"?[/^(])`)
	nginx  = regexp.MustCompile(`(?m)^[ \t]*((server|location|map|if)\b[^,\n]*\{|rewrite +\S+ +\S+( +\w+)?;|return +\d{3}\b.*;|[/~][^\s;,]* +(/|http)[^\s;,]*;[ \t]*$)`)
	toml   = regexp.MustCompile(`(?m)^[ \t]*\[\[redirects\]\]`)
	object = regexp.MustCompile(`^\s*\{|(?m)^\s*\{?\s*"redirects"\s*:`)
)

// Read reads a map, whose format it tells by the content. The rows come in the order that they apply.
func Read(data []byte) ([]Row, error) {
	rows, err := readFormat(data)
	if err == nil && len(rows) == 0 {
		err = errors.New("no redirects found: give one column of old addresses and one of new ones, as full URLs or as paths that start with /")
	}
	return rows, err
}

func readFormat(data []byte) ([]Row, error) {
	const enough = 32 << 10
	if !strings.HasPrefix(http.DetectContentType(data), "text/") {
		return readSheets(data, false)
	}
	start, err := sheet.Decode(data[:min(len(data), enough)])
	var read func(text string) ([]Row, error)
	switch {
	case err != nil:
		return nil, err
	case object.MatchString(start):
		read = readVercel
	case apache.MatchString(start):
		return nil, serverFile("an Apache configuration (.htaccess)")
	case nginx.MatchString(start):
		return nil, serverFile("an nginx configuration")
	case toml.MatchString(start):
		return nil, serverFile("a netlify.toml")
	case isNetlify(start):
		read = readNetlify
	default:
		return readSheets(data, true)
	}
	text, err := sheet.Decode(data)
	if err != nil {
		return nil, err
	}
	return read(text)
}

func serverFile(kind string) error {
	return fmt.Errorf("it is %s, which is not read as a map: put it on staging, where its redirects are checked as they are served", kind)
}
