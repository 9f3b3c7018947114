package agents

import "slices"

// A Purpose is what an operator does with the pages that an agent reads.
type Purpose string

// The purposes in the catalogue.
const (
	Search     Purpose = "search"
	AITraining Purpose = "ai-training"
	AISearch   Purpose = "ai-search"
	AIUser     Purpose = "ai-user"
	Ads        Purpose = "ads"
	SEOTool    Purpose = "seo-tool"
	Social     Purpose = "social"
	Archive    Purpose = "archive"
	Other      Purpose = "other" // of an agent that a user added with none
)

// purposes returns them all, in the order that reports list them.
func purposes() []Purpose {
	return []Purpose{Search, AITraining, AISearch, AIUser, Ads, SEOTool, Social, Archive, Other}
}

// AIPurposes returns the three AI uses, in the order that reports list them.
func AIPurposes() []Purpose { return []Purpose{AITraining, AISearch, AIUser} }

// IsAI reports whether the purpose is one of the [AIPurposes].
func (p Purpose) IsAI() bool { return slices.Contains(AIPurposes(), p) }

// Compare orders purposes as reports list them, with search first.
func (p Purpose) Compare(other Purpose) int {
	order := append(purposes(), "")
	return slices.Index(order, p) - slices.Index(order, other)
}

// Label returns the purpose in words, for a heading or a table cell.
func (p Purpose) Label() string {
	switch p {
	case Search:
		return "Search"
	case AITraining:
		return "AI training"
	case AISearch:
		return "AI search"
	case AIUser:
		return "AI on request"
	case Ads:
		return "Ads"
	case SEOTool:
		return "SEO tool"
	case Social:
		return "Link previews"
	case Archive:
		return "Archive"
	}
	return "Other"
}
