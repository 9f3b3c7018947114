package agents

import "testing"

func TestRecognize(t *testing.T) {
	recognizer := Builtin().Recognizer()
	want := map[string]string{
		"googlebot": "Googlebot",
		"DoCoMo/2.0 (compatible; Googlebot-Mobile/2.1; +http://www.google.com/bot.html)":           "Googlebot",
		"Baiduspider-image+(+http://www.baidu.com/search/spider.htm)":                              "Baiduspider-image",
		"Mozilla/5.0+(compatible;+bingbot/2.0;++http://www.bing.com/bingbot.htm)":                  "bingbot",
		"Mozilla/5.0 (compatible; Yahoo! Slurp; http://help.yahoo.com/help/us/ysearch/slurp)":      "Slurp",
		"Mozilla/5.0 (special_archiver/3.1.1 +http://www.archive.org/details/archive.org_bot)":     "archive.org_bot",
		"Mozilla/5.0 (compatible; Google-Extended/1.0)":                                            "Google-Extended",
		"Mozilla/5.0 (compatible; Other/1.0; +http://www.bing.com/bingbot.htm)":                    "",
		"Mozilla/5.0 (compatible; Other/1.0; +https://example.com/googlebot/about)":                "",
		"Mozilla/5.0 (compatible; YandexMetrika/2.0; +http://yandex.com/bots yabs01)":              "",
		"Other/1.0 (yeti@example.com; me@yandex.ru; yandex.ru)":                                    "",
		"TelegramBot (like TwitterBot)":                                                            "",
		"Feedly/1.0 (+http://www.feedly.com/fetcher.html; like FeedFetcher-Google)":                "",
		"NotGooglebot/1.0 Fake-Googlebot Googlebots":                                               "",
		"Mozilla/5.0 (Windows NT 10.0) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0 Safari": "",
		"": "",
	}
	for _, agent := range Builtin() {
		if agent.UserAgent != "" {
			want[agent.UserAgent] = agent.Token
		}
	}
	for header, token := range want {
		if agent, known := recognizer.Recognize(header); agent.Token != token || known != (token != "") {
			t.Errorf("%q is %q, want %q", header, agent.Token, token)
		}
	}
}

func TestGraceDays(t *testing.T) {
	for token, want := range map[string]int{"Googlebot": 1, "DuckAssistBot": 3, "Amazonbot": 30, "examplebot": 1} {
		if agent, _ := Builtin().Lookup(token); agent.GraceDays() != want {
			t.Errorf("%s has %d days, want %d", token, agent.GraceDays(), want)
		}
	}
}
