package notify

import (
	"encoding/json"
	"slices"
	"strings"

	"robotaudit/audit/weburl"
)

// The most that each service takes in one message. Counting bytes errs on the safe side.
const (
	slackBytes   = 4000
	discordBytes = 2000
	teamsBytes   = 24_000
)

// payload returns the body of a request to a service.
func payload(service Service, m Message) ([]byte, error) {
	switch service {
	case Slack:
		return slackPayload(m)
	case Discord:
		return discordPayload(m)
	case Teams:
		return teamsPayload(m)
	}
	return json.Marshal(struct {
		Format int `json:"format"`
		Message
		Subject string `json:"subject"`
		Text    string `json:"text"`
	}{1, m, m.Subject(), m.Text()})
}

// chat formats a message as Markdown. A site's text is all in code, where the stars
// of a rule stay stars. Only the report's address is left out, to be a link.
func chat(m Message, size int, escape func(string) string) string {
	inert := strings.NewReplacer("`", "ˋ").Replace
	link := ""
	if weburl.HasScheme(m.Report) {
		link, m.Report = "\nReport: "+m.Report, ""
	}
	return fit(m.body(), size, func(lines []string) string {
		block := strings.Join(slices.Concat(lines, m.footer()), "\n")
		return escape("`" + inert(m.Subject()) + "`\n```\n" + inert(block) + "\n```" + link)
	})
}

func slackPayload(m Message) ([]byte, error) {
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
	return json.Marshal(struct {
		Text   string `json:"text"`
		Unfurl bool   `json:"unfurl_links"`
	}{Text: chat(m, slackBytes, escape)})
}

func discordPayload(m Message) ([]byte, error) {
	const noPreviews = 4
	type mentions struct {
		Parse []string `json:"parse"`
	}
	return json.Marshal(struct {
		Content  string   `json:"content"`
		Mentions mentions `json:"allowed_mentions"`
		Flags    int      `json:"flags"`
	}{chat(m, discordBytes, func(text string) string { return text }), mentions{[]string{}}, noPreviews})
}

// An element is any part of a Teams message, which is an Adaptive Card.
type element struct {
	Type        string    `json:"type,omitempty"`
	Attachments []element `json:"attachments,omitempty"`
	ContentType string    `json:"contentType,omitempty"`
	Content     *element  `json:"content,omitempty"`
	Version     string    `json:"version,omitempty"`
	Body        []element `json:"body,omitempty"`
	Actions     []element `json:"actions,omitempty"`
	Inlines     []element `json:"inlines,omitempty"`
	Spacing     string    `json:"spacing,omitempty"`
	Text        string    `json:"text,omitempty"`
	Weight      string    `json:"weight,omitempty"`
	Title       string    `json:"title,omitempty"`
	URL         string    `json:"url,omitempty"`
}

func teamsPayload(m Message) ([]byte, error) {
	var err error
	text := fit(m.body(), teamsBytes, func(lines []string) string {
		card := element{Type: "AdaptiveCard", Version: "1.2", Body: paragraphs(slices.Concat([]string{m.Subject()}, lines, m.footer()))}
		if weburl.HasScheme(m.Report) {
			card.Actions = []element{{Type: "Action.OpenUrl", Title: "Open the report", URL: m.Report}}
		}
		var encoded []byte
		encoded, err = json.Marshal(element{
			Type: "message", Attachments: []element{{ContentType: "application/vnd.microsoft.card.adaptive", Content: &card}},
		})
		return string(encoded)
	})
	return []byte(text), err
}

// paragraphs makes each line a TextRun, which unlike a TextBlock is not read as Markdown.
func paragraphs(lines []string) (body []element) {
	for i, line := range lines {
		if line == "" {
			continue
		}
		run, spacing := element{Type: "TextRun", Text: line}, "none"
		if i == 0 {
			run.Weight = "bolder"
		} else if lines[i-1] == "" {
			spacing = "medium"
		}
		body = append(body, element{Type: "RichTextBlock", Spacing: spacing, Inlines: []element{run}})
	}
	return body
}
