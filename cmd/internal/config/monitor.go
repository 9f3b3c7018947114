package config

import (
	"cmp"
	"fmt"
	"net/mail"
	"net/url"
	"slices"
	"strings"
	"time"

	"robotaudit/audit/check"
	"robotaudit/cmd/internal/notify"
)

// Monitor holds the monitor's settings that are about no one site.
type Monitor struct {
	Channels    []*notify.Channel
	ReportURL   *url.URL      // where the folder "out" is published; may be nil
	Deadline    time.Duration // of one run
	Heartbeat   *url.URL      // may be nil
	MetricsFile string
	DigestEvery time.Duration // 0 for never
}

// Watch holds the monitor's settings for one site.
type Watch struct {
	CrawlEvery  time.Duration // 0 for every check
	RemindEvery time.Duration // 0 for never
	KeepCrawls  int
	Mute        []notify.Kind
}

func defaultWatch() Watch {
	return Watch{CrawlEvery: 24 * time.Hour, RemindEvery: 7 * 24 * time.Hour, KeepCrawls: 7}
}

// ExpandMonitor reads the environment for the monitor's settings. Its channels are for one run.
func (c *Config) ExpandMonitor(env Env) (Monitor, error) {
	r := c.reader(env)
	monitor := r.monitor()
	return monitor, r.err
}

func (r *reader) monitor() Monitor {
	m := Monitor{
		Deadline: 15 * time.Minute, MetricsFile: r.path(r.MetricsFile),
		ReportURL: r.address(r.ReportURL, "https", "http"), Heartbeat: r.address(r.Heartbeat, "https", "http"),
	}
	set(&m.Deadline, parse(r, r.Deadline, "a length of time with its unit, such as 15m or 2h", func(text string) (time.Duration, bool) {
		deadline, ok := parseDuration(text)
		return deadline, ok && deadline > 0
	}))
	set(&m.DigestEvery, r.periodOrNever(r.DigestEvery))
	for _, channel := range r.Notify {
		m.Channels = append(m.Channels, r.channel(channel))
	}
	isMail := func(c *notify.Channel) bool { return c.Service == notify.Email }
	if m.DigestEvery > 0 && !slices.ContainsFunc(m.Channels, isMail) {
		r.fail(r.DigestEvery.Line, `the digest goes by mail: add an entry of type email under "notify"`)
	}
	return m
}

func (r *reader) watch(to *Watch, from Settings) {
	set(&to.CrawlEvery, r.duration(from.CrawlEvery))
	set(&to.RemindEvery, r.periodOrNever(from.RemindEvery))
	set(&to.KeepCrawls, r.count(from.KeepCrawls, 2, 10_000))
	if from.Mute != nil {
		to.Mute = nil
	}
	for _, v := range from.Mute {
		kind := parse(r, v, "a kind of alert from docs/monitoring.md, such as newly-noindex", func(text string) (notify.Kind, bool) {
			isFinding := check.Exists(text)
			return notify.Kind(text), isFinding || slices.Contains(notify.Kinds(), notify.Kind(text))
		})
		if kind != nil {
			to.Mute = append(to.Mute, *kind)
		}
	}
}

func (r *reader) periodOrNever(v Value) *time.Duration {
	return parse(r, v, "a length of time with its unit, such as 12h or 7d, or never", func(text string) (time.Duration, bool) {
		period, ok := parseDuration(text)
		return period, ok && period > 0 || strings.EqualFold(text, "never")
	})
}

// address reads a URL that may be a secret, so its error does not quote it.
func (r *reader) address(v Value, schemes ...string) *url.URL {
	text := r.text(v)
	if text == "" {
		return nil
	}
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" || !slices.Contains(schemes, address.Scheme) {
		r.fail(v.Line, "this is not a usable address: it must start with %s:// and a host name", strings.Join(schemes, ":// or "))
		return nil
	}
	return address
}

func (r *reader) channel(c Channel) *notify.Channel {
	if strings.TrimSpace(c.Type.Text) == "" || strings.TrimSpace(c.URL.Text) == "" {
		r.fail(max(c.Type.Line, c.URL.Line), `each entry under "notify" needs a type and a url`)
	}
	channel := &notify.Channel{}
	set(&channel.Service, parse(r, c.Type, "webhook, slack, discord, teams or email", func(text string) (notify.Service, bool) {
		service := notify.Service(strings.ToLower(text))
		return service, slices.Contains([]notify.Service{notify.Webhook, notify.Slack, notify.Discord, notify.Teams, notify.Email}, service)
	}))
	channel.Name = fmt.Sprintf("%s (line %d)", channel.Service, c.URL.Line)
	switch channel.Service {
	case "": // the environment will say
	case notify.Email:
		r.mailSettings(channel, c)
	default:
		channel.URL = r.address(c.URL, "https", "http")
		if cmp.Or(c.From, c.User, c.Password) != (Value{}) || c.To != nil {
			r.fail(c.Type.Line, `"from", "to", "user" and "password" are only for the type email`)
		}
	}
	return channel
}

func (r *reader) mailSettings(to *notify.Channel, c Channel) {
	to.URL, to.User, to.Password = r.address(c.URL, "smtp", "smtps"), r.text(c.User), r.text(c.Password)
	switch {
	case strings.TrimSpace(c.From.Text) == "" || c.To.hasBlank():
		r.fail(c.Type.Line, `an entry of type email needs "from" and "to"`)
	case to.URL != nil && to.URL.User != nil:
		r.fail(c.URL.Line, `take the login out of the address, and give it as "user" and "password"`)
	case (c.User.Text == "") != (c.Password.Text == ""):
		r.fail(c.Type.Line, `give both "user" and "password", or neither`)
	}
	if senders := r.mailboxes(c.From); len(senders) > 0 {
		to.From = senders[0]
	}
	to.To = r.mailboxes(c.To...)
}

func (r *reader) mailboxes(values ...Value) (mailboxes []string) {
	for _, v := range values {
		parse(r, v, "a mail address, such as seo@example.com", func(text string) (string, bool) {
			addresses, err := mail.ParseAddressList(text)
			for _, address := range addresses {
				mailboxes = append(mailboxes, address.String())
			}
			return text, err == nil && len(addresses) > 0
		})
	}
	return mailboxes
}
