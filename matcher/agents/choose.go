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

// Default is the list that commands judge by default.
const Default = "core"

// Choose expands a comma-separated list of tokens (known or not), purposes,
// "ai", "core" and "all" into agents, in the order given and each once.
// Retired tokens come only by name, since nothing crawls under them.
func (c Catalogue) Choose(list string) ([]Agent, error) {
	var chosen []Agent
	for _, name := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == '\n' }) {
		expanded, err := c.expand(strings.TrimSpace(name))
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

func (c Catalogue) expand(name string) ([]Agent, error) {
	if name == "" {
		return nil, nil
	}
	if family := c.family(strings.ToLower(name)); len(family) > 0 || strings.EqualFold(name, string(Other)) {
		return family, nil
	}
	agent, known := c.Lookup(name)
	if agent.Token == UsageToken {
		return nil, fmt.Errorf("%s is a stated preference, not a crawler: name ai-training for the training crawlers", UsageToken)
	}
	if !known {
		return []Agent{agent}, c.checkToken(name)
	}
	return []Agent{agent}, nil
}

// Current returns the agents that crawl today, as "all" names them.
func (c Catalogue) Current() []Agent { return c.family("all") }

// IgnoringStar returns the current agents that obey only a group that names them.
func (c Catalogue) IgnoringStar() []Agent {
	return slices.DeleteFunc(c.Current(), func(agent Agent) bool { return !agent.IgnoresStar })
}

func (c Catalogue) family(name string) []Agent {
	return c.Where(func(agent Agent) bool {
		belongs := name == "all" || name == string(agent.Purpose) ||
			name == "core" && agent.Core || name == "ai" && agent.Purpose.IsAI()
		return belongs && agent.Successor == "" && agent.Token != UsageToken
	})
}

// checkToken refuses a name that would silently be judged as a crawler that
// no file names, when the user meant something else.
func (c Catalogue) checkToken(name string) error {
	unfit := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_. !", r)
	}
	if name != matcher.Star && strings.ContainsFunc(name, unfit) {
		return fmt.Errorf("%q is not a robots.txt token: give the crawler's name alone, such as Googlebot, with commas between names", name)
	}
	words := strings.Fields(name)
	if _, known := c.Lookup(words[0]); len(words) > 1 && (known || len(c.family(strings.ToLower(words[0]))) > 0) {
		return fmt.Errorf("%q looks like several names: put commas between them", name)
	}
	for _, agent := range c {
		if isTypoFor(name, agent.Purpose) {
			return fmt.Errorf("%q names no crawler or purpose: did you mean %s?", name, agent.Purpose)
		}
	}
	return nil
}

// isTypoFor reports whether a name is a purpose mistyped, as "ai_training",
// "ai-traning", "training" and "serach" are.
func isTypoFor(name string, purpose Purpose) bool {
	typed, meant := lettersAndDigits(name), lettersAndDigits(string(purpose))
	if typed == meant || "ai"+typed == meant {
		return true
	}
	typos := levenshtein.ComputeDistance(typed, meant)
	swapped := typos == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(typed))), slices.Sorted(slices.Values([]byte(meant))))
	return len(meant) > len(Ads) && (typos == 1 || swapped)
}

// Nearest returns the known agent that a name outside the catalogue is most
// likely a typo for, such as GPTBot for "GPT-Bot".
func (c Catalogue) Nearest(name string) (Agent, bool) {
	if _, known := c.Lookup(name); known {
		return Agent{}, false
	}
	typed := lettersAndDigits(name)
	for typos := range 2 {
		for _, agent := range c {
			// Short names differ from each other by one letter on purpose.
			token := lettersAndDigits(agent.Token)
			if (typos == 0 || len(token) >= 9) && max(len(typed)-len(token), len(token)-len(typed)) <= typos &&
				levenshtein.ComputeDistance(typed, token) == typos {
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
