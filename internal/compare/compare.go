// Package compare shows a person how two versions of a file differ: a text
// file by its lines, a document by its paragraphs and a workbook by its cells.
// It always says what it has not shown.
package compare

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/dustin/go-humanize"

	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/office/scene"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/textfile"
)

// The limits on what is shown.
const (
	maxLines     = 4000
	maxLineRunes = 2000
	maxTextBytes = 4 << 20
)

// Difference is how two versions differ.
type Difference struct {
	// Lines start with "+", "-", a space, or "@@" where lines are passed over.
	Lines string `json:"lines"`
	// Caveats say what differs and is not among the lines.
	Caveats []string `json:"caveats"`
}

// Files compares two versions of the file that has a name. A version that does not exist is nil.
func Files(name string, before, after []byte) (d Difference) {
	if bytes.Equal(before, after) {
		return d
	}
	var lines []string
	var err error
	switch {
	case office.IsWorkbook(name):
		lines, err = workbooks(before, after)
	case scene.IsPage(name):
		lines, err = pages(before, after)
	case office.IsDocument(name):
		lines, err = documents(before, after)
	default:
		lines, err = texts(before, after)
	}
	if err != nil {
		d.Caveats = []string{fmt.Sprintf("The contents cannot be shown: %v. The size goes from %s to %s.",
			err, humanize.Bytes(uint64(len(before))), humanize.Bytes(uint64(len(after))))}
		return d
	}
	if len(lines) > maxLines {
		lines, d.Caveats = lines[:maxLines], append(d.Caveats, "Only the first "+say.Count(maxLines, "line")+" of the difference are shown.")
	}
	clipped := false
	for i, line := range lines {
		if len(line) > maxLineRunes && len([]rune(line)) > maxLineRunes {
			lines[i], clipped = string([]rune(line)[:maxLineRunes])+"…", true
		}
	}
	if clipped {
		d.Caveats = append(d.Caveats, "Lines are cut off after "+say.Count(maxLineRunes, "character")+".")
	}
	d.Lines = strings.Join(lines, "\n")
	switch {
	case scene.IsPage(name):
	case office.IsWorkbook(name) || office.IsDocument(name):
		d.Caveats = append(d.Caveats, otherParts(before, after)...)
	case len(lines) == 0:
		d.Caveats = append(d.Caveats, "The text is the same; its line endings or its encoding differ.")
	}
	return d
}

func texts(before, after []byte) ([]string, error) {
	if max(len(before), len(after)) > maxTextBytes {
		return nil, fmt.Errorf("it is larger than %d MB", maxTextBytes>>20)
	}
	old, now := textfile.Decode(before), textfile.Decode(after)
	if strings.ContainsRune(old, 0) || strings.ContainsRune(now, 0) {
		return nil, errors.New("it is not text")
	}
	const context = 3
	return unified(old, now, context)
}

func unified(before, after string, context int) ([]string, error) {
	diff, err := udiff.ToUnified("", "", before, udiff.Lines(before, after), context)
	if diff == "" {
		return nil, err
	}
	const labels = 2
	return strings.Split(strings.TrimSuffix(diff, "\n"), "\n")[labels:], err
}

func documents(before, after []byte) ([]string, error) {
	var texts [2]strings.Builder
	for i, data := range [][]byte{before, after} {
		if data == nil {
			continue
		}
		d, err := office.ReadDocument(data)
		if err != nil {
			return nil, err
		}
		for _, p := range d.Paragraphs {
			if strings.TrimSpace(p.Text) == "" {
				continue
			}
			if p.Slide > 0 {
				fmt.Fprintf(&texts[i], "slide %d: ", p.Slide)
			}
			if p.Hidden {
				texts[i].WriteString("(hidden) ")
			}
			texts[i].WriteString(strings.ReplaceAll(p.Text, "\n", " ↵ ") + "\n")
		}
	}
	return unnumbered(unified(texts[0].String(), texts[1].String(), 1))
}

func unnumbered(lines []string, err error) ([]string, error) {
	for i, line := range lines {
		if strings.HasPrefix(line, "@@") {
			lines[i] = "@@" // a document's paragraphs have no numbers that a reader would know
		}
	}
	return lines, err
}

// otherParts names the parts of a package that differ, since only their text was compared.
func otherParts(before, after []byte) []string {
	if before == nil || after == nil {
		return nil
	}
	sums := map[string][2]string{}
	for i, data := range [][]byte{before, after} {
		archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return []string{"Formatting, pictures and macros are not compared."}
		}
		for _, part := range archive.File {
			both := sums[part.Name]
			both[i] = fmt.Sprint(part.CRC32, part.UncompressedSize64)
			sums[part.Name] = both
		}
	}
	var added, changed []string
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		switch both := sums[name]; {
		case strings.HasSuffix(name, "/") || both[0] == both[1]:
		case both[0] == "":
			added = append(added, name)
		default:
			changed = append(changed, name)
		}
	}
	caveat := "Formatting, pictures and macros are not compared."
	if len(changed) > 0 {
		caveat += " Parts that are changed or gone: " + say.List(changed) + "."
	}
	if len(added) > 0 {
		caveat += " New parts: " + say.List(added) + "."
	}
	return []string{caveat}
}
