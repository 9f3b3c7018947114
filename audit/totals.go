package audit

import (
	"cmp"
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/site"
	"robotaudit/matcher"
	"robotaudit/matcher/lists"
)

// A Block is one rule and the URLs that it blocks for any chosen crawler.
type Block struct {
	Origin        *access.Origin
	Rule          *matcher.Rule
	Agents        []string
	Pages, Assets int
	Clicks        int64
	Sections      []SectionCount // largest first
	Examples      []*site.URL
}

// A SectionCount is some of a section's pages.
type SectionCount struct {
	Name  string
	Pages int
}

const maxBlockExamples = 20

// countRules totals what each rule decides, from the rulings alone.
func (r *Result) countRules(sections []site.Section) {
	r.Decided = map[*matcher.Rule]int{}
	var blocks lists.Groups[*matcher.Rule, Block]
	for _, origin := range r.Site.Origins {
		for _, ruling := range origin.Rulings {
			r.Counts.Pages += ruling.Pages
			r.Counts.Assets += ruling.Assets
			for _, decision := range ruling.Decisions(r.Site.Agents) {
				r.Decided[decision.Rule] += ruling.Pages + ruling.Assets
				if !decision.Rule.Blocks() || ruling.Pages+ruling.Assets == 0 {
					continue
				}
				blocks.At(decision.Rule, Block{Origin: origin, Rule: decision.Rule}).add(ruling, decision.Agents, sections)
			}
		}
	}
	r.Blocks = blocks.Values
	slices.SortStableFunc(r.Blocks, func(a, b Block) int { return cmp.Or(b.Pages-a.Pages, b.Assets-a.Assets) })
}

func (b *Block) add(ruling *access.Ruling, tokens []string, sections []site.Section) {
	b.Pages, b.Assets = b.Pages+ruling.Pages, b.Assets+ruling.Assets
	b.Agents = lists.AppendNew(b.Agents, tokens...)
	for _, section := range sections {
		if section.Rulings[ruling] == 0 {
			continue
		}
		i := slices.IndexFunc(b.Sections, func(c SectionCount) bool { return c.Name == section.Name })
		if i < 0 {
			i, b.Sections = len(b.Sections), append(b.Sections, SectionCount{Name: section.Name})
		}
		b.Sections[i].Pages += section.Rulings[ruling]
	}
	slices.SortStableFunc(b.Sections, func(a, b SectionCount) int { return b.Pages - a.Pages })
}

// countURLs adds what the rulings alone do not hold: fetches, indexability, clicks and examples.
func (r *Result) countURLs() {
	blockOf := map[*matcher.Rule]*Block{}
	for i, block := range r.Blocks {
		blockOf[block.Rule] = &r.Blocks[i]
	}
	blocksOn := access.PerRuling(func(ruling *access.Ruling) []access.Decision { return ruling.Blocks(r.Site.Agents) })
	for u := range r.Site.URLs() {
		if u.Answer != nil && u.Answer.Status != 0 {
			r.Counts.Fetched++
		}
		if u.Type == site.Page {
			r.Indexability[r.Site.Indexability(u)].Add(u)
		}
		for _, decision := range blocksOn(u.Ruling) {
			block := blockOf[decision.Rule]
			block.Clicks += u.Clicks
			if len(block.Examples) < maxBlockExamples {
				block.Examples = append(block.Examples, u)
			}
		}
	}
}
