package matcher

import "strings"

// A prefixTree is a radix tree of patterns by their literal prefix, so that a
// URL is tried only against rules that start as it does.
type prefixTree struct {
	edge     string       // the text between the parent and this node
	initials string       // the first byte of each child's edge
	children []prefixTree // side by side in memory, for the processor's cache
	ranks    []rank       // patterns whose prefix ends here, ascending
	sure     bool         // the first of those is its prefix alone, so reaching this node matches it
}

func (t *prefixTree) add(pattern Pattern, r rank) {
	for prefix := pattern.Prefix; prefix != ""; {
		i := strings.IndexByte(t.initials, prefix[0])
		if i < 0 {
			i = len(t.children)
			t.initials += prefix[:1]
			t.children = append(t.children, prefixTree{edge: prefix})
		}
		t = &t.children[i]
		shared := commonPrefix(prefix, t.edge)
		if shared < len(t.edge) {
			lower := *t
			lower.edge = t.edge[shared:]
			*t = prefixTree{edge: prefix[:shared], initials: lower.edge[:1], children: []prefixTree{lower}}
		}
		prefix = prefix[shared:]
	}
	if len(t.ranks) == 0 {
		t.sure = len(pattern.Pieces) == 0 && !pattern.Anchored
	}
	t.ranks = append(t.ranks, r)
}

// search tries the rules that start as the target does.
func (t *prefixTree) search(s *search) {
	for rest := s.target; t != nil; t, rest = t.descend(rest) {
		if t.sure && s.rules.absent == nil {
			s.best = min(s.best, t.ranks[0])
		} else if len(t.ranks) > 0 {
			s.try(t.ranks)
		}
	}
}

// descend returns the child that text leads to, if any, and the text after its edge.
func (t *prefixTree) descend(text string) (child *prefixTree, rest string) {
	for i := 0; i < len(t.initials) && text != ""; i++ {
		if t.initials[i] == text[0] {
			child = &t.children[i]
			if n := len(child.edge); n == 1 || n <= len(text) && text[:n] == child.edge {
				return child, text[n:]
			}
		}
	}
	return nil, ""
}
