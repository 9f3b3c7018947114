package web

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"hash/maphash"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	guessInterval = time.Second
	loginCookie   = "robotaudit"
)

// logins checks passwords. Requests from one address queue to be checked, and a wrong password
// holds up its queue. A right one must queue too, or its speed would give it away; so a browser
// that has logged in gets a cookie with which to go first. The cookie admits nobody by itself.
type logins struct {
	password, cookie string

	seed   maphash.Seed
	queues [16]*semaphore.Weighted // addresses share them, so that having many is of little use
}

func newLogins(password string) *logins {
	l := &logins{password: password, cookie: rand.Text(), seed: maphash.MakeSeed()}
	for i := range l.queues {
		l.queues[i] = semaphore.NewWeighted(1)
	}
	return l
}

func (l *logins) admit(w http.ResponseWriter, r *http.Request) bool {
	_, given, hasLogin := r.BasicAuth()
	if l.password == "" || !hasLogin {
		return l.password == ""
	}
	isRight := sameSecret(given, l.password)
	if cookie, err := r.Cookie(loginCookie); err == nil && sameSecret(cookie.Value, l.cookie) && isRight {
		return true
	}
	address := (&url.URL{Host: r.RemoteAddr}).Hostname()
	queue := l.queues[maphash.String(l.seed, address)%uint64(len(l.queues))]
	if queue.Acquire(r.Context(), 1) != nil {
		return false // the client has gone
	}
	if !isRight {
		time.AfterFunc(guessInterval, func() { queue.Release(1) })
		return false
	}
	queue.Release(1)
	http.SetCookie(w, &http.Cookie{Name: loginCookie, Value: l.cookie, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
	return true
}

func sameSecret(a, b string) bool {
	hashA, hashB := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(hashA[:], hashB[:]) == 1
}
