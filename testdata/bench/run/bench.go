package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// A bench builds, starts and times programs in a scratch folder.
type bench struct {
	repo, dir string
	servers   []*exec.Cmd
	figures   []figure
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bench) build() {
	b.goCommand(b.repo, "build", "-o", b.dir, "./cmd/robotaudit")
	b.goCommand(".", "build", "-o", b.dir, "./benchsite", "./baseline", "./benchlog")
}

func (b *bench) goCommand(dir string, arguments ...string) string {
	command := exec.Command("go", arguments...)
	command.Dir, command.Stderr = dir, os.Stderr
	return string(must(command.Output()))
}

// serve starts a benchsite on loopback and returns its address.
func (b *bench) serve(pages int, arguments ...string) string {
	server := exec.Command(b.path("benchsite"), append(arguments, "-addr", "127.0.0.1:0", "-pages", fmt.Sprint(pages))...)
	out := must(server.StdoutPipe())
	check(server.Start())
	b.servers = append(b.servers, server)
	return strings.TrimSpace(must(bufio.NewReader(out).ReadString('\n')))
}

func (b *bench) stopServers() {
	for _, server := range b.servers {
		stop(server)
	}
	b.servers = nil
}

func stop(command *exec.Cmd) {
	check(command.Process.Kill())
	must(command.Process.Wait())
}

// A cost is what one command took.
type cost struct{ seconds, cpu, megabytes float64 }

func (c cost) String() string { return fmt.Sprintf("%.2f s, %.0f MB", c.seconds, c.megabytes) }

func (b *bench) time(wantExit int, program string, arguments ...string) cost {
	return b.measure(wantExit, exec.Command(b.path(program), arguments...))
}

func (b *bench) measure(wantExit int, command *exec.Cmd) cost {
	command.Stderr = os.Stderr
	start := time.Now()
	err := command.Run()
	took := time.Since(start)
	if command.ProcessState.ExitCode() != wantExit {
		b.fail("%s: %v", command, err)
	}
	peak := float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // which counts bytes
		peak /= 1024
	}
	return cost{took.Seconds(), (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds(), peak}
}

func (b *bench) fail(format string, values ...any) {
	b.stopServers()
	log.Fatalf(format, values...)
}

func (b *bench) emptyFolder(name string) string {
	check(os.RemoveAll(b.path(name)))
	check(os.Mkdir(b.path(name), 0o777))
	return b.path(name)
}

func (b *bench) baseline(site string, arguments ...string) cost {
	return b.time(0, "baseline", append(arguments, "-out", b.emptyFolder("theirs"), site)...)
}

// auditInto times an audit, and holds its counts to the site's truth.
func (b *bench) auditInto(out, site string, arguments ...string) cost {
	took := b.time(0, "robotaudit", append([]string{"audit", site, "--out", out, "--rate", "0", "--render", "off", "--quiet"}, arguments...)...)
	var summary struct {
		Complete bool
		URLs     struct{ Pages int }
		Agents   []struct {
			Token   string
			Blocked int
		}
	}
	check(json.Unmarshal(must(os.ReadFile(filepath.Join(out, "summary.json"))), &summary))
	counts := map[string]int{"pages": summary.URLs.Pages}
	for _, agent := range summary.Agents {
		counts[agent.Token] = agent.Blocked
	}
	truth := getCounts(site + "__truth")
	for ours, theirs := range map[string]string{"pages": "pages", "Googlebot": "blocked_googlebot", "GPTBot": "blocked_gptbot", "bingbot": "blocked_unnamed"} {
		if counts[ours] != truth[theirs] || !summary.Complete {
			b.fail("%s is %d, and the truth is %d (complete: %v)", theirs, counts[ours], truth[theirs], summary.Complete)
		}
	}
	return took
}

func getCounts(address string) (counts map[string]int) {
	response := must(http.Get(address))
	defer response.Body.Close()
	check(json.NewDecoder(response.Body).Decode(&counts))
	return counts
}

func (b *bench) atLeast(name string, value float64, unit string, floor, goal float64, from string) {
	b.figures = append(b.figures, figure{name, value, unit, floor, goal, false, from})
}

func (b *bench) atMost(name string, value float64, unit string, ceiling, goal float64, from string) {
	b.figures = append(b.figures, figure{name, value, unit, ceiling, goal, true, from})
}
