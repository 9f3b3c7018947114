package sheet

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"
)

const workbookPart = "xl/workbook.xml"

var linkFormula = regexp.MustCompile(`^=?HYPERLINK\(\s*"([^"]+)"\s*[,)]`)

type position struct{ row, column int } // from 1

// hyperlinks are the targets of a sheet's linked cells. They are read from the
// XML here because excelize searches all of a sheet's links for each cell.
type hyperlinks map[position]string

func (h hyperlinks) add(reference, target string) error {
	first, _, _ := strings.Cut(reference, ":")
	column, row, err := excelize.CellNameToCoordinates(first)
	h[position{row: row, column: column}] = target
	return err
}

// readHyperlinks finds both kinds: inserted links and HYPERLINK formulas.
func readHyperlinks(archive fs.FS, part string) (hyperlinks, error) {
	content, err := fs.ReadFile(archive, part)
	if err != nil || !bytes.Contains(content, []byte("hyperlink ")) && !bytes.Contains(content, []byte("HYPERLINK(")) {
		return nil, err
	}
	targets, err := relationships(archive, part)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	links := hyperlinks{}
	decoder := xml.NewDecoder(bytes.NewReader(content))
	for err = nil; err == nil; {
		var token xml.Token
		token, err = decoder.Token()
		if start, ok := token.(xml.StartElement); ok && (start.Name.Local == "c" || start.Name.Local == "hyperlink") {
			err = links.decode(decoder, start, targets)
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return links, nil
}

// decode reads a cell or a hyperlink element.
func (h hyperlinks) decode(decoder *xml.Decoder, start xml.StartElement, targets map[string]string) error {
	var element struct {
		Cell    string `xml:"r,attr"`
		Formula string `xml:"f"`
		Range   string `xml:"ref,attr"`
		ID      string `xml:"id,attr"`
	}
	if err := decoder.DecodeElement(&element, &start); err != nil {
		return err
	}
	if match := linkFormula.FindStringSubmatch(element.Formula); match != nil {
		return h.add(element.Cell, match[1])
	}
	if element.ID != "" {
		return h.add(element.Range, targets[element.ID])
	}
	return nil
}

// sheetParts returns where in the archive each sheet is, by its name.
func sheetParts(archive fs.FS) (map[string]string, error) {
	var book struct {
		Sheets []struct {
			Name string `xml:"name,attr"`
			ID   string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	targets, err := relationships(archive, workbookPart)
	if err == nil {
		err = decodePart(archive, workbookPart, &book)
	}
	parts := map[string]string{}
	for _, sheet := range book.Sheets {
		part, isAbsolute := strings.CutPrefix(targets[sheet.ID], "/")
		if !isAbsolute {
			part = path.Join(path.Dir(workbookPart), part)
		}
		parts[sheet.Name] = part
	}
	return parts, err
}

// relationships returns what a part refers to, by id.
func relationships(archive fs.FS, part string) (map[string]string, error) {
	var list struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		}
	}
	err := decodePart(archive, path.Join(path.Dir(part), "_rels", path.Base(part)+".rels"), &list)
	targets := map[string]string{}
	for _, relationship := range list.Relationship {
		targets[relationship.ID] = relationship.Target
	}
	return targets, err
}

func decodePart[T any](archive fs.FS, part string, into *T) error {
	content, err := fs.ReadFile(archive, part)
	if err != nil {
		return err
	}
	return xml.Unmarshal(content, into)
}
