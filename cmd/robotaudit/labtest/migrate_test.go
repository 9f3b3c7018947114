//go:build lab

package labtest

import (
	"path/filepath"
	"strings"
	"testing"
)

const (
	oldPosts = `rewrite "^/\d{4}/\d{2}/([^/]+)/$"`
	newPost  = "/blog/how-to-brew-sencha/"
)

func postsSentTo(target, shown string) change {
	return change{nginx: oldPosts + " " + target + " permanent;", sign: sign{post, "Location: " + shown + "\r"}}
}

// onNewPosts moves a change of the live site's posts to those of staging.
func onNewPosts(c change) change {
	c.sign.path = newPost
	return c
}

func filesAnswer(folder, answer string, shown sign) change {
	return change{nginx: "location ^~ " + folder + " { return " + answer + "; }", sign: shown}
}

var stagingChanges = table{
	site: staging,
	accidents: map[string]change{
		"no-redirects":             {nginx: `if ($uri ~ "^/20\d\d/\d\d/.") { return 404; }`, sign: sign{post, "404 Not Found"}},
		"posts-to-shop":            postsSentTo("/shop/", staging.url("/shop/")),
		"posts-to-home-with-query": postsSentTo("/?from=$1", staging.url("/?from=how-to-brew-sencha")),
		"posts-to-another-site":    postsSentTo("https://medium.example/$1", "https://medium.example/how-to-brew-sencha"),
		"posts-to-their-tags": {
			nginx: `rewrite "^/\d{4}/\d{2}/.*(sencha|matcha|assam|oolong|chai|puerh)" /blog/tag/$1/ permanent;`, sign: sign{post, "/blog/tag/sencha/"},
		},
		"one-post-to-its-neighbour": {nginx: "rewrite ^" + post + " /blog/how-to-brew-matcha/ permanent;", sign: sign{post, "how-to-brew-matcha"}},
		"one-post-not-imported": {
			edit: staging.wp(`wp_delete_post(get_page_by_path("how-to-brew-sencha", OBJECT, "post")->ID, true);`), sign: sign{newPost, "404 Not Found"},
		},
		"canonical-to-category": onNewPosts(postCanonicals(`home_url("/blog/category/brewing/")`, staging.url("/blog/category/brewing/"))),
		"canonical-to-the-host": onNewPosts(postCanonicals(`"https://kettle.wpengine.example/"`, "https://kettle.wpengine.example/")),
		"one-canonical-slipped": onNewPosts(postCanonicals(`str_replace("brew-sencha", "brew-chai", $url)`, staging.url("/blog/how-to-brew-chai/"))),
		"posts-expired":         onNewPosts(inPostHeads(`<meta name="robots" content="unavailable_after: 2020-09-21">`)),
		"noindex-for-bingbot":   onNewPosts(inPostHeads(`<meta name="bingbot" content="noindex">`)),
		"posts-blank":           {php: onPosts(`header("X-Blank: yes"); exit;`), sign: sign{newPost, "X-Blank"}},
		"posts-coming-soon":     {php: onPosts(`exit("<title>Coming soon</title><h1>Coming soon</h1>" . str_repeat("Bear with us. ", 50));`), sign: sign{newPost, "Coming soon"}},
		"posts-not-found-with-200": {
			php: onPosts(`exit("<title>Post not found</title>" . str_repeat("We looked for " . get_the_title(), 30));`), sign: sign{newPost, "Post not found"},
		},
		"posts-show-an-error":     {php: onPosts(`exit("Error establishing a database connection");`), sign: sign{newPost, "Error establishing"}},
		"bodies-not-imported":     {php: `add_filter("the_content", fn($c) => is_single() ? "<!-- none -->" : $c, 99);`, sign: sign{newPost, "<!-- none -->"}},
		"posts-sent-as-source":    {php: onPosts(`header("Content-Type: application/octet-stream"); exit("<?php the_post();");`), sign: sign{newPost, "octet-stream"}},
		"home-is-the-servers-own": {nginx: `location = / { default_type text/html; return 200 "<h1>Welcome to nginx!</h1>"; }`, sign: sign{"/", "Welcome to nginx"}},
		"theme-missing":           filesAnswer("/wp-content/themes/", "404", sign{stylesheet, "404 Not Found"}),
		"theme-sent-home":         filesAnswer("/wp-content/themes/", "301 /", sign{stylesheet, "301 Moved"}),
		"scripts-missing":         filesAnswer("/wp-content/themes/twentytwentyone/assets/js/", "404", sign{"/wp-content/themes/twentytwentyone/assets/js/responsive-embeds.js", "404 Not"}),
		"uploads-left-behind":     filesAnswer("/wp-content/uploads/kettle", "404", sign{"/wp-content/uploads/kettle.jpg", "404 Not Found"}),
		"category-base-missed":    {nginx: `if ($uri ~ ^/category/) { return 404; }`, sign: sign{"/category/brewing/", "404 Not Found"}},
	},
	harmless: map[string]change{
		"nothing": {},
		"rebrand": {edit: staging.wp(`update_option("blogname", "The Tea Room"); switch_theme("twentytwentythree");`), sign: sign{newPost, "The Tea Room"}},
		"brand-first-in-titles": {
			php: `add_filter("pre_get_document_title", fn() => is_singular() ? "Tea Room: " . single_post_title("", false) : "");`, sign: sign{newPost, "Tea Room: How"},
		},
		"posts-rewritten": {
			php:  `add_filter("single_post_title", fn($t) => "Our guide: $t, step by step"); add_filter("the_content", fn($c) => "$c<p>Updated.</p>");`,
			sign: sign{newPost, "step by step"},
		},
		"new-posts": {
			edit: staging.wp(`wp_insert_post(["post_title" => "Iced tea", "post_status" => "publish", "post_author" => 1, "post_date" => "2024-01-01", "post_content" => "Cold."]);`),
			sign: sign{"/blog/iced-tea/", "200 OK"},
		},
		"two-pages-merged": {
			edit:  staging.wp(`wp_delete_post(get_page_by_path("wholesale")->ID, true);`),
			nginx: "rewrite ^/wholesale/ /contact/ permanent;", sign: sign{"/wholesale/", "301 Moved"},
		},
		"cart-dropped": {nginx: `if ($uri ~ ^/(cart|checkout)/) { return 404; }`, sign: sign{"/cart/", "404 Not Found"}},
	},
}

