package logcount

import (
	"strings"
)

// An Assistant is an AI product that sends visitors.
type Assistant struct {
	Name     string
	Operator string // as the catalogue names it
	hosts    []string
}

// Assistants returns those whose visitors are counted.
func Assistants() []Assistant {
	return []Assistant{
		{"ChatGPT", "OpenAI", []string{"chatgpt.com", "chat.openai.com"}},
		{"Claude", "Anthropic", []string{"claude.ai"}},
		{"Perplexity", "Perplexity", []string{"perplexity.ai"}},
		{"Gemini", "Google", []string{"gemini.google.com"}},
		{"NotebookLM", "Google", []string{"notebooklm.google.com"}},
		{"Copilot", "Microsoft", []string{"copilot.microsoft.com"}},
		{"Le Chat", "Mistral AI", []string{"chat.mistral.ai"}},
		{"Meta AI", "Meta", []string{"meta.ai"}},
		{"Grok", "xAI", []string{"grok.com"}},
		{"DeepSeek", "DeepSeek", []string{"chat.deepseek.com"}},
		{"Qwen", "Alibaba", []string{"chat.qwen.ai"}},
		{"Duck.ai", "DuckDuckGo", []string{"duck.ai"}},
		{"You.com", "You.com", []string{"you.com"}},
	}
}

// referrers are assistants' names by their hosts.
type referrers map[string]string

func newReferrers() referrers {
	names := referrers{}
	for _, assistant := range Assistants() {
		for _, host := range assistant.hosts {
			names[host], names["www."+host] = assistant.Name, assistant.Name
		}
	}
	return names
}

// senderOf returns the assistant that sent a visitor, or "". Apps send no referrer, and then a link's tag may tell.
func (r referrers) senderOf(referrer string, query func() string) string {
	if _, address, found := strings.Cut(referrer, "://"); found {
		host, _, _ := strings.Cut(address, "/")
		return r[host]
	}
	_, tag, _ := strings.Cut(query(), "utm_source=")
	host, _, _ := strings.Cut(tag, "&")
	return r[host]
}
