package matcher

import "slices"

// A pieceIndex judges a URL by very many wildcard rules that are much alike. It finds every
// piece of every rule in one pass, so that no rule has to search the URL.
type pieceIndex struct {
	tree     prefixTree // whose ranks are the pieces' numbers
	piecesOf [][]int32  // by rank
	filed    [][]rank   // by piece: the rules whose longest it is, counting their prefix as one
}

func newPieceIndex(ranked []Candidate) *pieceIndex {
	x := &pieceIndex{piecesOf: make([][]int32, len(ranked))}
	numbers := map[string]int32{}
	numberOf := func(piece string) int32 {
		if _, known := numbers[piece]; !known {
			numbers[piece] = int32(len(x.filed))
			x.filed = append(x.filed, nil)
			x.tree.add(Pattern{Prefix: piece}, numbers[piece])
		}
		return numbers[piece]
	}
	for i, candidate := range ranked {
		longest := candidate.Prefix
		for _, piece := range candidate.Pieces {
			x.piecesOf[i] = append(x.piecesOf[i], numberOf(piece))
			if len(piece) > len(longest) {
				longest = piece
			}
		}
		number := numberOf(longest)
		x.filed[number] = append(x.filed[number], rank(i))
	}
	return x
}

// places says where the pieces are in one URL.
type places struct {
	found  []int32   // the pieces that it has
	starts [][]int32 // of each of those, ascending; the first list is for all the others, and empty
	listOf []int32   // by piece, an index into starts
}

func (x *pieceIndex) placesIn(target string) places {
	p := places{starts: [][]int32{nil}, listOf: make([]int32, len(x.filed))}
	for start := range len(target) + 1 {
		for node, rest := &x.tree, target[start:]; node != nil; node, rest = node.descend(rest) {
			for _, piece := range node.ranks {
				if p.listOf[piece] == 0 {
					p.listOf[piece] = int32(len(p.starts))
					p.found, p.starts = append(p.found, piece), append(p.starts, nil)
				}
				p.starts[p.listOf[piece]] = append(p.starts[p.listOf[piece]], int32(start))
			}
		}
	}
	return p
}

// search tries the rules whose longest piece is in the target.
func (x *pieceIndex) search(s *search) {
	places := x.placesIn(s.target)
	for _, piece := range places.found {
		for _, r := range x.filed[piece] {
			if candidate := &s.rules.ranked[r]; r < s.best && places.match(&candidate.Pattern, x.piecesOf[r], s.target) && s.rules.has(candidate.Rule) {
				s.best = r
			}
		}
	}
}

// match is [Pattern.Matches], given the numbers of the pattern's pieces.
func (p *places) match(pattern *Pattern, numbers []int32, target string) bool {
	if slices.ContainsFunc(numbers, func(piece int32) bool { return p.listOf[piece] == 0 }) {
		return false
	}
	from, to, pieces, matches := pattern.matchEnds(target)
	for i := 0; matches && i < len(pieces); i++ {
		starts := p.starts[p.listOf[numbers[i]]]
		next, _ := slices.BinarySearch(starts, int32(from))
		if matches = next < len(starts); matches {
			from = int(starts[next]) + len(pieces[i])
		}
	}
	return matches && from <= to
}
