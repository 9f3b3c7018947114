package browser

import (
	"os"

	"github.com/chromedp/chromedp"
)

// newProfile makes a folder for a browser's files.
func newProfile() (folder string, options []chromedp.ExecAllocatorOption, err error) {
	folder, err = os.MkdirTemp("", profilePrefix)
	return folder, nil, err
}
