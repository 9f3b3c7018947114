package fetch

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
)

// Reasons why a request was not made, or not finished.
var (
	ErrOtherOrigin = errors.New("it is on another origin, which this audit does not contact")
	ErrPrivate     = errors.New("it leads to a private address, where a public site may not send the crawler")
	errProxied     = errors.New("the folder's _redirects file hands it to a proxy or a function")
	ErrTooLarge    = errors.New("the response is larger than the limit")
	ErrRateLimited = errors.New("the host kept asking for fewer requests (rate limited)")
	ErrHostDown    = errors.New("the host stopped answering")
)

// These mark the errors of other packages, whose own words are for programmers.
var (
	errExchange = errors.New("the connection failed, or what answered is not a web server")
	errDamaged  = errors.New("its answer is damaged")
)

func mark(kind, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", kind, err)
}

// Refused reports whether we chose not to make the request.
func Refused(err error) bool {
	return errors.Is(err, ErrOtherOrigin) || errors.Is(err, ErrPrivate) || errors.Is(err, errProxied)
}

// GivenUp reports whether the request's host is no longer being asked.
func GivenUp(err error) bool { return errors.Is(err, ErrRateLimited) || errors.Is(err, ErrHostDown) }

// Untrusted reports whether the server's certificate was refused.
func Untrusted(err error) bool {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return untrusted
}

// UnknownAuthority reports whether the certificate was refused for who signed it.
func UnknownAuthority(err error) bool {
	_, unknown := errors.AsType[x509.UnknownAuthorityError](err)
	return unknown
}

// NotConnected reports whether no connection could be made, whatever was to be asked.
func NotConnected(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op == "dial"
}

// AddressInUse reports whether another program listens at an address.
func AddressInUse(err error) bool { return errors.Is(err, errnoInUse) }

// isFinal reports whether asking again would give the same error.
func isFinal(err error) bool {
	return Refused(err) || GivenUp(err) || Untrusted(err) || isUnknownHost(err) || isNotTLS(err) ||
		errors.Is(err, ErrTooLarge) || errors.Is(err, errCoding) || errors.Is(err, context.Canceled)
}

func isUnknownHost(err error) bool {
	dns, ok := errors.AsType[*net.DNSError](err)
	return ok && dns.IsNotFound
}

func isTimeout(err error) bool {
	failure, ok := errors.AsType[net.Error](err)
	return ok && failure.Timeout()
}

func isNotTLS(err error) bool {
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	return notTLS || errors.Is(err, http.ErrSchemeMismatch)
}

// Describe puts a failed request's cause in words for a site's owner.
func Describe(err error) string {
	_, lookupFailed := errors.AsType[*net.DNSError](err)
	failure, isNetwork := errors.AsType[*net.OpError](err)
	_, otherName := errors.AsType[x509.HostnameError](err)
	invalid, isInvalid := errors.AsType[x509.CertificateInvalidError](err)
	switch {
	case errors.Is(err, ErrPrivate):
		return ErrPrivate.Error()
	case isUnknownHost(err):
		return "the host name does not exist"
	case lookupFailed:
		return "the host name could not be looked up"
	case UnknownAuthority(err):
		return "its certificate is not from a trusted authority"
	case otherName:
		return "its certificate is for another host name"
	case isInvalid && invalid.Reason == x509.Expired:
		return "its certificate has expired, or is not valid yet"
	case Untrusted(err):
		return "its certificate is not valid"
	case isNetwork && failure.Op == "remote error":
		return "it refused to set up a secure connection"
	case isNetwork && failure.Op == "proxyconnect":
		return "the proxy cannot be reached"
	case isNotTLS(err):
		return "it does not speak https"
	case errors.Is(err, errnoRefused):
		return "the connection was refused"
	case errors.Is(err, errnoNoNetwork), errors.Is(err, errnoNoHost):
		return "there is no network route to it"
	case errors.Is(err, context.DeadlineExceeded), isTimeout(err):
		return "it took too long to answer"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, errnoReset), errors.Is(err, errnoAborted):
		return "the server closed the connection early"
	case errors.Is(err, errExchange):
		return errExchange.Error()
	case errors.Is(err, errDamaged):
		return errDamaged.Error()
	}
	return err.Error()
}

// Describe says in words what was wrong with a response, or else its status.
func (r *Response) Describe() string {
	switch {
	case r.Challenge != "":
		return "a bot challenge (" + r.Challenge + ") answered instead"
	case r.Cut != nil:
		return Describe(r.Cut)
	}
	return "it answers " + StatusText(r.Status)
}

// StatusText returns an HTTP status with its name, such as "404 Not Found".
func StatusText(status int) string {
	return strings.TrimSpace(strconv.Itoa(status) + " " + http.StatusText(status))
}
