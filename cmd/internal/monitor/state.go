package monitor

import (
	"encoding/json"
	"fmt"
	"time"

	"robotaudit/audit/exposure"
	"robotaudit/audit/visits"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/monitor/incident"
	"robotaudit/store"
)

// stateFormat numbers the shape of the stored JSON. The first was written with no number.
const stateFormat = 3

// State is what one check leaves for the next, as JSON: the site's normal, the latest
// sight of it, and what the user has been told. It holds no secret.
type State struct {
	Format   int    `json:"format"`
	Revision int    `json:"revision"` // counts the changes to the rest of the folder
	Address  string `json:"Address"`  // that of the configuration

	Files    []*file  `json:"Files"` // the home's first
	Schedule schedule `json:"Schedule"`
	Baseline baseline `json:"Baseline"`
	Watch    watch    `json:"watch"`

	Catalogue    []string `json:"Catalogue"`    // the crawlers that were known when the site was last accepted
	Expectations string   `json:"Expectations"` // a digest of the settings that the site was last judged by

	// What was wrong then. It follows from the rest, and is kept to spare a check that sees nothing new the work.
	EditFaults []incident.Fault `json:"edit_faults"`
	SiteFaults []incident.Fault `json:"site_faults"`
	LogFaults  []incident.Fault `json:"log_faults,omitempty"`

	Engines map[string]visits.Watch `json:"engines,omitempty"` // in the access logs, by token

	incident.Ledger
}

// A baseline is the last crawl, which each check brings up to date, and what crawls have shown to be normal.
type baseline struct {
	Run     store.RunID `json:"Run"`
	Valid   bool        `json:"Sound"` // it saw the site; if not, it is used only until one does
	Crawled time.Time   `json:"Crawled"`
	Counts  store.Day   `json:"Counts"`

	Settings    store.Settings                       `json:"Settings"`
	Listed      tracked[int]                         `json:"Listed"` // pages in sitemaps
	Preferences map[string]*tracked[exposure.Answer] `json:"Wishes"` // by id

	NeedsScripts bool `json:"needs_scripts,omitzero"` // they change what its pages show
}

// A tracked is what a value should be, and what it last was.
type tracked[T any] struct {
	Normal T `json:"Normal"`
	Last   T `json:"Last"`
}

// parseState reads the stored JSON of any format so far. It is nil before the first check.
func parseState(stored []byte) (state State, err error) {
	if stored == nil {
		return State{Format: stateFormat}, nil
	}
	if err := json.Unmarshal(stored, &state); err != nil {
		return state, fmt.Errorf("the monitor's state in %s is damaged: %w", store.FileName, err)
	}
	if state.Format > stateFormat {
		return state, fmt.Errorf("the monitor's state in %s %w", store.FileName, store.ErrNewer)
	}
	return state, nil
}

func originOf(address string) weburl.Origin { return weburl.Restore(address).Origin() }
