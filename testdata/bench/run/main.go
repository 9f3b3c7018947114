// Command run times robotaudit against the baseline, side by side, and prints
// the ratios. It fails if a count differs from the site's truth or a floor is missed.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
)

type job struct {
	name string
	run  func(*bench)
}

func jobs() []job {
	return []job{
		{"audit", (*bench).audit}, {"sitemaps", (*bench).sitemaps}, {"latency", (*bench).latency},
		{"matcher", (*bench).matcher}, {"wildcards", (*bench).wildcards}, {"million", (*bench).million},
		{"growth", (*bench).growth}, {"render", (*bench).render}, {"logs", (*bench).logs}, {"migrate", (*bench).migrate},
	}
}

func main() {
	log.SetFlags(0)
	only := flag.String("only", "", "jobs to run, with commas between (default all)")
	repo := flag.String("repo", "../..", "robotaudit's checkout")
	flag.Parse()

	b := &bench{repo: must(filepath.Abs(*repo)), dir: must(os.MkdirTemp("", "robotaudit-bench"))}
	b.build()
	for _, job := range jobs() {
		if *only == "" || slices.Contains(strings.Split(*only, ","), job.name) {
			log.Println("running", job.name)
			job.run(b)
			b.stopServers()
		}
	}
	check(os.RemoveAll(b.dir))

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "Measure\tResult\tMust reach\tGoal\t\tFrom")
	missed := false
	for _, f := range b.figures {
		fmt.Fprintf(table, "%s\t%.4g%s\t%g%[3]s\t%[5]g%[3]s\t%[6]s\t%s\n", f.name, f.value, f.unit, f.floor, f.goal, f.standing(), f.from)
		missed = missed || f.standing() == "MISSED"
	}
	check(table.Flush())
	if missed {
		os.Exit(1)
	}
}

// A figure is one measure, and what is asked of it.
type figure struct {
	name        string
	value       float64
	unit        string
	floor, goal float64
	lower       bool // is better
	from        string
}

func (f figure) standing() string {
	meets := func(target float64) bool { return f.lower && f.value <= target || !f.lower && f.value >= target }
	switch {
	case meets(f.goal):
		return "goal met"
	case meets(f.floor):
		return "ok"
	}
	return "MISSED"
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
