package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

// trouble notes what went wrong with a request.
func (l *load) trouble(problem store.Problem, a browserRequest, why string) {
	l.noteProblem(problem, a.Method+" "+words.Clip(a.address.String(), 200)+": "+why)
}

// threw notes an error that no script caught. One for want of a name may be our own doing.
func (l *load) threw(details *runtime.ExceptionDetails) {
	message := details.Text
	if details.Exception != nil {
		message, _, _ = strings.Cut(cmp.Or(details.Exception.Description, message), "\n")
	}
	if l.lacksTracker.Load() && strings.HasSuffix(message, " is not defined") {
		l.noteProblem(store.Withheld, "an analytics script, which robotaudit never loads: "+words.Clip(message, 200))
		return
	}
	l.noteProblem(store.ScriptFailed, "a script threw "+words.Clip(message, 200))
}

// noteProblem keeps the worst few, in order.
func (l *load) noteProblem(problem store.Problem, detail string) {
	const most = 20
	rank := func(p store.Problem) int {
		return slices.Index([]store.Problem{store.ScriptFailed, store.RequestFailed, store.Withheld, store.NotRendered}, p)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	troubles := lists.AppendNew(slices.Clone(l.result.Troubles), Trouble{problem, detail}) // a copy of the result may hold the last list
	slices.SortFunc(troubles, func(a, b Trouble) int {
		return cmp.Or(rank(b.Problem)-rank(a.Problem), strings.Compare(a.Detail, b.Detail))
	})
	l.result.Troubles = lists.First(troubles, most)
}
