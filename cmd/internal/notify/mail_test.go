package notify

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"robotaudit/cmd/internal/notify/mailtest"
)

func TestMail(t *testing.T) {
	server, inbox := mailtest.Serve(t)
	channel := &Channel{
		Service: Email, URL: server, From: "Monitor <monitor@example.com>", To: []string{"a@example.com", "b@example.com"},
		User: mailtest.User, Password: mailtest.Password,
	}
	m := alert(1, strings.Repeat(awkward, 100))
	m.Items[0].Title = "a title\r\n.\r\nof several lines"
	if err := channel.Send(t.Context(), m); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(mailtest.Letter{To: channel.To, Subject: m.Subject(), Text: m.Text()}, <-inbox); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}

	channel.Password = "wr0ng"
	if err := channel.Send(t.Context(), m); err == nil || strings.Contains(err.Error(), channel.Password) {
		t.Errorf("with a wrong password: %v", err)
	}
}
