package web

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"robotaudit/matcher/agents"
	"robotaudit/matcher/lists"
)

// A family is the crawlers that have one purpose.
type family struct {
	Purpose agents.Purpose
	Agents  []agents.Agent
}

// families returns the crawlers that are in use, with search first.
func families(known agents.Catalogue) []family {
	var all lists.Groups[agents.Purpose, family]
	current := known.Current()
	slices.SortStableFunc(current, func(a, b agents.Agent) int { return a.Purpose.Compare(b.Purpose) })
	for _, agent := range current {
		group := all.At(agent.Purpose, family{Purpose: agent.Purpose})
		group.Agents = append(group.Agents, agent)
	}
	return all.Values
}

// A choice is the crawlers to judge: picked from a list, unless some are typed.
type choice struct{ Picked, Typed string }

func choiceIn(form url.Values) choice {
	return choice{cmp.Or(form.Get("agents"), agents.Default), form.Get("tokens")}
}

// list returns the choice as --agents takes it.
func (c choice) list() string { return cmp.Or(strings.TrimSpace(c.Typed), c.Picked) }
