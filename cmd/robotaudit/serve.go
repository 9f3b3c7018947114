package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"robotaudit/audit"
	"robotaudit/audit/fetch"
	"robotaudit/cmd/internal/settings"
	"robotaudit/cmd/internal/web"
)

func serveCommand(c *console) *cobra.Command {
	var address string
	options := web.Options{Say: c.say}
	command := &cobra.Command{
		Use:   "serve",
		Short: "Open the generator, the tester and audits in a browser",
		Long: `Serve the generator, the tester and audits as web pages, and print their address.
Ctrl-C stops; a running audit first reports what it has seen.

Only this machine can reach the pages. To share them, give --addr or --host and set
ROBOTAUDIT_PASSWORD. A shared server fetches no private address unless told to.`,
		Example: `  robotaudit serve
  robotaudit serve --out clients --addr 127.0.0.1:9000
  ROBOTAUDIT_PASSWORD=... robotaudit serve --addr 0.0.0.0:8080`,
		Args: takes(0, 0, "only flags, such as --out DIR"),
		RunE: func(command *cobra.Command, _ []string) error {
			options.Catalogue, options.Password = c.catalogue, os.Getenv(web.PasswordVariable)
			return serve(command.Context(), c, address, options)
		},
	}
	flags := command.Flags()
	flags.StringVar(&address, "addr", "127.0.0.1:8080", "listen on this `HOST:PORT`; port 0 picks a free one")
	flags.StringVar(&options.Out, "out", settings.DefaultOut, "the `DIR` that holds a folder for each site")
	flags.StringArrayVar(&options.Hosts, "host", nil, "a host `NAME` that others reach the pages by")
	flags.BoolVar(&options.AllowPrivate, "allow-private", false, "let a shared server fetch private addresses")
	flags.StringVar(&options.CACert, "ca-cert", "", "a PEM `FILE` with a private certificate authority")
	flags.BoolVar(&options.NoBrowserSandbox, "no-browser-sandbox", false, "render even where Chromium has no sandbox; for sites that you trust")
	return command
}

func serve(ctx context.Context, c *console, address string, options web.Options) error {
	wanted, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return audit.BadInputf("--addr %q is not usable: write it like 127.0.0.1:8080", address)
	}
	options.Address = wanted.IP
	if err := options.Check(); err != nil {
		return audit.BadInput(err)
	}
	if _, err := (settings.Connection{CACert: options.CACert}).Authorities(); err != nil {
		return audit.BadInput(err)
	}
	if info, err := os.Stat(options.Out); options.Out == "" || err == nil && !info.IsDir() {
		return audit.BadInputf("--out %q is not a folder: give the one that holds the sites' folders, such as %s", options.Out, settings.DefaultOut)
	}
	listener, err := net.ListenTCP("tcp", wanted)
	if fetch.AddressInUse(err) {
		err = fmt.Errorf("%s is in use by another program: choose another port with --addr, or port 0 for a free one", address)
	}
	if err != nil {
		return err
	}
	fmt.Fprintln(c.stdout, pagesAt(listener.Addr().(*net.TCPAddr)))
	c.say("open that address in a browser; Ctrl-C stops")
	if !wanted.IP.IsLoopback() {
		c.say("the pages and their password travel unencrypted: outside a network that you trust, put an https proxy in front")
	}
	return web.Serve(ctx, listener, options)
}

// pagesAt returns an address that a browser on this machine can open.
func pagesAt(listening *net.TCPAddr) string {
	host := listening.IP.String()
	if listening.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, strconv.Itoa(listening.Port)) + "/"
}
