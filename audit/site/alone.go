package site

import (
	"robotaudit/matcher/agents"
	"robotaudit/store"
)

// Seat readies crawlers for [Alone].
func Seat(list []agents.Agent) []Agent {
	seated := make([]Agent, len(list))
	for i, agent := range list {
		seated[i] = Agent{agent, i}
	}
	return seated
}

// Alone returns an origin that is part of no run, to judge URLs for the crawlers that [Seat] gave.
func Alone(robots store.Robots, seated []Agent) *Origin {
	return newOrigin(robots, true, Crawlers(seated))
}
