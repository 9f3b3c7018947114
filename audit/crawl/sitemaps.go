package crawl

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"robotaudit/audit/fetch"
	"robotaudit/audit/sitemap"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

// sitemapsAtOnce is small because each may hold 100 MB.
const sitemapsAtOnce = 2

// A sitemapJob is a sitemap that is due to be read.
type sitemapJob struct {
	address weburl.URL
	namedBy string
	depth   int
	result  chan sitemapResult // nil until it is asked for
}

type sitemapResult struct {
	row  store.Sitemap
	file sitemap.File
}

// readSitemaps reads the site's sitemaps and those that they name, a few at a
// time, and takes them in in order. Those already stored are not asked for.
func (c *Crawler) readSitemaps(ctx context.Context, stored map[weburl.URL]store.Sitemap) error {
	jobs := c.firstSitemaps()
	for ; len(jobs) > 0; jobs = jobs[1:] {
		for _, job := range lists.First(jobs, sitemapsAtOnce) {
			if _, isStored := stored[job.address]; job.result == nil && !isStored {
				job.result = make(chan sitemapResult, 1)
				go func() { job.result <- c.fetchSitemap(ctx, job) }()
			}
		}
		job := jobs[0]
		row, isStored := stored[job.address]
		if !isStored {
			result := <-job.result
			if ctx.Err() != nil {
				return nil //nolint:nilerr // being stopped is no failure
			}
			row = c.recordSitemap(job, result)
		}
		if row.Format != "" {
			c.files[weburl.Restore(row.FinalURL)] = true
		} else if row.Problem == store.Unusable && row.NamedBy != store.NamedByGuess {
			c.files[job.address] = false // an ordinary page may have been named as a sitemap
		}
		for _, child := range row.Children {
			jobs = c.addSitemap(jobs, weburl.Restore(child), row.URL, job.depth+1)
		}
		if err := c.storeIfDue(); err != nil {
			return err
		}
	}
	return nil
}

// firstSitemaps are those that the user and robots.txt name, or else the usual one.
func (c *Crawler) firstSitemaps() (jobs []*sitemapJob) {
	add := func(base weburl.URL, texts []string, namedBy string) {
		for _, text := range texts {
			// A line that is no address at all is the linter's to report.
			if address, err := base.Resolve(text); err == nil {
				jobs = c.addSitemap(jobs, address, namedBy, 1)
			}
		}
	}
	add(c.Start, c.Settings.Sitemaps, store.NamedByUser)
	for _, name := range []weburl.Origin{c.scope.Home, c.scope.Start} {
		if origin := c.origins[name]; origin != nil {
			add(name.RobotsTxt(), origin.file.Sitemaps(), name.RobotsTxt().String())
		}
	}
	if jobs == nil {
		jobs = c.addSitemap(jobs, c.usualSitemap(c.scope.Home), store.NamedByGuess, 1)
	}
	return jobs
}

func (c *Crawler) usualSitemap(origin weburl.Origin) weburl.URL {
	return origin.At(c.client.Mount() + "sitemap.xml")
}

func (c *Crawler) addSitemap(jobs []*sitemapJob, address weburl.URL, namedBy string, depth int) []*sitemapJob {
	address = c.client.Live(address)
	switch _, named := c.files[address]; {
	case named:
		return jobs
	case depth > MaxSitemapDepth || c.sitemapCount == MaxSitemaps:
		c.limits.count(limit{kind: store.LimitSitemaps}, address)
		return jobs
	}
	c.files[address] = true
	c.sitemapCount++
	return append(jobs, &sitemapJob{address: address, namedBy: namedBy, depth: depth})
}

func (c *Crawler) fetchSitemap(ctx context.Context, job *sitemapJob) (result sitemapResult) {
	row := &result.row
	row.URL, row.NamedBy = job.address.String(), job.namedBy
	answer, _, err := c.client.Follow(ctx, job.address, fetch.Sitemap(), MaxRedirects)
	if err != nil {
		row.Problem, row.Detail = failure(err)
		return result
	}
	row.Status, row.FinalURL = answer.Status, c.client.Live(answer.URL).String()
	row.Problem, row.Detail = problemWith(answer)
	if !answer.OK() || answer.Challenge != "" {
		if row.Problem == "" {
			row.Problem, row.Detail = store.Unusable, answer.Describe()
		}
		return result
	}

	result.file = sitemap.Read(bytes.NewReader(answer.Body), answer.URL)
	row.Format, row.Warnings = string(result.file.Format), result.file.Warnings
	if err := result.file.Err; err != nil && row.Problem == "" {
		row.Problem, row.Detail = store.CutShort, err.Error()
		if errors.Is(err, sitemap.ErrNotSitemap) {
			row.Problem = store.Unusable
		} else if errors.Is(err, sitemap.ErrTooLarge) {
			row.Problem = store.TooLarge
		}
	}
	return result
}

// recordSitemap gives a sitemap's URLs their ids, and adds it to the batch and the frontier.
func (c *Crawler) recordSitemap(job *sitemapJob, result sitemapResult) store.Sitemap {
	row, file := result.row, result.file
	if final := weburl.Restore(row.FinalURL); final != job.address && c.files[final] && row.Problem == "" {
		row.Warnings, file = []string{fmt.Sprintf("It redirects to %s, which is read already: a loop or a repeat.", final)}, sitemap.File{}
	}
	for _, child := range file.Sitemaps {
		row.Children = append(row.Children, c.client.Live(child).String())
	}
	if slices.Contains(row.Children, row.URL) || slices.Contains(row.Children, row.NamedBy) {
		row.Warnings = append(row.Warnings, "It lists itself or the index that names it, which makes a loop.")
	} else if job.depth > 1 && len(row.Children) > 0 {
		row.Warnings = append(row.Warnings, "It is an index inside an index, which Google does not follow.")
	}
	c.noteStagedSitemap(job.address, file)
	c.batch.URLs = slices.Grow(c.batch.URLs, len(file.Pages))
	row.Pages = identifyAll(file.Pages, c.identifyPage)
	row.Alternates = identifyAll(file.Alternates, c.identifyPage)
	row.Media = identifyAll(file.Media, c.identifyAsset)
	c.batch.Sitemaps = append(c.batch.Sitemaps, row)
	c.takeSitemap(&row)
	return row
}

func identifyAll(addresses []weburl.URL, identify func(weburl.URL) store.URLID) store.IDs {
	ids := make(store.IDs, 0, len(addresses))
	for _, address := range addresses {
		ids = appendID(ids, identify(address))
	}
	return ids
}

func (c *Crawler) takeSitemap(row *store.Sitemap) {
	if c.Settings.NoCrawl {
		return
	}
	c.frontier.takeListed(row.Pages...)
	for _, id := range row.Alternates {
		if c.isOwn(c.frontier.at(id).url) {
			c.frontier.takeListed(id)
		}
	}
}
