package notify

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"time"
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

// ErrRejected marks a refusal of one message, after which others may still pass.
var ErrRejected = errors.New("the message was refused")

// A Channel is somewhere to send messages. It is safe for concurrent use. Make
// one for each run: once it has failed it tries no more, so that a dead server
// costs one timeout and not one for each site.
type Channel struct {
	Name    string // for people, such as "slack (line 4)"
	Service Service
	URL     *url.URL

	From           string // this and the rest are for Email
	To             []string
	User, Password string

	mu      sync.Mutex
	failure error
}

// Key tells the channel from others, and gives away nothing of its address.
func (c *Channel) Key() string {
	return fmt.Sprintf("%s-%.4x", c.Service, sha256.Sum256(fmt.Append(nil, c.URL.Redacted(), c.To)))
}

// Send delivers a message.
func (c *Channel) Send(ctx context.Context, m Message) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.failure != nil {
		return c.failure
	}
	send := c.post
	if c.Service == Email {
		send = c.mail
	}
	err := send(ctx, m)
	if err == nil {
		return nil
	}
	err = fmt.Errorf("cannot send to %s: %w", c.Name, err)
	if !errors.Is(err, ErrRejected) {
		c.failure = err
	}
	return err
}
