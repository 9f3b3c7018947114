package render

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	intercept "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"robotaudit/audit/fetch"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/lists"
)

// answer replies to a request of the browser's. The reply fails only if the page no longer wants one.
func (t *tab) answer(v *visit, event *intercept.EventRequestPaused) {
	var response *fetch.Response
	if v != nil {
		defer v.opened(-1)
		if address, err := weburl.Parse(event.Request.URL); err == nil {
			response = v.answer(v.requesting, browserRequest{
				Sent: sentBy(event.Request), address: v.client.Live(address), wantedAs: event.ResourceType,
				isPage: event.ResourceType == network.ResourceTypeDocument && event.FrameID == t.mainFrame,
			})
		}
	}
	if response == nil {
		// Any other reason would replace a page that tries to leave with an error page.
		_ = call(t, intercept.FailRequest, intercept.FailRequestParams{RequestID: event.RequestID, ErrorReason: network.ErrorReasonAborted})
		return
	}
	_ = call(t, intercept.FulfillRequest, intercept.FulfillRequestParams{
		RequestID: event.RequestID, ResponseCode: int64(response.Status), ResponsePhrase: "-",
		BinaryResponseHeaders: v.client.AsLive(headerFor(response)), Body: v.client.AsLive(response.Body),
	})
}

func sentBy(request *network.Request) fetch.Sent {
	sent := fetch.Sent{Method: request.Method, Header: http.Header{}}
	for name, value := range request.Headers {
		sent.Header.Set(name, fmt.Sprint(value))
	}
	for _, part := range request.PostDataEntries {
		sent.Body = append(sent.Body, part.Bytes...)
	}
	return sent
}

// headerFor describes a body that is decoded already. The browser may not keep it, or a later page's request would go unjudged.
func headerFor(response *fetch.Response) []byte {
	lines := []string{"Cache-Control: no-store"}
	for name, values := range response.Header {
		if !slices.Contains([]string{"Cache-Control", "Content-Encoding", "Content-Length", "Strict-Transport-Security"}, name) {
			lines = append(lines, lists.Map(values, func(value string) string { return name + ": " + value })...)
		}
	}
	return []byte(strings.Join(lines, "\x00"))
}
