package report

import (
	"slices"
	"strings"

	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

// A treemap draws a site's sections as tiles, each as large as its share, and split by what becomes of its pages.
// Positions are percentages, so that it fills any width and its text keeps its size.
type treemap struct {
	Measure string
	Tiles   []tile
	Legends [][]legendEntry // for each view
}

// A fill is one of the ways in which a tile is painted. Each has a pattern of its own, so none needs colour.
type fill struct {
	Class, Label string
	Filter       string // what picks its pages among All URLs
}

type legendEntry struct {
	fill
	Amount string
}

// An area is a section's pages: for each view, how many have each fill.
type area struct {
	Name  string
	Views [][]tally
}

// A tally is some pages, those of them that matter, and their clicks.
type tally struct{ pages, wanted, clicks int }

func (t *tally) add(other tally) {
	*t = tally{t.pages + other.pages, t.wanted + other.wanted, t.clicks + other.clicks}
}

// A measure is what tiles are sized by.
type measure struct {
	name, unit string
	size       func(tally) int
}

func byClicks() measure { return measure{"clicks", "click", func(t tally) int { return t.clicks }} }

func byWanted() measure {
	return measure{"pages that matter", "page", func(t tally) int { return t.wanted }}
}

func byNumber(name, unit string) measure {
	return measure{name, unit, func(t tally) int { return t.pages }}
}

type box struct{ X, Y, Width, Height float64 }

type tile struct {
	box
	Area  int // its index among those given
	Name  string
	Views []tileView
}

type tileView struct {
	Amount  string   // such as "120 clicks"
	Shares  []string // the largest that are not good, such as "20% blocked"
	Summary string   // all of it, in words
	Stripes []stripe
}

type stripe struct {
	fill
	X, Width float64
}

// newTreemap takes each view's fills, of which the first is the good one.
func newTreemap(areas []area, fills [][]fill, by measure) treemap {
	size := func(counts ...tally) int { return sum(lists.Map(counts, by.size)) }
	m := treemap{Measure: by.name}
	totals := lists.Map(fills, func(view []fill) []int { return make([]int, len(view)) })
	var sizes []int
	for at, a := range areas {
		if size(a.Views[0]...) == 0 {
			continue
		}
		t := tile{Area: at, Name: a.Name}
		for v, counts := range a.Views {
			amounts := lists.Map(counts, by.size)
			t.Views = append(t.Views, newTileView(a.Name, amounts, fills[v], by.unit))
			for f, amount := range amounts {
				totals[v][f] += amount
			}
		}
		m.Tiles, sizes = append(m.Tiles, t), append(sizes, size(a.Views[0]...))
	}
	for v, view := range fills {
		m.Legends = append(m.Legends, legendOf(view, totals[v]))
	}
	m.place(sizes)
	return m
}

func sum[N int | float64](numbers []N) (total N) {
	for _, n := range numbers {
		total += n
	}
	return total
}

func legendOf(fills []fill, amounts []int) (entries []legendEntry) {
	for f, amount := range amounts {
		if amount > 0 {
			entries = append(entries, legendEntry{fills[f], words.Number(amount)})
		}
	}
	return entries
}

func newTileView(name string, amounts []int, fills []fill, unit string) tileView {
	const thinnest = 0.02 // so that one bad page in a thousand still shows
	total := sum(amounts)
	view := tileView{Amount: words.Count(total, unit)}
	for _, f := range lists.First(largestFirst(amounts[1:]), 2) {
		if amounts[1+f] > 0 {
			view.Shares = append(view.Shares, words.Percent(amounts[1+f], total)+" "+fills[1+f].Label)
		}
	}
	parts := lists.Map(legendOf(fills, amounts), func(entry legendEntry) string { return entry.Amount + " " + entry.Label })
	view.Summary = name + ", " + view.Amount + ": " + strings.Join(parts, ", ")
	x := 0.0
	for f, share := range shares(amounts, thinnest) {
		if share > 0 {
			view.Stripes, x = append(view.Stripes, stripe{fills[f], x, 100 * share}), x+100*share
		}
	}
	return view
}

// shares returns each amount's part of the whole, and gives any that is not 0 at least about some.
func shares(amounts []int, least float64) []float64 {
	total := float64(sum(amounts))
	parts := lists.Map(amounts, func(amount int) float64 { return max(float64(amount)/total, least*float64(min(amount, 1))) })
	raised := sum(parts)
	return lists.Map(parts, func(part float64) float64 { return part / raised })
}

// largestFirst returns the indexes of some sizes.
func largestFirst(sizes []int) []int {
	order := make([]int, len(sizes))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return sizes[b] - sizes[a] })
	return order
}

// place puts the largest tile first, and gives each its box.
func (m *treemap) place(sizes []int) {
	const smallest = 0.035 // that can hold a name
	order := largestFirst(sizes)
	m.Tiles = lists.Map(order, func(i int) tile { return m.Tiles[i] })
	if len(order) > 0 {
		divide(m.Tiles, shares(lists.Map(order, func(i int) int { return sizes[i] }), smallest), box{Width: 100, Height: 100})
	}
}

// divide halves the tiles by weight, and the box across its longer side, until each tile has one.
func divide(tiles []tile, weights []float64, within box) {
	const wide = 1.25 // the picture is wider than it is tall, and so are names
	if len(tiles) == 1 {
		tiles[0].box = within
		return
	}
	total, half := sum(weights), 1
	for half < len(tiles)-1 && sum(weights[:half])+weights[half]/2 < total/2 {
		half++
	}
	first, second, share := within, within, sum(weights[:half])/total
	if wide*within.Width > within.Height {
		first.Width *= share
		second.X, second.Width = within.X+first.Width, within.Width-first.Width
	} else {
		first.Height *= share
		second.Y, second.Height = within.Y+first.Height, within.Height-first.Height
	}
	divide(tiles[:half], weights[:half], first)
	divide(tiles[half:], weights[half:], second)
}
