package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func (b *bench) logs() {
	const lines = 2_000_000
	goaccess, err := exec.LookPath("goaccess")
	if err != nil {
		log.Println("skipped: it needs goaccess")
		return
	}
	const ranges = `{"creationTime": "2026-11-01", "prefixes": [{"ipv4Prefix": "192.0.2.0/24"}]}`
	check(os.WriteFile(filepath.Join(b.emptyFolder("ranges"), "Googlebot.json"), []byte(ranges), 0o666))
	write := exec.Command("sh", "-c", fmt.Sprintf("./benchlog -lines %d >text && gzip -k text && ./benchlog -lines %[1]d -json >json", lines))
	write.Dir = b.dir
	check(write.Run())

	theirs := b.measure(0, exec.Command(goaccess, b.path("text"), "--log-format=COMBINED", "--no-progress", "-o", b.path("goaccess.json")))
	for _, job := range []struct {
		name, file  string
		stores      bool
		floor, goal float64
	}{
		{"Log of 2,000,000 lines, against goaccess", "text", false, 15, 40}, {"  stored, with reports", "text", true, 8, 15},
		{"  gzip", "text.gz", false, 10, 20}, {"  JSON", "json", false, 5, 15},
	} {
		ours := median(func() cost { return b.readLog(b.logsCommand(b.path(job.file), job.stores), lines) })
		b.atLeast(job.name, theirs.seconds/ours.seconds, "x", job.floor, job.goal, against(ours, theirs))
	}

	const many = 50_000_000
	generator := exec.Command(b.path("benchlog"), "-lines", fmt.Sprint(many), "-urls", "1000000")
	command := b.logsCommand("-", true)
	command.Stdin = must(generator.StdoutPipe())
	check(generator.Start())
	took := b.readLog(command, many)
	check(generator.Wait())
	b.atMost("50,000,000 lines with 1,000,000 crawled URLs, stored: memory", took.megabytes, " MB", 500, 500, took.String())
}

// logsCommand readies a command. If it is to store the log, that is beside a fresh audit of the demo.
func (b *bench) logsCommand(file string, stores bool) *exec.Cmd {
	demo := filepath.Join(b.repo, "testdata", "demo", "site")
	by := []string{"--robots", filepath.Join(demo, "robots.txt")}
	if stores {
		b.time(0, "robotaudit", "audit", demo, "--base-url", "https://bench.example", "--out", b.emptyFolder("ours"), "--render", "off", "--quiet")
		by = []string{"--site", b.path("ours"), "--robots-since", "2026-09-01"}
	}
	return exec.Command(b.path("robotaudit"), append([]string{"logs", file, "--ranges", b.path("ranges"), "--format", "json"}, by...)...)
}

// readLog times a command, and holds its counts to the log's truth.
func (b *bench) readLog(command *exec.Cmd, lines int) cost {
	var output strings.Builder
	command.Stdout = &output
	took := b.measure(0, command)
	var result struct {
		Lines    int
		Crawlers []struct{ Verified int }
	}
	check(json.Unmarshal([]byte(output.String()), &result))
	if googlebot := lines / 5 * 3 / 8; result.Lines != lines || result.Crawlers[0].Verified != googlebot {
		b.fail("the truth is %d lines and %d hits by Googlebot, and not %.300s", lines, googlebot, &output)
	}
	return took
}
