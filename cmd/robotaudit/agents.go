package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"robotaudit/audit"
	"robotaudit/matcher/agents"
)

func agentsCommand(c *console) *cobra.Command {
	var flags siteFlags
	command := &cobra.Command{
		Use:   "agents [TOKEN|PURPOSE...]",
		Short: "List the known crawlers, and what blocking each does",
		Example: `  robotaudit agents
  robotaudit agents ai-training
  robotaudit agents Google-Extended`,
		RunE: func(_ *cobra.Command, arguments []string) error {
			chosen, err := chooseAgents(c.catalogue, strings.Join(append(flags.given["agents"], arguments...), ","))
			if err != nil {
				return audit.BadInput(err)
			}
			return c.screen().Agents(chosen, c.format)
		},
	}
	flags = siteFlagsOf(command)
	flags.addWithDefault("agents", "the whole catalogue")
	c.addFormatFlag(command.Flags())
	return command
}

// chooseAgents returns the entries that a list names, or all for an empty list.
func chooseAgents(known agents.Catalogue, list string) ([]agents.Agent, error) {
	if list == "" {
		return known, nil
	}
	if agent, found := known.Lookup(list); found {
		return []agents.Agent{agent}, nil
	}
	chosen, err := known.Choose(list)
	for _, agent := range chosen {
		if meant, near := known.Nearest(agent.Token); near {
			return nil, fmt.Errorf("%s is not in the catalogue: did you mean %s?", agent.Token, meant.Token)
		} else if agent.Purpose == "" {
			return nil, fmt.Errorf("%s is not in the catalogue, but other commands can still judge it with --agents", agent.Token)
		}
	}
	return chosen, err
}
