package fleet

import (
	"strings"

	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/settings"
)

// jobSpecFormat numbers the shape of a job spec's JSON. The first was written with no number.
const jobSpecFormat = 2

// A Task is what a job does with a site.
type Task string

// The tasks.
const (
	Audit   Task = "audit"
	Monitor Task = "monitor"
	Accept  Task = "accept" // make what the last check saw the new normal
)

// A jobSpec is all that a worker needs for one site, but for its own environment.
type jobSpec struct {
	Format int               `json:"format"`
	Name   string            `json:"Name"`
	Config config.Config     `json:"Config"`          // of this site alone, with each ${NAME} as written
	Files  map[string]string `json:"Files"`           // the digest of each file, by its path in Config
	Round  *roundSpec        `json:"round,omitempty"` // nil unless it is a check of a whole configuration
}

// address says where a site is, in a form that is fit only for comparing. It needs no environment.
func (spec *jobSpec) address() string {
	site := spec.Config.Sites[0]
	texts := []string{site.URL.Text, site.Values["base_url"].Text()}
	for i, text := range texts {
		if address, err := weburl.ParseTyped(text); err == nil && !config.Refers(text) {
			texts[i] = address.String()
		}
	}
	return strings.Join(texts, " ")
}

// paths returns the settings that name a file.
func (spec *jobSpec) paths() (paths []*config.Value) {
	paths = append(paths, &spec.Config.Catalog, &spec.Config.Brand.Logo)
	for i := range spec.Config.Notify {
		paths = append(paths, &spec.Config.Notify[i].CACert)
	}
	for _, setting := range new(settings.Site).Table() {
		for _, values := range []config.List{spec.Config.Defaults.Values[setting.Key], spec.Config.Sites[0].Values[setting.Key]} {
			if setting.IsFile && len(values) > 0 {
				paths = append(paths, &values[0])
			}
		}
	}
	return paths
}
