package matcher

// A search looks through the indexes for the rule that decides one target.
type search struct {
	rules  *Rules
	target string
	best   rank // the lowest that has matched, or the number of ranks
	tried  int  // rules, each of which may have read the whole target
}

// try takes the first of some ascending ranks that matches and beats the best. It gives up once the search is too slow.
func (s *search) try(ranks []rank) {
	for _, r := range ranks {
		if r >= s.best || s.isTooSlow() {
			return
		}
		s.tried++
		if candidate := &s.rules.ranked[r]; candidate.Matches(s.target) && s.rules.has(candidate.Rule) {
			s.best = r
		}
	}
}

// isTooSlow reports whether trying rules one by one has cost about as much as a [pieceIndex] does.
func (s *search) isTooSlow() bool { return s.tried*len(s.target) > 1<<16 }
