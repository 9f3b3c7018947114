//go:build !windows

package browser

import (
	"errors"
	"os"
	"os/exec"
	"syscall"

	"github.com/chromedp/chromedp"
)

// newProfile makes a folder for a browser's files. Chromium has no sandbox as root, so
// root's is run as nobody, in a folder that anyone can reach and without root's environment.
func newProfile() (folder string, options []chromedp.ExecAllocatorOption, err error) {
	const nobody = 65534
	if os.Geteuid() != 0 {
		folder, err = os.MkdirTemp("", profilePrefix)
		return folder, nil, err
	}
	if folder, err = os.MkdirTemp("/tmp", profilePrefix); err != nil {
		return "", nil, err
	}
	if err := os.Chown(folder, nobody, nobody); err != nil {
		return "", nil, errors.Join(err, os.Remove(folder))
	}
	asNobody := chromedp.ModifyCmdFunc(func(command *exec.Cmd) {
		command.Dir, command.SysProcAttr = folder, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	})
	return folder, []chromedp.ExecAllocatorOption{asNobody, chromedp.NoInheritEnv, chromedp.Env("PATH=/usr/bin:/bin", "HOME="+folder, "TMPDIR="+folder)}, nil
}
