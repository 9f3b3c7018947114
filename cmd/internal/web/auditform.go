package web

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"

	"robotaudit/audit"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/settings"
)

// An auditForm is the settings of an audit as they were typed. None of them
// can name a file or a folder on this machine.
type auditForm struct {
	Form       url.Values
	Faults     faults
	PublicOnly bool
	Again      string // the folder of the audit that is being repeated, which a command may have named
	ListName   string // of the list that the site's last audit had
}

// A formSetting is a setting that the form may give. Its field has its flag's name.
type formSetting struct{ flag, label string }

func formSettings() []formSetting {
	return []formSetting{
		{"max-pages", "Most pages to fetch"}, {"rate", "Requests a second"},
		{"include", "Only these paths"}, {"exclude", "Leave out these paths"}, {"sitemap", "More sitemaps"},
		{"url-column", "Column of URLs"}, {"weight-column", "Column of clicks"},
		{"no-crawl", "Fetch no page"}, {"fetch-blocked", "Fetch blocked pages"},
		{"render", "Run no scripts"}, {"same-origin", "Contact no other host"},
	}
}

// labelOf returns "" for a setting that the form may not give.
func labelOf(flag string) string {
	for _, setting := range formSettings() {
		if setting.flag == flag {
			return setting.label
		}
	}
	return ""
}

// formAgain returns the form as it was for an earlier audit.
func (s *server) formAgain(site string, last savedAudit) *auditForm {
	f := &auditForm{Form: last.Fields, Again: site, PublicOnly: s.publicOnly(), ListName: last.ListName}
	if last.HadLogin {
		f.Faults.note("password", errPasswordAgain)
	}
	return f
}

var (
	errPasswordAgain  = errors.New("type the login again, as it is never kept")
	errLoginInAddress = errors.New("take the login out of the address, and give it under More settings")
)

// A field is a setting as the form shows it.
type field struct {
	Name, Label, Help, Value string
	Fault                    fault
}

// Field returns a setting's field.
func (f *auditForm) Field(flag, help string) field {
	return field{Name: flag, Label: labelOf(flag), Help: help, Value: f.Form.Get(flag), Fault: f.Faults.At(flag)}
}

// Crawlers are those chosen.
func (f *auditForm) Crawlers() choice { return choiceIn(f.Form) }

// HasMore reports whether any of the rarer settings is in use, or is asked for.
func (f *auditForm) HasMore() bool {
	isFilled := func(setting formSetting) bool { return f.Form.Get(setting.flag) != "" }
	return f.Faults.At("password").Message != "" || f.Faults.At("urls").Message != "" || slices.ContainsFunc(formSettings(), isFilled)
}

// login returns user:password, or "" if neither is given.
func (f *auditForm) login() string {
	if login := strings.TrimSpace(f.Form.Get("user")) + ":" + f.Form.Get("password"); login != ":" {
		return login
	}
	return ""
}

// withoutSecrets returns the fields that may be written to disk.
func (f *auditForm) withoutSecrets() url.Values {
	fields := url.Values{}
	for name := range f.Form {
		isUser := name == "user" && f.Form.Get("password") != "" // by itself it may be a key
		if value := f.Form.Get(name); value != "" && (isUser || labelOf(name) != "" || slices.Contains([]string{"site", "agents", "tokens"}, name)) {
			fields.Set(name, value)
		}
	}
	site := settings.Site{Address: fields.Get("site")}
	site.Scope.Sitemaps = lines(fields.Get("sitemap"))
	site.TakeKeys()
	fields.Set("site", site.Address)
	fields.Set("sitemap", strings.Join(site.Scope.Sitemaps, "\n"))
	return fields
}

// read overrides some settings with the fields, and returns the name of the site's folder too.
func (f *auditForm) read(site settings.Site, out folder) (_ settings.Site, name string) {
	var err error
	site.Address, name, err = siteIn(f.Form.Get("site"))
	if err == nil {
		name = cmp.Or(f.Again, name)
		site.Out, err = out.dirFor(name)
	}
	f.Faults.note("site", err)
	site.Agents = []string{f.Crawlers().list()}
	_, err = site.Catalogue.Choose(site.AgentList())
	f.Faults.note("tokens", err)
	for _, setting := range site.Table() {
		if labelOf(setting.Flag) != "" {
			_, err := setting.Replace(lines(f.Form.Get(setting.Flag)))
			f.Faults.note(setting.Flag, err)
		}
	}
	if slices.ContainsFunc(site.Scope.Sitemaps, hasLogin) {
		f.Faults.note("sitemap", errLoginInAddress)
	}
	site.Connection.Auth = f.login()
	return site, name
}

// siteIn returns a typed address in a form that cannot be taken for a folder's path.
func siteIn(typed string) (site, name string, err error) {
	typed = strings.TrimSpace(typed)
	if typed == "" {
		return "", "", errors.New("give the site's address, such as https://example.com")
	}
	address, err := weburl.ParseTyped(typed)
	if err != nil {
		return "", "", err
	}
	site = address.String()
	if hasLogin(typed) {
		return "", "", errLoginInAddress
	}
	if !weburl.HasScheme(typed) && weburl.StartsWithHost(typed) {
		site = strings.TrimPrefix(site, "https://") // so that http is tried too
	}
	return site, audit.Source{Start: address}.Name(), nil
}

func hasLogin(address string) bool {
	before, _, found := strings.Cut(address, "@")
	return found && !strings.Contains(strings.Replace(before, "//", "", 1), "/")
}
