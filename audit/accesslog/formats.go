package accesslog

import (
	"net/url"
	"strings"

	"github.com/tidwall/gjson"
)

// A format says where a kind of log keeps each field, and how it spells them.
type format struct {
	names      names
	decode     decoders
	advice     string                   // how to turn user agents on, if they can be off
	isInternal func(record string) bool // whether the CDN, and no client, made the request
}

type (
	names    [fieldCount][]string // JSON paths or W3C columns, best first
	decoders [fieldCount]func(string) string
)

// textFormats are those whose fields are known by their place.
type textFormats struct{ combined, common, traefik, alb format }

const traefikAdvice = "start Traefik with --accesslog.fields.headers.names.User-Agent=keep and --accesslog.fields.headers.names.Referer=keep"

func newTextFormats() textFormats {
	quoted := decoders{targetField: unescape, agentField: unescape, referrerField: unescape}
	return textFormats{
		combined: format{decode: quoted},
		alb:      format{decode: quoted},
		traefik:  format{advice: traefikAdvice},
		common:   format{decode: quoted, advice: `log in the combined format, with "CustomLog FILE combined" in Apache or "access_log FILE combined;" in nginx`},
	}
}

func iis() format {
	return format{
		names: names{
			dateField: {"date"}, timeField: {"time"}, clientField: {"c-ip"}, forwardedField: {"X-Forwarded-For", "cs(X-Forwarded-For)"},
			hostField: {"cs-host", "cs(Host)"}, methodField: {"cs-method"},
			targetField: {"cs-uri-stem", "cs-uri"}, queryField: {"cs-uri-query"}, statusField: {"sc-status"},
			agentField: {"cs(User-Agent)"}, referrerField: {"cs(Referer)", "cs(Referrer)"},
		},
		decode: decoders{agentField: func(agent string) string { return strings.ReplaceAll(agent, "+", " ") }},
		advice: "in IIS Manager, open Logging, then Select Fields, and tick User Agent and Referer",
	}
}

func cloudFront() format {
	return format{
		names: names{
			dateField: {"date"}, timeField: {"time", "timestamp(ms)", "timestamp"}, clientField: {"c-ip"}, forwardedField: {"x-forwarded-for"},
			hostField: {"x-host-header"}, methodField: {"cs-method"},
			targetField: {"cs-uri-stem"}, queryField: {"cs-uri-query"}, statusField: {"sc-status"},
			agentField: {"cs(User-Agent)"}, referrerField: {"cs(Referer)"}, idField: {"x-edge-request-id"},
		},
		decode: decoders{
			targetField: percentDecode, queryField: percentDecode, referrerField: percentDecode, forwardedField: percentDecode,
			// Older logs encode the agent's spaces twice.
			agentField: func(agent string) string { return strings.ReplaceAll(percentDecode(agent), "%20", " ") },
		},
		advice: "add cs(User-Agent) to the fields of the distribution's standard logging",
	}
}

