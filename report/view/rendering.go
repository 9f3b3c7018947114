package view

import (
	"fmt"

	"robotaudit/audit/exposure"
	"robotaudit/audit/site"
	"robotaudit/matcher/words"
)

// Fetched reads as "40 fetched, 9 rendered".
func Fetched(fetched, rendered int) string {
	if rendered == 0 {
		return words.Number(fetched) + " fetched"
	}
	return words.Number(fetched) + " fetched, " + words.Number(rendered) + " rendered"
}

// RenderingNotes say on which pages scripts were run.
func RenderingNotes(s *site.Site) (notes []string) {
	sampled, obstacle := 0, s.Obstacle().Clause()
	for _, t := range s.Templates {
		if t.Obstacle == "" && t.Effects == 0 {
			sampled += t.Pages - t.Rendered
		}
	}
	if sampled -= len(s.NotRendered); s.RanScripts() && sampled > 0 {
		notes = append(notes, fmt.Sprintf("Scripts were run on %s. Another %s %s judged as served, since scripts changed nothing that matters in a sample of their like.",
			words.Count(s.Rendered, "page"), words.Number(sampled), words.Agree(sampled, "was", "were")))
	}
	switch {
	case s.RanScripts() && obstacle != "":
		notes = append(notes, "Scripts were not run on every page: "+obstacle+".")
	case obstacle != "":
		notes = append(notes, "Scripts were not run: "+obstacle+".")
	case s.Templates == nil && !s.RanScripts() && s.AnyPage(func(u *site.URL) bool { return u.OK() && u.Answer.HasScript }):
		notes = append(notes, "Scripts were not run.")
	}
	if failed := s.NotRendered; failed != nil {
		notes = append(notes, words.Count(len(failed), "page")+" could not be rendered, such as "+ShownOn(s.Home.Name, failed[0].Address)+".")
	}
	return notes
}

// ScriptsGist says what crawlers that run no scripts miss, if that is much. Otherwise it is empty.
func ScriptsGist(scripts exposure.Scripts) string {
	pages := 0
	for _, t := range scripts.Templates {
		if t.Text >= 50 {
			pages += t.Pages
		}
	}
	if pages == 0 || scripts.Unable == nil {
		return ""
	}
	return fmt.Sprintf("On %s, most of the text exists only after scripts run. %s may crawl the site, and %s not known to run them.",
		words.Count(pages, "page"), words.List(scripts.Unable), words.Agree(len(scripts.Unable), "is", "are"))
}
