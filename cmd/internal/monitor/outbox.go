package monitor

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"robotaudit/cmd/internal/notify"
	"robotaudit/report"
)

// maxOutbox is how many of a site's messages wait for a channel that is down. The oldest go first.
const maxOutbox = 50

// A pendingMessage is a message that some channel has yet to get.
type pendingMessage struct {
	Message   notify.Message `json:"Message"`
	Delivered []string       `json:"Delivered"` // the channels' keys
	Tried     bool           `json:"Tried"`     // an earlier check has printed it, and tried to send it
}

// deliver sends each channel what it lacks, in order.
func (w *siteCheck) deliver(ctx context.Context) {
	for _, channel := range w.Channels {
		w.deliverTo(ctx, channel)
	}
	w.Outbox = slices.DeleteFunc(w.Outbox, func(l *pendingMessage) bool {
		l.Tried = true
		return !slices.ContainsFunc(w.Channels, func(c *notify.Channel) bool { return !slices.Contains(l.Delivered, c.Key()) })
	})
}

func (w *siteCheck) deliverTo(ctx context.Context, channel *notify.Channel) {
	for _, l := range w.Outbox {
		if slices.Contains(l.Delivered, channel.Key()) {
			continue
		}
		err := channel.Send(ctx, w.address(l.Message))
		if err == nil {
			l.Delivered = append(l.Delivered, channel.Key())
			continue
		}
		w.complain(err.Error()+"; the message is kept for the next run", w.Outbox[len(w.Outbox)-1].Tried)
		if !errors.Is(err, notify.ErrRejected) {
			return
		}
	}
}

// address adds what depends on the machine and the configuration, and so is not stored.
func (w *siteCheck) address(m notify.Message) notify.Message {
	path, err := filepath.Abs(filepath.Join(w.job.Dir, report.HTMLFile))
	if err == nil {
		_, err = os.Stat(path)
	}
	switch {
	case w.ReportURL != nil && w.Baseline.Run != 0:
		m.Report = w.ReportURL.JoinPath(w.site.Name, report.HTMLFile).String()
	case err == nil: // before the first crawl there is none
		m.Report = path
	}
	mayBeMeant := func(item notify.Item) bool { return item.Kind != notify.RobotsFailing }
	if m.Event != notify.Recovery && w.Config != "" && slices.ContainsFunc(m.Items, mayBeMeant) {
		m.Accept = "robotaudit monitor --config " + shellWord(w.Config) + " --site " + shellWord(w.site.Name) + " --accept"
	}
	return m
}

var plainWord = regexp.MustCompile(`^[\w./:-]+$`)

func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