// jsonFormats returns the formats that a JSON record is tried in.
func jsonFormats() []format {
	return []format{
		{ // nginx has no standard keys. These are its variables' names, and what people shorten them to.
			names: names{
				timeField:   {"time_iso8601", "time_local", "msec", "time", "timestamp", "@timestamp"},
				clientField: {"remote_addr", "remote_ip", "client_ip"}, forwardedField: {"http_x_forwarded_for", "x_forwarded_for", "xff"},
				hostField: {"host", "http_host", "server_name"}, methodField: {"request_method", "method"},
				targetField: {"request_uri", "request", "uri"}, queryField: {"args", "query_string"},
				statusField: {"status"},
				agentField:  {"http_user_agent", "user_agent"}, referrerField: {"http_referer", "http_referrer", "referer", "referrer"},
				idField: {"request_id"},
			},
			advice: `add "http_user_agent":"$http_user_agent" to nginx's log_format, or map the field that has them, as in agent=ua`,
		},
		{ // Caddy
			names: names{
				timeField: {"ts"}, clientField: {"request.client_ip", "request.remote_ip", "request.remote_addr"},
				forwardedField: {"request.headers.X-Forwarded-For"}, hostField: {"request.host"}, methodField: {"request.method"},
				targetField: {"request.uri"}, statusField: {"status"},
				agentField: {"request.headers.User-Agent"}, referrerField: {"request.headers.Referer"},
			},
			advice: "take out of Caddy's log directive any filter that deletes request>headers",
		},
		{ // Traefik
			names: names{
				timeField: {"StartUTC", "StartLocal", "time"}, clientField: {"ClientHost"}, forwardedField: {"request_X-Forwarded-For"},
				hostField: {"RequestHost"}, methodField: {"RequestMethod"},
				targetField: {"RequestPath"}, statusField: {"DownstreamStatus"},
				agentField: {"request_User-Agent"}, referrerField: {"request_Referer"},
			},
			advice: traefikAdvice,
		},
		{ // Cloudflare Logpush
			names: names{
				timeField: {"EdgeStartTimestamp", "EdgeEndTimestamp"}, clientField: {"ClientIP"},
				hostField: {"ClientRequestHost"}, methodField: {"ClientRequestMethod"},
				targetField: {"ClientRequestURI", "ClientRequestPath"}, statusField: {"EdgeResponseStatus"},
				agentField: {"ClientRequestUserAgent"}, referrerField: {"ClientRequestReferer"}, idField: {"RayID"},
			},
			advice:     "add ClientRequestUserAgent to the fields of the Logpush job",
			isInternal: func(record string) bool { return strings.Trim(gjson.Get(record, "ParentRayID").Str, "0") != "" }, // a Worker's
		},
		{ // Google Cloud
			names: names{
				timeField: {"timestamp"}, clientField: {"httpRequest.remoteIp"}, methodField: {"httpRequest.requestMethod"},
				targetField: {"httpRequest.requestUrl"}, statusField: {"httpRequest.status"},
				agentField: {"httpRequest.userAgent"}, referrerField: {"httpRequest.referer"}, idField: {"insertId"},
			},
		},
		{ // Vercel
			names: names{
				timeField: {"proxy.timestamp"}, clientField: {"proxy.clientIp"},
				hostField: {"proxy.host"}, methodField: {"proxy.method"},
				targetField: {"proxy.path"}, statusField: {"proxy.statusCode"},
				agentField: {"proxy.userAgent"}, referrerField: {"proxy.referer"}, idField: {"requestId"},
			},
			isInternal: func(record string) bool { return gjson.Get(record, "proxy.statusCode").Int() == -1 }, // a revalidation
		},
		{ // Netlify
			names: names{
				timeField: {"timestamp"}, clientField: {"client_ip"}, methodField: {"method"}, targetField: {"url"}, statusField: {"status_code"},
				agentField: {"user_agent"}, referrerField: {"referrer"}, idField: {"request_id"},
			},
			advice: "set Netlify's log drain not to leave out personal information",
			isInternal: func(record string) bool {
				kind := gjson.Get(record, "log_type").Str
				return kind != "" && kind != "traffic"
			},
		},
		{ // Fastly
			names: names{
				timeField: {"timestamp"}, clientField: {"client_ip"}, hostField: {"host"}, methodField: {"request_method"},
				targetField: {"url"}, statusField: {"response_status"},
				agentField: {"request_user_agent"}, referrerField: {"request_referer"},
			},
			advice:     "add request_user_agent to the format of Fastly's logging endpoint",
			isInternal: func(record string) bool { return gjson.Get(record, "fastly_is_edge").String() == "false" }, // at the shield
		},
		{ // Akamai DataStream 2
			names: names{
				timeField: {"reqTimeSec"}, clientField: {"cliIP"}, hostField: {"reqHost"}, methodField: {"reqMethod"},
				targetField: {"reqPath"}, queryField: {"queryStr"}, statusField: {"statusCode"},
				agentField: {"UA"}, referrerField: {"referer"}, idField: {"reqId"},
			},
			decode: decoders{
				targetField:   func(path string) string { return "/" + strings.TrimPrefix(path, "/") },
				agentField:    func(agent string) string { return percentDecode(strings.ReplaceAll(agent, "+", " ")) },
				referrerField: percentDecode,
			},
			advice: "add User-Agent to the data set of the stream",
		},
		cloudFront(),
	}
}

// percentDecode leaves as it is a value that was never encoded.
func percentDecode(value string) string {
	if decoded, err := url.PathUnescape(value); err == nil {
		return decoded
	}
	return value
}
