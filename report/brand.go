package report

import (
	"encoding/base64"
	"fmt"
	"html/template"
	"mime"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/image/colornames"
)

// MaxLogoBytes leaves room for the rest of a report within its size limit.
const MaxLogoBytes = 500 << 10

// A Brand is an agency's name, logo and colour, for its reports. The zero Brand is robotaudit's own.
type Brand struct {
	Name   string       `json:"name,omitempty"`
	Logo   template.URL `json:"logo,omitempty"` // a data: URL
	Colour template.CSS `json:"colour,omitempty"`
}

var hexColour = regexp.MustCompile(`^#?([0-9a-f]{3}|[0-9a-f]{6})$`)

// NewBrand checks a colour and reads a logo. Any of the three may be empty.
func NewBrand(name, logoFile, colour string) (Brand, error) {
	brand := Brand{Name: name}
	colour = strings.ToLower(strings.TrimSpace(colour))
	if _, named := colornames.Map[colour]; named {
		brand.Colour = template.CSS(colour)
	} else if hexColour.MatchString(colour) {
		brand.Colour = template.CSS("#" + strings.TrimPrefix(colour, "#"))
	} else if colour != "" {
		return brand, fmt.Errorf("the brand colour %q is no colour: write it like \"#0b5fff\"", colour)
	}
	if logoFile == "" {
		return brand, nil
	}

	mediaType := mime.TypeByExtension(filepath.Ext(logoFile))
	if !strings.HasPrefix(mediaType, "image/") {
		return brand, fmt.Errorf("the logo %s is no image: give a PNG, JPEG, SVG or WebP file", logoFile)
	}
	if info, err := os.Stat(logoFile); err == nil && info.Size() > MaxLogoBytes {
		return brand, fmt.Errorf("the logo %s is over %d KB: give a smaller copy", logoFile, MaxLogoBytes>>10)
	}
	logo, err := os.ReadFile(logoFile)
	if err != nil {
		return brand, fmt.Errorf("reading the logo: %w", err)
	}
	// In an img element even an SVG runs no script and loads nothing.
	brand.Logo = template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(logo))
	return brand, nil
}
