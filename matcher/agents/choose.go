package agents

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"robotaudit/matcher"
)

// Default is the list that commands judge unless told otherwise.
const Default = "core"

// Choose expands a comma-separated list of tokens (known or not), purposes,
// "ai", "core" and "all" into agents, in the order given and each once.
// Retired tokens come only by name, since nothing crawls under them.
func Choose(list string) ([]Agent, error) {
	var chosen []Agent
	for _, name := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == '\n' }) {
		expanded, err := expand(strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		for _, agent := range expanded {
			if !Has(chosen, agent.Token) {
				chosen = append(chosen, agent)
			}
		}
	}
	if len(chosen) == 0 {
		return nil, errors.New("no crawler named: give tokens such as Googlebot,GPTBot, or search, ai, core or all")
	}
	return chosen, nil
}

func expand(name string) ([]Agent, error) {
	if name == "" {
		return nil, nil
	}
	if members := family(strings.ToLower(name)); members != nil {
		return members, nil
	}
	agent, known := Lookup(name)
	if agent.Token == UsageToken {
		return nil, fmt.Errorf("%s is a stated preference, not a crawler: name ai-training for the training crawlers", UsageToken)
	}
	if !known {
		return []Agent{agent}, checkToken(name)
	}
	return []Agent{agent}, nil
}

func family(name string) []Agent {
	var members []Agent
	for _, agent := range catalogue() {
		belongs := name == "all" || name == string(agent.Purpose) ||
			name == "core" && agent.Core || name == "ai" && agent.Purpose.IsAI()
		if belongs && agent.Successor == "" && agent.Token != UsageToken {
			members = append(members, agent)
		}
	}
	return members
}

// checkToken refuses a name that would silently be judged as a crawler that
// no file names, when the user meant something else.
func checkToken(name string) error {
	unfit := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_. !", r)
	}
	if name != matcher.Star && strings.ContainsFunc(name, unfit) {
		return fmt.Errorf("%q is not a robots.txt token: give the crawler's name alone, such as Googlebot, with commas between names", name)
	}
	words := strings.Fields(name)
	if _, known := Lookup(words[0]); len(words) > 1 && (known || family(strings.ToLower(words[0])) != nil) {
		return fmt.Errorf("%q looks like several names: put commas between them", name)
	}
	for _, agent := range catalogue() {
		if isSlipFor(name, agent.Purpose) {
			return fmt.Errorf("%q names no crawler or purpose: did you mean %s?", name, agent.Purpose)
		}
	}
	return nil
}

// isSlipFor reports whether a name is a purpose mistyped, as "ai_training",
// "ai-traning", "training" and "serach" are.
func isSlipFor(name string, purpose Purpose) bool {
	typed, meant := lettersAndDigits(name), lettersAndDigits(string(purpose))
	if typed == meant || "ai"+typed == meant {
		return true
	}
	slips := levenshtein.ComputeDistance(typed, meant)
	swapped := slips == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(typed))), slices.Sorted(slices.Values([]byte(meant))))
	return len(meant) > len(Ads) && (slips == 1 || swapped)
}

// Nearest returns the known agent that a name outside the catalogue is most
// likely a slip for, such as GPTBot for "GPT-Bot".
func Nearest(name string) (Agent, bool) {
	if _, known := Lookup(name); known {
		return Agent{}, false
	}
	typed := lettersAndDigits(name)
	for slips := range 2 {
		for _, agent := range catalogue() {
			// Short names differ from each other by one letter on purpose.
			token := lettersAndDigits(agent.Token)
			if (slips == 0 || len(token) >= 9) && max(len(typed)-len(token), len(token)-len(typed)) <= slips &&
				levenshtein.ComputeDistance(typed, token) == slips {
				return agent, true
			}
		}
	}
	return Agent{}, false
}

func lettersAndDigits(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