func (s site) rehearse(t *testing.T, from string, flags ...string) (code int, output string) {
	t.Helper()
	launch := filepath.Join(t.TempDir(), "robots.txt")
	write(t, launch, "User-agent: *\nDisallow: /wp-admin/\nSitemap: "+s.url("/wp-sitemap.xml"))
	return robotaudit(t, append([]string{"migrate", "--from", from, "--to", staging.url(""), "--robots", launch, "--same-origin", "--accept", "staging-host"}, flags...)...)
}

func TestMigrate(t *testing.T) {
	old, clicks := wordpress.audit(t, change{}, t.TempDir()), clickList(t)
	each(t, []table{stagingChanges}, func(t *testing.T, s site, c change, accident bool) {
		s.with(t, c, func() {
			code, output := wordpress.rehearse(t, old.dir, "--urls", clicks, "--exclude", "/discontinued-kettle/", "--out", t.TempDir())
			if want := map[bool]int{true: 1}[accident]; code != want {
				t.Errorf("exit code %d, want %d:\n%s", code, want, output)
			}
		})
	})
}

// Each wiki's articles become WordPress pages, and the map is left to robotaudit.
func TestMigrateAWikiToWordPress(t *testing.T) {
	for wiki, titles := range map[site]string{
		dokuwiki:  `array_map(fn($n) => "Tea $n", range(1, 40))`,
		mediawiki: `explode(",", "Sencha,Matcha,Assam,Oolong,Chai,Puerh,Darjeeling,Rooibos,Jasmine,Gyokuro,Keemun,Teapot,Kettle,Administration of tea")`,
	} {
		t.Run(string(wiki), func(t *testing.T) {
			old, out := wiki.audit(t, change{}, t.TempDir()), t.TempDir()
			imported := change{
				edit: staging.wp(`foreach (get_posts(["numberposts" => -1, "exclude" => 1]) as $post) wp_delete_post($post->ID, true);
					foreach ([...` + titles + `, "Imported"] as $title)
						wp_insert_post(["post_type" => "page", "post_title" => $title, "post_status" => "publish", "post_content" => str_repeat("All about $title. ", 20)]);`),
				sign: sign{"/imported/", "200 OK"},
			}
			home := filepath.Join(t.TempDir(), "home.csv")
			write(t, home, "/doku.php?id=start,/\n/wiki/Main_Page,/\n")
			staging.with(t, imported, func() {
				if code, output := wiki.rehearse(t, old.dir, "--out", out); code != 1 || !strings.Contains(output, "redirects.suggested.csv") {
					t.Fatalf("with no map, exit code %d:\n%s", code, output)
				}
				code, output := wiki.rehearse(t, old.dir, "--out", out, "--map", filepath.Join(out, "redirects.suggested.csv"), "--map", home,
					"--exclude", "/*=wiki:", "--exclude", "/*=playground:") // DokuWiki's own manual stays behind
				if code != 0 || !strings.Contains(output, "not served yet") {
					t.Errorf("with the suggested map, exit code %d:\n%s", code, output)
				}
			})
		})
	}
}

func TestMigrateASiteToItself(t *testing.T) {
	sites := []site{wordpress}
	if !testing.Short() {
		sites = append(sites, mediawiki, dokuwiki)
	}
	for _, s := range sites {
		old := s.audit(t, change{}, t.TempDir())
		s.with(t, change{}, func() {
			if code, output := robotaudit(t, "migrate", "--from", old.dir, "--to", s.url(""), "--same-origin", "--exclude", "/discontinued-kettle/", "--out", t.TempDir()); code != 0 {
				t.Errorf("%s: exit code %d:\n%s", s, code, output)
			}
		})
	}
}
