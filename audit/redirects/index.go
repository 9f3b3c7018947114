package redirects

import "slices"

// A patternIndex lists each pattern's position under one piece of the text that it cannot
// match without, so that an address is tried against a few patterns however many there are.
type patternIndex map[form]map[string][]int

const pieceLength = 5

// add files a pattern under the piece that has fewest others, or under "" if it has no piece.
func (x patternIndex) add(p *pattern, position int) {
	if x[p.form] == nil {
		x[p.form] = map[string][]int{}
	}
	byPiece, rarest := x[p.form], ""
	for _, text := range p.mayMatch.all {
		for end := len(text); end >= pieceLength; end-- {
			if piece := text[end-pieceLength : end]; rarest == "" || len(byPiece[piece]) < len(byPiece[rarest]) {
				rarest = piece
			}
		}
	}
	byPiece[rarest] = append(byPiece[rarest], position)
}

// candidates returns, in order, the positions of the patterns that may match.
func (x patternIndex) candidates(r *request) (positions []int) {
	for form, byPiece := range x {
		positions = append(positions, byPiece[""]...)
		for text := r.lower[form]; len(text) >= pieceLength; text = text[1:] {
			positions = append(positions, byPiece[text[:pieceLength]]...)
		}
	}
	slices.Sort(positions)
	return slices.Compact(positions)
}
