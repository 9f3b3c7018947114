package matcher

import "iter"

const (
	gramBytes   = 3
	gramBits    = 12
	gramBuckets = 1 << gramBits

	// Up to this many wildcard rules with one prefix, trying each is faster
	// than a pass over the URL.
	fewWildcards = 6
)

// A gramIndex holds the wildcard rules that their prefix does not tell apart,
// such as "/*?sort=" and "/*.pdf$". Each is filed under the rarest three bytes
// that a URL must contain to match it, so one pass over a URL finds the few
// rules worth trying.
type gramIndex struct {
	listOf [gramBuckets]uint16 // an index into lists; 0 is the empty list
	lists  [][]rank
}

// newGramIndex indexes the candidates that gain by it, and says which those are.
func newGramIndex(ranked []Candidate) (*gramIndex, []bool) {
	indexed := make([]bool, len(ranked))
	sharing := map[string]int{}
	var frequency [gramBuckets]int
	for _, candidate := range ranked {
		if len(candidate.Pieces) > 0 {
			sharing[candidate.Prefix]++
		}
		for bucket := range bucketsOf(candidate.Pieces) {
			frequency[bucket]++
		}
	}

	var index *gramIndex
	for i, candidate := range ranked {
		if sharing[candidate.Prefix] <= fewWildcards {
			continue
		}
		rarest := -1
		for bucket := range bucketsOf(candidate.Pieces) {
			if rarest < 0 || frequency[bucket] < frequency[rarest] {
				rarest = bucket
			}
		}
		if rarest < 0 {
			continue
		}
		if index == nil {
			index = &gramIndex{lists: [][]rank{nil}}
		}
		index.add(rarest, rank(i))
		indexed[i] = true
	}
	return index, indexed
}

func (g *gramIndex) add(bucket int, r rank) {
	if g.listOf[bucket] == 0 {
		g.listOf[bucket] = uint16(len(g.lists))
		g.lists = append(g.lists, nil)
	}
	list := g.listOf[bucket]
	g.lists[list] = append(g.lists[list], r)
}

// search tries the rules that are filed under some three bytes of the target.
func (g *gramIndex) search(s *search) {
	// Without this, a URL that repeats three bytes would try their rules each time.
	var tried [gramBuckets / 64]uint64
	var window uint32
	for _, c := range []byte(s.target) {
		window = window<<8 | uint32(c)
		bucket := bucketOf(window)
		if list := g.listOf[bucket]; list != 0 && tried[bucket/64]&(1<<(bucket%64)) == 0 {
			tried[bucket/64] |= 1 << (bucket % 64)
			s.try(g.lists[list])
		}
	}
}

func bucketsOf(pieces []string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, piece := range pieces {
			var window uint32
			for i := range len(piece) {
				window = window<<8 | uint32(piece[i])
				if i >= gramBytes-1 && !yield(int(bucketOf(window))) {
					return
				}
			}
		}
	}
}

// bucketOf hashes the last three bytes of window (Fibonacci hashing).
func bucketOf(window uint32) uint32 {
	return (window << 8 * 0x9E3779B1) >> (32 - gramBits)
}
