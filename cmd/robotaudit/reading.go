package main

import (
	"fmt"
	"slices"
	"strings"

	"robotaudit/audit/robotsfile"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
)

// What the commands that read files say about them.

// sayIfMixed points out that a file is about to judge URLs that it cannot all govern.
func (c *console) sayIfMixed(list urllist.List) {
	origins := slices.DeleteFunc(list.Origins(), func(origin weburl.Origin) bool { return origin == weburl.NoOrigin })
	if len(origins) > 1 {
		c.say(fmt.Sprintf("judging every URL by the same rules, although %s and %s each have a robots.txt of their own", origins[0], origins[1]))
	}
}

// sayCaveats is for output that has no place for them.
func (c *console) sayCaveats(files ...robotsfile.File) {
	for _, file := range files {
		if caveats := file.Caveats(); caveats != nil {
			c.say(file.Name + ": " + strings.Join(caveats, " "))
		}
	}
}
