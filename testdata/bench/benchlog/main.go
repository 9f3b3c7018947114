// Command benchlog writes a made-up access log of 30 days to standard output. One line in five is a
// crawler's, and 5,000 browsers make the rest. Each crawler's addresses are in 192.0.2.0/24.
package main

import (
	"bufio"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"time"
)

const (
	combined = `%s - - [%s] "GET %s HTTP/1.1" %d %d "%s" "%s"` + "\n"
	nginx    = `{"remote_addr":"%s","time_local":"%s","host":"bench.example","request_method":"GET","request_uri":"%s","status":%d,"body_bytes_sent":%d,` +
		`"request_time":0.012,"http_referer":"%s","http_user_agent":"%s"}` + "\n"
)

func main() {
	lines := flag.Int("lines", 2_000_000, "how many lines to write")
	urls := flag.Int("urls", 20_000, "how many URLs the crawlers ask for, each at least once")
	asJSON := flag.Bool("json", false, "write nginx's JSON in place of the combined format")
	flag.Parse()

	format := combined
	if *asJSON {
		format = nginx
	}
	crawlers := []string{"Googlebot", "Googlebot", "Googlebot", "bingbot", "bingbot", "GPTBot", "ClaudeBot", "AhrefsBot"}
	random, start := rand.New(rand.NewPCG(1, 2)), time.Date(2026, time.October, 1, 0, 0, 0, 0, time.UTC)
	popular := rand.NewZipf(random, 1.1, 10, uint64(*urls-1))
	out := bufio.NewWriterSize(os.Stdout, 1<<20)
	for i := range *lines {
		page, status, referrer := int(popular.Uint64()), 200, "https://bench.example/"
		var client, agent string
		if hit := i / 5; i%5 == 0 {
			if hit < *urls {
				page = hit
			}
			client, referrer = fmt.Sprint("192.0.2.", 1+random.IntN(50)), "-"
			agent = "Mozilla/5.0 (compatible; " + crawlers[hit%len(crawlers)] + "/2.1; +https://crawler.example/about)"
		} else {
			client = fmt.Sprintf("198.18.%d.%d", random.IntN(256), random.IntN(256))
			agent = fmt.Sprintf("Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.%d.0 Safari/537.36", random.IntN(5000))
		}
		if page%50 == 7 {
			status = 404
		}
		when := start.Add(time.Duration(float64(i) / float64(*lines) * float64(30*24*time.Hour)))
		target := fmt.Sprintf("/%s/oak-and-linen-item-%d", []string{"products", "blog", "help", "cart"}[page%4], page)
		fmt.Fprintf(out, format, client, when.Format("02/Jan/2006:15:04:05 -0700"), target, status, 2000+page%9000, referrer, agent)
	}
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
}
