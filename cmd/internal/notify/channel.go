package notify

import (
	"context"
	"crypto/sha256"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"sync"
	"time"

	"robotaudit/audit/fetch"
)

// A Service is a way to send a message.
type Service string

// The services.
const (
	Webhook Service = "webhook"
	Slack   Service = "slack"
	Discord Service = "discord"
	Teams   Service = "teams"
	Email   Service = "email"
)

// timeout is the longest that one request or one mail may take.
const timeout = 15 * time.Second

// ErrRejected marks a refusal of one message or recipient, after which others may still pass.
var ErrRejected = errors.New("the message was refused")

// A Channel is somewhere to send messages. It is safe for concurrent use. Make
// one for each run: once it has failed it tries no more, so that a dead server
// costs one timeout and not one for each site.
type Channel struct {
	Name    string // for people, such as "slack (line 4)"
	Service Service
	URL     *url.URL
	RootCAs *x509.CertPool // nil for the system's

	From           string // this and the rest are for Email
	To             []string
	User, Password string

	mu      sync.Mutex
	failure error
}

// A Receipt holds the keys of the channels and mail recipients that are done with a message.
type Receipt []string

// key tells a channel's recipients from others, and gives away nothing of their addresses.
func (c *Channel) key(to ...string) string {
	return fmt.Sprintf("%s-%.4x", c.Service, sha256.Sum256(fmt.Append(nil, c.URL.Redacted(), to)))
}

// Lacks reports whether the channel has yet to get the message that a receipt is for.
func (c *Channel) Lacks(receipt Receipt) bool { return !slices.Contains(receipt, c.key(c.To...)) }

// Send delivers a message to whoever lacks it, and adds them to its receipt. An error
// does not mean that nobody got it: [Channel.Lacks] says whether to try again.
func (c *Channel) Send(ctx context.Context, m Message, receipt *Receipt) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.Lacks(*receipt) {
		return nil
	}
	if c.failure != nil {
		return c.failure
	}
	send := c.post
	if c.Service == Email {
		send = c.mail
	}
	err := send(ctx, m, receipt)
	if err == nil {
		return nil
	}
	err = fmt.Errorf("cannot send to %s: %w", c.Name, err)
	if !errors.Is(err, ErrRejected) {
		c.failure = err
	}
	return err
}

// describe words a failure to reach a service.
func describe(err error) error {
	if fetch.UnknownAuthority(err) {
		return errors.New(`its certificate is not from a trusted authority: add a private one to this machine's, or give it as a channel's "ca_cert"`)
	}
	return errors.New(fetch.Describe(err))
}
