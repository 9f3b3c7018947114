package report

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"robotaudit/audit"
	"robotaudit/audit/access"
	"robotaudit/audit/policy"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/lists"
)

const settingsFile = "report-settings.json"

// storedSettings are the brand and policy that a folder's reports were written with.
type storedSettings struct {
	Format     int                 `json:"format"`
	Brand      Brand               `json:"brand,omitzero"`
	Statements []storedStatement   `json:"policy,omitempty"`
	Accept     []policy.Acceptance `json:"accept,omitempty"`
}

type storedStatement struct {
	Agents  []string `json:"agents"`
	Paths   []string `json:"paths"`
	Allowed bool     `json:"allowed"`
}

// fileOfSettings is one to remove if there is nothing to keep.
func fileOfSettings(brand Brand, stated policy.Policy) file {
	if brand == (Brand{}) && len(stated.Statements)+len(stated.Accept) == 0 {
		return file{name: settingsFile}
	}
	statements := lists.Map(stated.Statements, func(s policy.Statement) storedStatement {
		return storedStatement{agents.Tokens(s.Agents), s.Paths, s.Expect == access.Allowed}
	})
	return file{settingsFile, JSON(storedSettings{Format: 1, Brand: brand, Statements: statements, Accept: stated.Accept})}
}

// LastSettings returns the brand and policy of the reports in a folder, so that they can be written again alike.
func LastSettings(dir string, known agents.Catalogue) (Brand, policy.Policy, error) {
	path := filepath.Join(dir, settingsFile)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Brand{}, policy.Policy{}, nil
	}
	if err != nil {
		return Brand{}, policy.Policy{}, err
	}
	var stored storedSettings
	if err := json.Unmarshal(content, &stored); err != nil {
		return Brand{}, policy.Policy{}, audit.BadInputf("%s is damaged: delete it, or write the reports again with their brand and policy", path)
	}
	statements := lists.Map(stored.Statements, func(s storedStatement) policy.Statement { return s.statement(known) })
	return stored.Brand, policy.Policy{Statements: statements, Accept: stored.Accept, Now: time.Now()}, nil
}

func (s storedStatement) statement(known agents.Catalogue) policy.Statement {
	statement := policy.Statement{Paths: s.Paths, Expect: access.Blocked}
	if s.Allowed {
		statement.Expect = access.Allowed
	}
	for _, token := range s.Agents {
		agent, _ := known.Lookup(token)
		statement.Agents = append(statement.Agents, agent)
	}
	return statement
}
