package exposure

import (
	"cmp"
	"fmt"
	"slices"

	"robotaudit/audit/fetch"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

// probes reads the stored requests that were made under crawlers' names, refusals first.
func probes(files []store.File) []Probe {
	own := map[string]store.File{}
	var byAgent lists.Groups[string, []store.File]
	for _, file := range files {
		if file.Agent == "" {
			own[file.URL] = file
			continue
		}
		answers := byAgent.At(file.Agent, nil)
		*answers = append(*answers, file)
	}
	var all []Probe
	for _, answers := range byAgent.Values {
		all = append(all, probeOf(answers, own))
	}
	return slices.Concat(lists.Partition(all, func(probe Probe) bool { return probe.Refused }))
}

// probeOf compares one agent's answers with those that robotaudit got for the same pages.
func probeOf(answers []store.File, own map[string]store.File) Probe {
	probe := Probe{Agent: answers[0].Agent, Hint: "Not tried: " + answers[0].Detail + "."}
	var compared int
	var refusals []store.File
	for _, answer := range answers {
		switch ours := own[answer.URL]; {
		case answer.URL == "":
		case ours.Status == 0 || ours.Detail != "":
			probe.Hint = "Inconclusive: robotaudit could not get the pages under its own name either."
		case answer.Detail != "" || answer.Status/100 > ours.Status/100: // a redirect may lead to a paywall
			refusals = append(refusals, answer)
			fallthrough
		default:
			compared++
		}
	}
	probe.Refused = refusals != nil
	if probe.Refused {
		first := refusals[0]
		probe.Hint = fmt.Sprintf("This User-Agent was refused from this address on %s of %s that robots.txt allows it and robotaudit could get. "+
			"At %s, %s. The real crawler may be let in: check the CDN's bot settings.", words.Number(len(refusals)), words.Count(compared, "page"),
			first.URL, cmp.Or(first.Detail, "it answers "+fetch.StatusText(first.Status)))
	} else if compared > 0 {
		probe.Hint = "This User-Agent was served on " + words.Count(compared, "page") + ", as robotaudit was. The real crawler may be treated differently."
	}
	return probe
}
