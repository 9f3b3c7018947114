package browsertest

import (
	"os"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// IsAccessible fails the test if axe-core finds a serious or critical fault in the page.
// It checks nothing unless ROBOTAUDIT_AXE names a copy of axe.min.js, as it must in CI.
func (tab *Tab) IsAccessible() {
	tab.t.Helper()
	path := os.Getenv("ROBOTAUDIT_AXE")
	if path == "" && os.Getenv("CI") != "true" {
		tab.t.Log("accessibility is not checked without ROBOTAUDIT_AXE")
		return
	}
	axe, err := os.ReadFile(path)
	if err != nil {
		tab.t.Fatal(err)
	}
	const faults = `;axe.run({preload: false, resultTypes: ["violations"]}).then(({violations}) => violations
		.filter((v) => ["serious", "critical"].includes(v.impact))
		.map((v) => v.help + ": " + v.nodes.slice(0, 3).map((node) => node.html.slice(0, 200)).join(" ")).join("\n"))`
	found, err := chromedp.Call(tab, runtime.Evaluate, runtime.EvaluateParams{Expression: string(axe) + faults, AwaitPromise: new(true), ReturnByValue: new(true)})
	if err != nil {
		tab.t.Fatal(err)
	}
	if string(found.Result.Value) != `""` {
		tab.t.Errorf("axe-core finds %s", found.Result.Value)
	}
}
