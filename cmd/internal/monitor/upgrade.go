package monitor

import (
	"context"

	"robotaudit/audit/exposure"
	"robotaudit/cmd/internal/notify"
)

// upgrade carries over the state of an earlier format, which kept no faults. They are worked
// out from what was last seen, and each incident is taken to have told of its own.
func (sc *siteCheck) upgrade(ctx context.Context) error {
	if sc.Format < 2 {
		sc.Baseline.Preferences = keyedByID(sc.Baseline.Preferences)
	}
	sc.Format = stateFormat
	for _, i := range sc.Incidents {
		if i.Origin == sc.Files[0].Origin {
			i.Origin = ""
		}
		if i.Kind == notify.CrawlFailing && i.Cleared.Time.IsZero() {
			sc.Schedule.Failure = i.Item.Details[0].Summary
		}
	}
	for _, pending := range sc.Outbox {
		if pending.Tried {
			pending.Delivered = append(pending.Delivered, printed)
		}
	}
	err := sc.evaluate(ctx, upgraded)
	sc.Adopt(sc.faults())
	return err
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
