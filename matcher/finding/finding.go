// Package finding is what every kind of finding has in common, whether it is
// about a file, a site or a migration.
package finding

// Info describes one kind of finding.
type Info struct {
	ID          string   // users write it into scripts and configurations, so it never changes
	Severity    Severity // the usual one; a case may be more or less severe, by its harm
	Title       string
	Explanation string // what it costs
	Fix         string
}
