package lint

import "robotaudit/matcher/finding"

// The ids of the checks. Users write them into scripts, so they never change.
const (
	BlocksEverything   = "blocks-everything"
	BlocksByDefault    = "blocks-by-default"
	RuleOutsideGroup   = "rule-outside-group"
	MalformedLine      = "malformed-line"
	MisspeltField      = "misspelt-field"
	UnsupportedField   = "unsupported-field"
	PathNotAbsolute    = "path-not-absolute"
	SitemapNotAbsolute = "sitemap-not-absolute"
	BadCharacters      = "bad-characters"
	HTMLFile           = "html-file"
	FileTooLarge       = "file-too-large"
	AgentMisspelt      = "agent-misspelt"
	AgentRetired       = "agent-retired"
	GroupDropsRules    = "group-drops-rules"
	GroupJoined        = "group-joined"
	AllowCancelsBlock  = "allow-cancels-block"
	BlocksAssets       = "blocks-assets"
	BlocksAISearch     = "blocks-ai-search"
	RuleHasNoEffect    = "rule-has-no-effect"
)

// Checks returns every check, in the order of the reference page.
func Checks() []Check {
	return []Check{{run: blocksEverything, Info: finding.Info{
		ID: BlocksEverything, Severity: finding.Critical,
		Title:       "Search engines are blocked from the whole site",
		Pass:        "search engines may crawl the site",
		Explanation: "Googlebot or bingbot may crawl no page, or nothing but stylesheets, images and the like. That is right for a staging site. On a live one, pages lose their descriptions and then their place in search results.",
		Fix:         "If the site is live, remove the rule, or narrow it to the folders that should stay blocked.",
	}}, {run: blocksByDefault, Info: finding.Info{
		ID: BlocksByDefault, Severity: finding.Warning,
		Title:       "Search engines are blocked from all but a few paths",
		Pass:        "search engines are not limited to a list of paths",
		Explanation: "A rule blocks the whole site for Googlebot or bingbot, and Allow lines make exceptions. Every other page is blocked, as is each new section until it gets a line.",
		Fix:         "Unless the exceptions are all that should be found in search, remove the rule and block only the folders that should stay blocked.",
	}}, {run: faultsOf(RuleOutsideGroup), Info: finding.Info{
		ID: RuleOutsideGroup, Severity: finding.Warning,
		Title:       "A rule has no User-agent line above it",
		Pass:        "every rule has a User-agent line above it",
		Explanation: "A rule binds the crawlers named above it. One that comes before every User-agent line binds nobody.",
		Fix:         `Put "User-agent: *" above the rule, or move the rule into the group that it was meant for.`,
	}}, {run: faultsOf(MalformedLine), Info: finding.Info{
		ID: MalformedLine, Severity: finding.Warning,
		Title:       "A line is not in the form that crawlers read",
		Pass:        "every line is in the form that crawlers read",
		Explanation: "Each line holds one field, a colon and one value. Crawlers skip or misread anything else. Google forgives a missing colon between two words; others may not.",
		Fix:         `Write one "Field: value" on each line, and start remarks with "#".`,
	}}, {run: faultsOf(MisspeltField), Info: finding.Info{
		ID: MisspeltField, Severity: finding.Warning,
		Title:       "A field's name is misspelt",
		Pass:        "field names are spelt correctly",
		Explanation: "Google forgives a few misspellings, such as Disalow, and skips the rest. Other crawlers may skip them all.",
		Fix:         "Correct the spelling.",
	}}, {run: faultsOf(UnsupportedField), Info: finding.Info{
		ID: UnsupportedField, Severity: finding.Notice,
		Title:       "A field is outside the standard",
		Pass:        "every field is a standard one",
		Explanation: "Google reads only User-agent, Allow, Disallow and Sitemap. Some crawlers honour Crawl-delay; none is known to honour Noindex. Lines that state a preference about AI use are not reported.",
		Fix:         "Remove the line, unless it is meant for a crawler that reads it.",
	}}, {run: faultsOf(PathNotAbsolute), Info: finding.Info{
		ID: PathNotAbsolute, Severity: finding.Warning,
		Title:       "A rule can never match",
		Pass:        "every rule can match a URL",
		Explanation: `Rules are compared with a URL from the "/" after its host name. One that starts with anything but "/" or "*" matches no URL.`,
		Fix:         `Write the path from its first "/", with no host name.`,
	}}, {run: faultsOf(SitemapNotAbsolute), Info: finding.Info{
		ID: SitemapNotAbsolute, Severity: finding.Warning,
		Title:       "A Sitemap line is not a full address",
		Pass:        "sitemaps are named by their full address",
		Explanation: "Unlike a rule, a Sitemap line needs a full address. Search engines may not find the sitemap without one.",
		Fix:         "Give the sitemap's full address, starting with https://.",
	}}, {run: badCharacters, Info: finding.Info{
		ID: BadCharacters, Severity: finding.Warning,
		Title:       "Stray characters stop a line from working",
		Pass:        "the file has no stray characters",
		Explanation: "Quotation marks, spaces and invisible characters count as part of a name or path, so it no longer matches. A file saved as UTF-16 cannot be read at all.",
		Fix:         "Retype the line in a plain-text editor, writing a space in a path as %20, and save the file as UTF-8.",
	}}, {run: htmlFile, Info: finding.Info{
		ID: HTMLFile, Severity: finding.Warning,
		Title:       "robots.txt is a web page",
		Pass:        "the file is plain text",
		Explanation: "The server answers with HTML, often its home page or an error page. Crawlers skip the markup, which usually leaves everything allowed and no sitemap named.",
		Fix:         "Serve a plain-text file at /robots.txt, or answer 404 if there is none.",
	}}, {run: fileTooLarge, Info: finding.Info{
		ID: FileTooLarge, Severity: finding.Warning,
		Title:       "The file is longer than crawlers read",
		Pass:        "the file is within the size that crawlers read",
		Explanation: "Google reads the first 500 KiB and drops the rest, rules and Sitemap lines alike.",
		Fix:         "Replace lists of single URLs with rules for their folders, or with wildcards.",
	}}, {run: faultsOf(AgentMisspelt), Info: finding.Info{
		ID: AgentMisspelt, Severity: finding.Warning,
		Title:       "A User-agent line misses the crawler that it is meant for",
		Pass:        "crawler names are spelt correctly",
		Explanation: "A crawler looks for its exact name, in any letter case, one name to a line. A near miss, a list or a wildcard does not reach it.",
		Fix:         "Give each crawler's exact name on a User-agent line of its own.",
	}}, {run: agentRetired, Info: finding.Info{
		ID: AgentRetired, Severity: finding.Warning,
		Title:       "A crawler is blocked under a name that it no longer uses",
		Pass:        "crawlers are named by their current names",
		Explanation: "The operator now crawls under another name, which the file does not mention, so the block cannot be relied on.",
		Fix:         "Add the current name to the group.",
	}}, {run: groupDropsRules, Info: finding.Info{
		ID: GroupDropsRules, Severity: finding.Warning,
		Title:       "A named group loses the general rules",
		Pass:        "named groups keep the general rules",
		Explanation: `A crawler with a group of its own ignores the "*" group altogether, so it may crawl what is blocked for everyone else.`,
		Fix:         `Unless that is meant, repeat the "*" group's rules in the named group.`,
	}}, {run: groupJoined, Info: finding.Info{
		ID: GroupJoined, Severity: finding.Warning,
		Title:       "A group runs into the next one",
		Pass:        "no group runs into the next",
		Explanation: "Only an Allow or Disallow line ends a group. One that has just a Crawl-delay or the like takes on the rules of the group below it.",
		Fix:         `End the first group with an empty "Disallow:" line.`,
	}}, {run: allowCancelsBlock, Info: finding.Info{
		ID: AllowCancelsBlock, Severity: finding.Warning,
		Title:       "An Allow cancels a Disallow of the same path",
		Pass:        "no Allow cancels a block",
		Explanation: "Groups for one crawler are merged, and Allow wins a tie. A CDN that puts its own lines in front of the file can unblock a blocked site in this way.",
		Fix:         "Remove whichever of the two lines is not meant.",
	}}, {run: blocksAssets, Info: finding.Info{
		ID: BlocksAssets, Severity: finding.Warning,
		Title:       "Stylesheets or scripts are blocked for search engines",
		Pass:        "no rule is aimed at stylesheets or scripts",
		Explanation: "Search engines draw a page as a browser does. Without its CSS and JavaScript they may see it broken or empty.",
		Fix:         "Remove the rule, or add Allow rules for the .css and .js files that pages need.",
	}}, {run: blocksAISearch, Info: finding.Info{
		ID: BlocksAISearch, Severity: finding.Warning,
		Title:       "AI search crawlers are blocked",
		Pass:        "crawlers for AI search may crawl the site",
		Explanation: "These crawlers find the pages that AI assistants cite and link to. They are separate from the crawlers that collect training data.",
		Fix:         "If the aim is only to refuse AI training, let these crawlers in and keep the training crawlers blocked.",
	}}, {run: ruleHasNoEffect, Info: finding.Info{
		ID: RuleHasNoEffect, Severity: finding.Notice,
		Title:       "A rule has no effect",
		Pass:        "every rule has an effect",
		Explanation: "Removing the rule changes no verdict, for any URL or crawler. All the rules reported can be removed together.",
		Fix:         "Remove the rule, unless it was meant to do something else.",
	}}}
}
