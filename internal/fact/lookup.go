package fact

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/sheet"
)

const lookupHint = "write it as 'data.xlsx!Sheet!B2'; list a workbook's cells with: tieout cells FILE"

// Locate finds the cell that a person means by data.xlsx!Sheet!B2, whatever it
// holds. The file and the sheet may be left out where only one fits.
func (s *Set) Locate(name string) (Ref, *sheet.Sheet, error) {
	cut := strings.LastIndex(name, "!")
	row, col, ok := sheet.ParseAddress(strings.ToUpper(name[cut+1:]))
	if !ok {
		return Ref{}, nil, problem.New("bad_input", "%q does not end in a cell's address", name).WithHint(lookupHint)
	}
	// Excel's own spellings are 'P&L'!B2 and '[data.xlsx]P&L'!B2.
	plain := func(spelling string) string {
		spelling = strings.ReplaceAll(strings.ReplaceAll(spelling, "'", ""), "[", "")
		return norm.NFC.String(strings.ReplaceAll(strings.ReplaceAll(spelling, "]", "!"), `\`, "/"))
	}
	within := plain(name[:max(cut, 0)])
	var sheets []*sheet.Sheet
	var refs []Ref
	for _, source := range s.Sources {
		file, base := plain(source.File), plain(path.Base(source.File))
		for _, candidate := range source.Workbook.Sheets {
			own := plain(candidate.Name)
			spellings := []string{"", own, file, file + "!" + own, base + "!" + own}
			if slices.ContainsFunc(spellings, func(spelling string) bool { return strings.EqualFold(spelling, within) }) {
				sheets, refs = append(sheets, candidate), append(refs, Ref{File: source.File, Sheet: candidate.Name, Cell: sheet.Address(row, col)})
			}
		}
	}
	switch {
	case len(refs) == 0:
		return Ref{}, nil, problem.New("not_found", "%s: the project's sources have no such file and sheet", name).WithHint(lookupHint)
	case len(refs) > 1:
		return Ref{}, nil, problem.New("ambiguous", "%s could be %s or %s", name, refs[0], refs[1]).WithHint(lookupHint)
	}
	return refs[0], sheets[0], nil
}

// Named is [Set.Locate] for a cell that must hold a number.
func (s *Set) Named(name string) (Fact, error) {
	ref, within, err := s.Locate(name)
	if err != nil {
		return Fact{}, err
	}
	if found, ok := s.At(ref); ok {
		return found, nil
	}
	holds := "is empty"
	row, col, _ := sheet.ParseAddress(ref.Cell)
	if c, filled := within.At(row, col); filled && c.Kind == sheet.Unknown {
		holds = "has no value: " + within.Strings[c.String]
	} else if filled {
		holds = "holds " + say.Quote(say.Clip(within.Text(c), 40)) + ", which is a heading or not a number"
	}
	return Fact{}, problem.New("not_a_number", "%s %s", ref, holds).WithHint(lookupHint)
}
