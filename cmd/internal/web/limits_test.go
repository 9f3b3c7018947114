package web

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"testing"
	"time"
)

func TestLargeFormsWaitUnreadUntilOthersAreAbandoned(t *testing.T) {
	t.Parallel()
	s := start(t, Access{})
	// The server answers "Expect" only once it begins to read the form.
	offer := func() net.Conn {
		host := strings.TrimPrefix(s.url, "http://")
		client, err := net.Dial("tcp", host)
		must(t, err)
		t.Cleanup(func() { client.Close() })
		_, err = fmt.Fprintf(client, "POST /test HTTP/1.1\r\nHost: %s\r\nContent-Type: multipart/form-data; boundary=x\r\n"+
			"Content-Length: %d\r\nExpect: 100-continue\r\n\r\n", host, maxFormBytes)
		must(t, err)
		return client
	}
	isReadWithin := func(client net.Conn, wait time.Duration) bool {
		must(t, client.SetReadDeadline(time.Now().Add(wait)))
		status, err := bufio.NewReader(client).ReadString('\n')
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			must(t, err)
		}
		return strings.Contains(status, "100 Continue")
	}

	var last net.Conn
	for range maxLargeForms {
		if last = offer(); !isReadWithin(last, time.Minute) {
			t.Fatal("a form within the limit was not read")
		}
	}
	waiting := offer()
	s.get("/").says("main", "robots.txt")
	if isReadWithin(waiting, 100*time.Millisecond) {
		t.Fatal("a form past the limit was read")
	}
	must(t, last.Close())
	if !isReadWithin(waiting, time.Minute) {
		t.Error("an abandoned form kept its turn")
	}
}
