package fleet

import (
	"regexp"
	"slices"
	"strings"

	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/notify"
)

var (
	privateKey     = regexp.MustCompile(`(?m)^-----BEGIN [A-Z ]*PRIVATE KEY-----`)
	loginInAddress = regexp.MustCompile(`^(?:\w+://)?([^/]*)@`)
	publicHeader   = regexp.MustCompile(`(?i)^\s*(accept|accept-language|user-agent|cache-control)\s*:`)
)

// A secret is the part of a value that must come from the environment.
type secret struct {
	config.Value
	what, part string
}

// refuseSecrets keeps what was typed into a configuration out of the queue.
func refuseSecrets(spec *jobSpec) error {
	one := &spec.Config
	for _, s := range slices.Concat(credentials(one.Sites[0]), logins(spec), channelSecrets(one.Notify)) {
		if strings.TrimSpace(s.part) != "" && !config.Refers(s.part) {
			return one.ErrorAt(s.Line, s.what+" would be stored in the queue: write ${NAME} in its place, and set NAME on the workers")
		}
	}
	return nil
}

func credentials(site config.Site) []secret {
	var secrets []secret
	for _, auth := range site.Values["auth"] {
		secrets = append(secrets, secret{auth, "this password", password(auth.Text)})
	}
	for _, header := range site.Values["headers"] {
		if name, value, _ := strings.Cut(header.Text, ":"); strings.EqualFold(strings.TrimSpace(name), "cookie") {
			secrets = append(secrets, cookies(header, value)...)
		} else if !publicHeader.MatchString(header.Text) {
			secrets = append(secrets, secret{header, "this header's value", password(header.Text)})
		}
	}
	for _, cookie := range site.Values["cookies"] {
		secrets = append(secrets, cookies(cookie, cookie.Text)...)
	}
	return secrets
}

func cookies(value config.Value, text string) (secrets []secret) {
	for cookie := range strings.SplitSeq(text, ";") {
		secrets = append(secrets, secret{value, "this cookie's value", cookie})
	}
	return secrets
}

// logins returns the passwords that are written into addresses.
func logins(spec *jobSpec) (secrets []secret) {
	one := &spec.Config
	site, defaults := one.Sites[0], one.Defaults
	addresses := slices.Concat(config.List{site.URL, one.ReportURL}, site.Values["base_url"], site.Values["sitemaps"], defaults.Values["sitemaps"])
	for _, robots := range slices.Concat(site.Values["robots"], defaults.Values["robots"]) {
		if strings.Contains(robots.Text, "://") {
			addresses = append(addresses, robots)
		}
	}
	for _, channel := range one.Notify {
		addresses = append(addresses, channel.URL)
	}
	if spec.Round != nil {
		addresses = append(addresses, spec.Round.Heartbeat)
	}
	for _, address := range addresses {
		if login := loginInAddress.FindStringSubmatch(strings.TrimSpace(address.Text)); login != nil {
			secrets = append(secrets, secret{address, "the login in this address", password(login[1])})
		}
	}
	return secrets
}

func channelSecrets(channels []config.Channel) (secrets []secret) {
	for _, channel := range channels {
		secrets = append(secrets, secret{channel.Password, "this password", channel.Password.Text})
		if !strings.EqualFold(strings.TrimSpace(channel.Type.Text), string(notify.Email)) {
			secrets = append(secrets, secret{channel.URL, "this webhook's address", channel.URL.Text})
		}
	}
	return secrets
}

// password returns what follows the first colon, or all of a text that has none.
func password(login string) string { return login[strings.IndexByte(login, ':')+1:] }
