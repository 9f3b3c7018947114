package matcher

import "strings"

// A prefixTree is a radix tree of patterns by their literal prefix, so that a
// URL is tried only against rules that start as it does.
type prefixTree struct {
	edge     string // the text between the parent and this node
	ranks    []rank // patterns whose prefix ends here, ascending
	initials string // the first byte of each child's edge
	children []*prefixTree
}

func (t *prefixTree) add(prefix string, r rank) {
	for prefix != "" {
		i := strings.IndexByte(t.initials, prefix[0])
		if i < 0 {
			i = len(t.children)
			t.initials += prefix[:1]
			t.children = append(t.children, &prefixTree{edge: prefix})
		}
		child := t.children[i]
		shared := commonPrefix(prefix, child.edge)
		if shared < len(child.edge) {
			fork := &prefixTree{edge: prefix[:shared], initials: child.edge[shared : shared+1], children: []*prefixTree{child}}
			child.edge = child.edge[shared:]
			t.children[i] = fork
		}
		t, prefix = t.children[i], prefix[shared:]
	}
	t.ranks = append(t.ranks, r)
}

// best returns the lowest rank in the tree that matches target and beats best.
func (t *prefixTree) best(rules *Rules, target string, best rank) rank {
	for rest := target; ; rest = rest[len(t.edge):] {
		best = rules.firstMatch(t.ranks, target, best)
		if rest == "" {
			return best
		}
		i := strings.IndexByte(t.initials, rest[0])
		if i < 0 {
			return best
		}
		if t = t.children[i]; !strings.HasPrefix(rest, t.edge) {
			return best
		}
	}
}
