package check

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/site"
	"robotaudit/matcher"
	"robotaudit/matcher/generate"
	"robotaudit/matcher/lists"
)

// A repair is some ways to remove a cause, best first, and the test that one must pass.
type repair struct {
	stage        stage
	choices      []choice
	works        func(edited *matcher.File) bool
	rules        []*matcher.Rule // those that it overrules, if it allows URLs
	unblocksSite bool            // it lifts a block on the whole site that spares no search engine, or names one
}

// A stage orders repairs, so that a rule is put right before it is copied.
type stage uint8

const (
	correctStage stage = iota // makes a line say what it was meant to
	narrowStage
	allowStage
	blockStage
	copyStage
)

// A choice is one way to make a repair.
type choice struct {
	edits []edit
	lifts bool // it takes from a rule, and so can never outrank another
}

// giving returns the test that a file gives each of the URLs one verdict for each of the crawlers.
func giving(want access.Verdict, crawlers []access.Agent, urls []AffectedURL) func(*matcher.File) bool {
	return func(file *matcher.File) bool {
		return !slices.ContainsFunc(file.AgentRules(access.Crawlers(crawlers)).RuleSets, func(rules *matcher.Rules) bool {
			return anyURL(urls, func(u *site.URL) bool { return access.VerdictOf(rules.Decide(u.Address.Target())) != want })
		})
	}
}

// An edit is one change to a file.
type edit func(*generate.Document)

func adding(below int, lines []string) edit {
	return func(d *generate.Document) { d.InsertAfter(below, lines) }
}

// replacing puts lines in a rule's place, or removes it if there are none. Its comment stays.
func replacing(rule *matcher.Rule, lines ...string) edit {
	return func(d *generate.Document) { d.Replace(rule.Line, strings.Join(lines, "\n")) }
}

// narrowing confines a rule such as "/admin" to what follows it with one of some endings.
func narrowing(endings ...string) func(*matcher.Rule) edit {
	return func(rule *matcher.Rule) edit {
		return replacing(rule, lists.Map(endings, func(ending string) string { return "Disallow: " + rule.Value + ending })...)
	}
}

func removing(rule *matcher.Rule) edit {
	if len(rule.Group.Rules) == 1 { // with no rule left, the group would run into the next
		return replacing(rule, "Disallow:")
	}
	return replacing(rule)
}

// reversing allows a rule's URLs where removing it would leave them blocked by a shorter rule.
func reversing(rule *matcher.Rule) edit {
	return replacing(rule, "Allow: "+rule.Value)
}

// allowing returns the ways to allow some URLs that a rule blocks, narrowest first.
func allowing(b block, engines []access.Agent, urls []AffectedURL) *repair {
	const few, many = 6, 30 // lines of exceptions
	r := &repair{stage: allowStage, works: giving(access.Allowed, engines, urls), rules: b.rules()}
	add := func(lifts bool, way func(*matcher.Rule) edit) {
		r.choices = append(r.choices, choice{lists.Map(b.rules(), way), lifts})
	}
	except := func(most int, patternOf func(*site.URL) string) {
		if lines := exceptions(urls, most, patternOf); lines != nil {
			add(false, func(rule *matcher.Rule) edit { return adding(rule.Line, lines) })
		}
	}
	if urls[0].URL.Type == site.Asset {
		folder := commonFolder(urls)
		if urls[0].URL.FoundIn.Has(site.AsCall) {
			except(few, endpoints(urls, b.rule))
		}
		except(few, oneFile)
		except(few, func(u *site.URL) string { return filesLike(u, folder) })
		except(many, oneFile)
		except(many, oneURL)
		add(true, removing)
		return r
	}
	if allURLs(urls, func(u *site.URL) bool { return overreaches(b.rule, u) }) {
		r.stage = narrowStage
		add(true, narrowing("$", "/", "?"))
		add(true, narrowing("$", "/")) // where another rule blocks every query
	}
	// A rule whose own page is wanted is wrong as a whole.
	if anyURL(urls, func(u *site.URL) bool { return u.Address.Target() == strings.TrimRight(b.rule.Pattern, "*$") }) {
		add(true, removing)
	}
	except(few, oneURL)
	if folder := commonFolder(urls); len(folder) > len(b.rule.Pattern) {
		except(1, func(*site.URL) string { return folder })
	}
	add(true, removing)
	except(many, oneURL)
	add(false, reversing)
	return r
}

// exceptions returns an Allow line for each URL's pattern, or none if that takes too many.
func exceptions(urls []AffectedURL, most int, patternOf func(*site.URL) string) (lines []string) {
	for _, a := range urls {
		lines = lists.AppendNew(lines, "Allow: "+patternOf(a.URL))
		if len(lines) > most {
			return nil
		}
	}
	slices.Sort(lines)
	return lines
}

func oneURL(u *site.URL) string { return u.Address.Target() + "$" }

// buildHash is the part of a name such as "app.3fa9c2d1.js" that changes with each release.
var buildHash = regexp.MustCompile(`([.-])\w*\d\w*((\.min)?\.\w+)$`)

// oneFile covers an asset in every version.
func oneFile(u *site.URL) string {
	const shortestHash = len(".3fa9c2.js")
	if len(buildHash.FindString(u.Address.Path())) >= shortestHash {
		return buildHash.ReplaceAllString(u.Address.Path(), "$1*$2")
	}
	return u.Address.Path()
}

// endpoints covers by their folder the calls that differ only in their last part, as pages that are yet to come will make more.
func endpoints(urls []AffectedURL, rule *matcher.Rule) func(*site.URL) string {
	paths := map[string][]string{} // by folder
	for _, a := range urls {
		folder := parentFolder(a.URL.Address.Path())
		paths[folder] = lists.First(lists.AppendNew(paths[folder], a.URL.Address.Path()), 2)
	}
	return func(u *site.URL) string {
		if folder := parentFolder(u.Address.Path()); len(paths[folder]) > 1 && len(folder) > len(rule.Pattern) {
			return folder
		}
		return u.Address.Path()
	}
}

// filesLike covers the files of an asset's kind in a folder. A program that makes files has no kind.
func filesLike(u *site.URL, folder string) string {
	kind := path.Ext(u.Address.Path())
	if !slices.Contains(strings.Fields(".css .js .mjs .png .jpg .jpeg .gif .svg .webp .avif .ico .mp3 .mp4 .webm"), strings.ToLower(kind)) {
		return u.Address.Path()
	}
	return folder + "*" + kind
}

func commonFolder(urls []AffectedURL) string {
	folder, _ := path.Split(urls[0].URL.Address.Path())
	for _, a := range urls {
		for !strings.HasPrefix(a.URL.Address.Path(), folder) {
			folder = parentFolder(folder)
		}
	}
	return folder
}

func parentFolder(fileOrFolder string) string {
	folder, _ := path.Split(strings.TrimSuffix(fileOrFolder, "/"))
	return folder
}
