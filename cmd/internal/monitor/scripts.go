package monitor

import (
	"context"
	"errors"
	"fmt"

	"robotaudit/audit/page"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

// lookOfRendering is compared only with another rendering's.
func lookOfRendering(r store.Rendering) look {
	return look{Answer: fmt.Sprint(r.Effects, r.IsBare(), page.ParseDirectives(r.MetaRobots)), Name: r.Title + "\n" + r.Heading, Length: r.MainText}
}

// needsScripts reports whether what is served of a watched page says little of it.
func (w watch) needsScripts(address weburl.URL) bool { return w.Looks[address].NeedsScripts }

// render runs pages' scripts, unless the site's pace leaves no time for the files that they load.
func (r *revisit) render(ctx context.Context, addresses []weburl.URL) (map[weburl.URL]store.Rendering, error) {
	if r.crawler.Delay() > 0 {
		return nil, nil //nolint:nilnil // none was rendered
	}
	return r.crawler.Draw(ctx, addresses)
}

// noteRenderings records, just after a crawl, how the watched pages that need their scripts look.
func (sc *siteCheck) noteRenderings(ctx context.Context) (err error) {
	w := &sc.Watch
	w.Rendered = map[weburl.URL]look{}
	pages, _ := lists.Partition(lists.AppendNew(w.keyAddresses(), lists.First(w.allTroubled(), troubledPerCheck)...), w.needsScripts)
	if pages == nil {
		return nil
	}
	var rendered map[weburl.URL]store.Rendering
	visitErr := sc.revisit(ctx, func(r *revisit) { rendered, err = r.render(ctx, pages) })
	for address, rendering := range rendered {
		w.Rendered[address] = lookOfRendering(rendering)
	}
	return errors.Join(visitErr, err)
}

// rendersDifferently renders those of some pages that need their scripts, or have new ones. Only a crawl can say what a difference means.
func (r *revisit) rendersDifferently(ctx context.Context, asked []weburl.URL) (bool, error) {
	pages, _ := lists.Partition(asked, func(address weburl.URL) bool {
		s, was := r.seen[address], r.Looks[address]
		return s.Status/100 == 2 && (was.NeedsScripts || was.RanScripts && s.HasScript && s.ScriptCRC != was.Scripts)
	})
	rendered, err := r.render(ctx, pages)
	for address, rendering := range rendered {
		was, isKnown := r.Rendered[address]
		if isKnown && lookOfRendering(rendering).differsFrom(was, address == r.Landing) || !r.needsScripts(address) && rendering.Effects != 0 {
			return true, err
		}
	}
	return false, err
}
