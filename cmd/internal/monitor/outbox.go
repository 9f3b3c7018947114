package monitor

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/monitor/incident"
	"robotaudit/cmd/internal/notify"
	"robotaudit/matcher/finding"
	"robotaudit/report"
)

func reviewOptions(site config.Entry, home string) incident.Options {
	return incident.Options{Name: site.Name, Site: home, RemindEvery: site.Settings.Monitor.RemindEvery, Mute: site.Settings.Monitor.Mute}
}

// deliver prints a ledger's new messages, and sends each channel those that it lacks.
func (m Monitor) deliver(ctx context.Context, site config.Entry, ledger *incident.Ledger, hasReport bool, outcome *Outcome) {
	address := func(message notify.Message) notify.Message { return m.address(message, site, hasReport) }
	for _, pending := range ledger.Outbox {
		if !pending.Tried {
			outcome.Messages = append(outcome.Messages, address(pending.Message))
		}
	}
	var recipients []incident.Recipient
	if m.Print != nil {
		recipients = append(recipients, m.printer(address))
	}
	for _, channel := range m.Channels {
		recipients = append(recipients, incident.Recipient{Lacks: channel.Lacks, Send: func(message notify.Message, receipt *notify.Receipt) error {
			return channel.Send(ctx, address(message), receipt)
		}})
	}
	for _, failure := range ledger.Deliver(recipients) {
		problem := Problem{Text: site.Conceal(failure.Err.Error()), Unsent: true, Old: failure.IsRepeated && m.Channels != nil}
		if failure.IsKept {
			problem.Text += "; the message is kept for the next run"
		}
		outcome.note(problem)
	}
}

// printed is the receipt for standard output.
const printed = "printed"

// printer keeps a message that could not be printed only if no channel will have it.
func (m Monitor) printer(address func(notify.Message) notify.Message) incident.Recipient {
	lacks := func(receipt notify.Receipt) bool { return !slices.Contains(receipt, printed) }
	return incident.Recipient{Lacks: lacks, Send: func(message notify.Message, receipt *notify.Receipt) error {
		if !lacks(*receipt) {
			return nil
		}
		err := m.Print(address(message))
		if err == nil || m.Channels != nil {
			*receipt = append(*receipt, printed)
		}
		return err
	}}
}

// address adds what depends on the machine and the configuration, and so is not stored.
func (m Monitor) address(message notify.Message, site config.Entry, hasReport bool) notify.Message {
	path, err := filepath.Abs(filepath.Join(site.Settings.Out, report.HTMLFile))
	switch {
	case !hasReport:
	case m.ReportURL != nil:
		message.Report = m.ReportURL.JoinPath(site.Name, report.HTMLFile).String()
	case err == nil:
		message.Report = path
	}
	mayBeMeant := func(item notify.Item) bool {
		return item.Kind != notify.NotChecked && item.Kind != notify.PagesFailing && (item.Kind != notify.RobotsFailing || item.Severity < finding.Critical)
	}
	if message.Event != notify.Recovery && m.Config != "" && slices.ContainsFunc(message.Items, mayBeMeant) {
		message.Accept = "robotaudit monitor --config " + shellWord(m.Config) + " --site " + shellWord(site.Name) + " --accept"
	}
	return message
}

var plainWord = regexp.MustCompile(`^[\w./:-]+$`)

func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
