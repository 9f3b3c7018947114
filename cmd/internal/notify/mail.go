package notify

import (
	"cmp"
	"context"
	"net/netip"
	"strconv"

	"github.com/wneessen/go-mail"
)

func (c *Channel) mail(ctx context.Context, m Message) error {
	letter := mail.NewMsg(mail.WithNoDefaultUserAgent())
	if err := cmp.Or(letter.From(c.From), letter.To(c.To...)); err != nil {
		return err
	}
	letter.Subject(m.Subject())
	letter.SetGenHeader("Auto-Submitted", "auto-generated") // so that nobody's out-of-office reply comes back
	letter.SetBodyString(mail.TypeTextPlain, m.Text())

	client, err := mail.NewClient(c.URL.Hostname(), c.mailOptions()...)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err = client.DialAndSendWithContext(ctx, letter)
	if letter.IsDelivered() {
		return nil // a failure to end the session is no reason to send it twice
	}
	return err
}

// mailOptions never let a password cross a network unencrypted.
func (c *Channel) mailOptions() []mail.Option {
	port, policy, auth := mail.DefaultPortTLS, mail.TLSOpportunistic, mail.SMTPAuthAutoDiscover
	options := []mail.Option{mail.WithTimeout(timeout)}
	switch {
	case c.URL.Scheme == "smtps":
		port, options = mail.DefaultPortSSL, append(options, mail.WithSSL())
	case isLoopback(c.URL.Hostname()): // where a server seldom has a valid certificate
		port, policy, auth = mail.DefaultPort, mail.NoTLS, mail.SMTPAuthPlain
	case c.User != "":
		policy = mail.TLSMandatory
	}
	if given, err := strconv.Atoi(c.URL.Port()); err == nil {
		port = given
	}
	if c.User != "" {
		options = append(options, mail.WithSMTPAuth(auth), mail.WithUsername(c.User), mail.WithPassword(c.Password))
	}
	return append(options, mail.WithTLSPolicy(policy), mail.WithPort(port))
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}
