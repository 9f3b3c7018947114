package monitor

import (
	"encoding/json"
	"fmt"
	"time"

	"robotaudit/audit/exposure"
	"robotaudit/store"
)

// stateFormat numbers the shape of the stored JSON. The first was written with no number.
const stateFormat = 2

// State is what one check leaves for the next, as JSON. It holds no secret.
type State struct {
	Format int `json:"format"`

	Address string        `json:"Address"` // that of the configuration, for which all this holds
	Checks  int           `json:"Checks"`
	Checked time.Time     `json:"Checked"`
	Gap     time.Duration `json:"Gap"` // between the last two checks

	Files    []*file  `json:"Files"` // the home's first
	Schedule schedule `json:"Schedule"`
	Baseline baseline `json:"Baseline"`

	Catalogue    []string `json:"Catalogue"`    // the crawlers that were known when the site was last accepted
	Expectations string   `json:"Expectations"` // a digest of the policy and accepted findings that were last judged

	Incidents []*incident       `json:"Incidents"`
	Numbered  int               `json:"Numbered"` // how many incidents there have been
	Outbox    []*pendingMessage `json:"Outbox"`
}

// parseState reads the stored JSON of any format so far. It is nil before the first check.
func parseState(stored []byte) (state State, err error) {
	if stored == nil {
		return state, nil
	}
	if err := json.Unmarshal(stored, &state); err != nil {
		return state, fmt.Errorf("the monitor's state in %s is damaged: %w", store.FileName, err)
	}
	if state.Format > stateFormat {
		return state, fmt.Errorf("the monitor's state in %s %w", store.FileName, store.ErrNewer)
	}
	if state.Format < stateFormat {
		state.Format, state.Baseline.Preferences = stateFormat, keyedByID(state.Baseline.Preferences)
	}
	return state, nil
}

// keyedByID upgrades preferences from format 1, which keyed them by their wording.
func keyedByID(old map[string]*tracked[exposure.Answer]) map[string]*tracked[exposure.Answer] {
	ids := map[string]string{
		"__usage_ai-training (May be used for AI training)":                            "usage-token",
		"Content-Signal (May be used for AI training)":                                 "signal-training",
		"Content-Signal (May be used in AI answers)":                                   "signal-answers",
		"Content-Signal (May be listed in search)":                                     "signal-search",
		"Content-Usage (May be used for AI training)":                                  "usage-training",
		"Content-Usage (May be used in AI answers)":                                    "usage-answers",
		"Content-Usage (May be listed in search)":                                      "usage-search",
		"RSL licence (A licence sets terms for AI use)":                                "licence",
		"TDMRep (May be mined for text and data, as in AI training)":                   "tdmrep",
		"llms.txt (A reading guide for AI is published)":                               "llms-txt",
		"nosnippet (May be quoted in search snippets and AI Overviews)":                "nosnippet",
		"noarchive (May be used in Copilot, and to train Microsoft's and Amazon's AI)": "noarchive",
		"noai (May be used for AI training)":                                           "noai",
		"noimageai (Images may be used for AI training)":                               "noimageai",
		"Bing ai-training (May be used to train Microsoft's AI)":                       "bing-training",
		"Bing ai-grounding (May be used in Copilot's answers)":                         "bing-answers",
	}
	upgraded := map[string]*tracked[exposure.Answer]{}
	for wording, preference := range old {
		upgraded[ids[wording]] = preference
	}
	return upgraded
}
