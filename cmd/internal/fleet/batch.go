package fleet

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"robotaudit/audit/sheet"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher/agents"
)

// maxFileBytes is the size of the largest file that is sent to the workers.
const maxFileBytes = 64 << 20

// A Batch is job specs that are ready to be queued.
type Batch struct {
	config    string // the configuration's absolute path, by which the fleet knows it
	catalogue agents.Catalogue
	listed    map[string]bool // its sites, in the batch or not
	whole     bool            // no site was picked

	task  Task
	specs []jobSpec
	files map[string][]byte // by digest
	read  map[string]string // digests by path, as many sites may name one file
}

// NewBatch checks a configuration and reads the files that it names. If only is
// not empty, it picks one site. It does not look at the environment.
func NewBatch(file *config.Config, task Task, only string) (*Batch, error) {
	entries, err := Sites(file)
	if err != nil {
		return nil, err
	}
	b := &Batch{
		catalogue: file.Catalogue, listed: map[string]bool{}, whole: only == "" && task != Accept,
		task: task, files: map[string][]byte{}, read: map[string]string{},
	}
	if b.config, err = filepath.Abs(file.File); err != nil {
		return nil, err
	}
	for _, entry := range entries {
		b.listed[siteKey(entry.Name)] = true
	}
	sites := file.Sites
	if !b.whole {
		i, err := file.Choose(noEnvironment, config.Choice{Name: only})
		if err != nil {
			return nil, err
		}
		sites, entries = sites[i:i+1], entries[i:i+1]
	}
	for i, site := range sites {
		one := config.Config{File: filepath.Base(file.File), Catalog: file.Catalog, Brand: file.Brand, Defaults: file.Defaults, Sites: []config.Site{site}}
		if task != Audit {
			one.Notify, one.ReportURL = file.Notify, file.ReportURL
		}
		spec := jobSpec{Format: jobSpecFormat, Name: entries[i].Name, Config: one, Files: map[string]string{}}
		if b.IsRound() {
			spec.Round = &roundSpec{Config: b.config, DigestEvery: file.DigestEvery}
			if config.Refers(file.Heartbeat.Text) {
				spec.Round.Heartbeat = file.Heartbeat
			}
		}
		if err := cmp.Or(refuseSecrets(&spec), refuseLocalLogs(&spec), b.attach(&spec, filepath.Dir(file.File))); err != nil {
			return nil, err
		}
		b.specs = append(b.specs, spec)
	}
	return b, nil
}

// IsRound reports whether the batch checks every site of its configuration.
func (b *Batch) IsRound() bool { return b.whole && b.task == Monitor }

func noEnvironment(string) string { return "" }

// Sites names a configuration's sites, in the same way on every machine.
func Sites(file *config.Config) ([]config.Entry, error) {
	bare := *file
	bare.Out, bare.Parallel = config.Value{}, config.Value{}
	p, err := bare.Expand(noEnvironment)
	if err != nil {
		return nil, err
	}
	for i, site := range file.Sites {
		switch {
		case config.Refers(site.Name.Text) || site.Name.Text == "" && config.Refers(site.URL.Text+site.Values["base_url"].Text()):
			return nil, file.ErrorAt(site.URL.Line, `a fleet must know this site's name without the environment: give it a "name" with no ${NAME} in it`)
		case filepath.IsAbs(p.Entries[i].Settings.Address):
			return nil, file.ErrorAt(site.URL.Line, "workers cannot reach a folder of built files: give the site's address, or use audit --config")
		}
	}
	return p.Entries, nil
}

// refuseLocalLogs refuses logs on the machine that submits: they are too large for the queue, and hold visitors' addresses.
func refuseLocalLogs(spec *jobSpec) error {
	own := spec.Config.Sites[0].Values
	for _, path := range slices.Concat(own["logs"], own["ranges"], spec.Config.Defaults.Values["ranges"]) {
		if !config.Refers(path.Text) {
			return spec.Config.ErrorAt(path.Line, "a fleet sends no logs or ranges to its workers: put them where every worker can read them, and give that path as ${NAME}")
		}
	}
	return nil
}

// attach reads a job spec's files. A path with a ${NAME} in it is one on the worker.
func (b *Batch) attach(spec *jobSpec, dir string) error {
	for _, value := range spec.paths() {
		path := strings.TrimSpace(value.Text)
		if path == "" || config.Refers(path) || weburl.HasScheme(path) {
			continue
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		digest, err := b.add(path)
		if err != nil {
			return spec.Config.ErrorAt(value.Line, err.Error())
		}
		spec.Files[value.Text] = digest
	}
	return nil
}

func (b *Batch) add(path string) (digest string, err error) {
	if digest, known := b.read[path]; known {
		return digest, nil
	}
	content, err := settings.ReadWhole(path, nil, maxFileBytes)
	switch {
	case errors.Is(err, sheet.ErrTooLarge):
		return "", fmt.Errorf("%s is over %d MB, too large for the queue: put it on the workers, and give its path there as ${NAME}", path, maxFileBytes>>20)
	case err != nil:
		return "", err
	case privateKey.Match(content):
		return "", fmt.Errorf("%s holds a private key, which would be stored in the queue: take it out, as only the certificate is needed", path)
	}
	digest = fmt.Sprintf("%x", sha256.Sum256(content))
	b.read[path], b.files[digest] = digest, content
	return digest, nil
}
