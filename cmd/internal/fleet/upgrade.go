package fleet

import (
	"encoding/json"
	"errors"
	"strings"

	"robotaudit/cmd/internal/config"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher/agents"
)

// parseJobSpec reads the stored JSON of any format so far.
func parseJobSpec(stored []byte, known agents.Catalogue) (*jobSpec, error) {
	spec := &jobSpec{Config: config.Config{Catalogue: known}}
	switch err := json.Unmarshal(stored, spec); {
	case err != nil:
		return nil, err
	case spec.Format > jobSpecFormat:
		return nil, errors.New("the job was submitted by a newer robotaudit: upgrade this worker")
	case spec.Format == jobSpecFormat:
		return spec, nil
	}
	var old struct {
		Config struct {
			Defaults format1Settings
			Sites    [1]format1Settings
		}
	}
	err := json.Unmarshal(stored, &old)
	spec.Config.Defaults.Values, spec.Config.Sites[0].Values = old.Config.Defaults.values(), old.Config.Sites[0].values()
	return spec, err
}

// format1Settings have a field for each setting, named "MaxPages" for max_pages, that holds a value or a list.
type format1Settings map[string]json.RawMessage

func (old format1Settings) values() map[string]config.List {
	values := map[string]config.List{}
	for _, setting := range new(settings.Site).Table() {
		for field, stored := range old {
			var one config.Value
			var several config.List
			switch {
			case !strings.EqualFold(field, strings.ReplaceAll(setting.Key, "_", "")):
			case json.Unmarshal(stored, &several) == nil && several != nil:
				values[setting.Key] = several
			case json.Unmarshal(stored, &one) == nil && one.Text != "":
				values[setting.Key] = config.List{one}
			}
		}
	}
	return values
}
