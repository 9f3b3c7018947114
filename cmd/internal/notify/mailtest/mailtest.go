// Package mailtest runs a real SMTP server on loopback, for tests.
package mailtest

import (
	"errors"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"net/url"
	"strings"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// The only login that the server takes.
const (
	User     = "monitor"
	Password = "s3cret"
)

// A Letter is a mail as its recipient reads it.
type Letter struct {
	To            []string
	Subject, Text string
}

// Serve returns a server's address, and the letters that it gets.
func Serve(t *testing.T) (*url.URL, <-chan Letter) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	inbox := make(chan Letter, 100)
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &session{inbox: inbox}, nil }))
	server.AllowInsecureAuth, server.MaxLineLength = true, 1000
	go server.Serve(listener) //nolint:errcheck // it ends when it is closed
	t.Cleanup(func() { server.Close() })
	return &url.URL{Scheme: "smtp", Host: listener.Addr().String()}, inbox
}

type session struct {
	inbox    chan<- Letter
	loggedIn bool
	to       []string
}

func (s *session) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		s.loggedIn = user == User && password == Password
		if !s.loggedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *session) Mail(string, *smtp.MailOptions) error {
	if !s.loggedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.to = append(s.to, to)
	return nil
}

func (s *session) Data(data io.Reader) error {
	message, err := mail.ReadMessage(data)
	if err != nil {
		return err
	}
	subject, subjectErr := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	text, err := io.ReadAll(quotedprintable.NewReader(message.Body))
	s.inbox <- Letter{s.to, subject, strings.ReplaceAll(string(text), "\r\n", "\n")}
	return errors.Join(subjectErr, err)
}

func (s *session) Reset() { s.to = nil }

func (s *session) Logout() error { return nil }
