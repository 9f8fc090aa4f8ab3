package layout

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// widthsFile is written by tools/font_widths.py. Its first line lists
// characters. Four lines follow for each family (regular, bold, italic, both),
// with each character's advance in thousandths of the size, or 0 if it has none.
//
//go:embed widths.txt
var widthsFile string

type widthTable struct {
	column   map[rune]int
	families map[string][][]int
}

var widths = sync.OnceValue(func() widthTable {
	table := widthTable{map[rune]int{}, map[string][][]int{}}
	characters, faces, _ := strings.Cut(widthsFile, "\n")
	for i, r := range []rune(characters) {
		table.column[r] = i
	}
	for line := range strings.Lines(faces) {
		fields := strings.Fields(line)
		advances := make([]int, len(fields)-1)
		for i := range advances {
			advances[i], _ = strconv.Atoi(fields[i+1])
		}
		table.families[fields[0]] = append(table.families[fields[0]], advances)
	}
	return table
})

const arial = "liberationsans"

// sameWidths returns the family in widthsFile that a typeface is, or was drawn to the widths of.
func sameWidths(typeface string) string {
	switch typeface {
	case "calibri", "carlito":
		return "carlito"
	case "cambria", "caladea":
		return "caladea"
	case "arial", "helvetica", "arimo", "liberation sans", "arialmt":
		return arial
	case "arial narrow", "liberation sans narrow":
		return "liberationsansnarrow"
	case "times new roman", "times", "tinos", "liberation serif":
		return "liberationserif"
	case "courier new", "courier", "cousine", "liberation mono":
		return "liberationmono"
	case "georgia", "gelasio":
		return "gelasio-latin"
	case "century gothic":
		return "texgyreadventor"
	case "bookman old style":
		return "texgyrebonum"
	case "book antiqua", "palatino":
		return "texgyrepagella"
	case "century schoolbook":
		return "texgyreschola"
	case "dejavu sans", "open sans", "roboto", "lato", "inter":
		return strings.ReplaceAll(typeface, " ", "")
	}
	return ""
}

// similarWidths returns the family that stands in for a typeface whose widths are not known.
func similarWidths(typeface string) string {
	has := func(words ...string) bool {
		for _, word := range words {
			if strings.Contains(typeface, word) {
				return true
			}
		}
		return false
	}
	switch {
	case has("narrow", "cond", "compressed", "bebas", "oswald", "agency"):
		return "liberationsansnarrow"
	case has("calibri", "corbel", "candara", "gill sans", "tw cen", "source sans", "myriad"):
		return "carlito"
	case has(" mono", "monaco", "menlo", "consol", " code"):
		return "liberationmono"
	case has("verdana", "montserrat", "lucida sans", "arial black"):
		return "dejavusans"
	case has("garamond", "times", "baskerville", "perpetua", "goudy"):
		return "liberationserif"
	}
	return arial
}

// A face gives the advances of one typeface in one style.
type face struct {
	advances, fallback []int
	exact              bool
}

func (f Font) face() face {
	name := strings.ToLower(strings.TrimSpace(f.Name))
	family := sameWidths(name)
	exact := family != ""
	if !exact {
		family = similarWidths(name)
	}
	style := 0
	if f.Bold {
		style++
	}
	if f.Italic {
		style += 2
	}
	return face{widths().families[family][style], widths().families[arial][style], exact}
}

// advance returns a character's width as a share of the size, and whether it is more than a guess.
func (f face) advance(r rune) (em float64, known bool) {
	i, listed := widths().column[r]
	if !listed {
		switch {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Cc):
			return 0, true
		case isWide(r):
			return 1, true
		case unicode.IsSpace(r):
			return f.advance(' ')
		}
		i, listed = widths().column[[]rune(norm.NFD.String(string(r)))[0]]
	}
	switch {
	case listed && f.advances[i] > 0:
		return float64(f.advances[i]) / 1000, f.exact
	case listed && f.fallback[i] > 0:
		return float64(f.fallback[i]) / 1000, false
	}
	return 0.5, false
}

// isWide reports whether r fills a square, as Chinese, Japanese and Korean characters do in every font.
func isWide(r rune) bool {
	if r < 0x1100 {
		return false
	}
	kind := width.LookupRune(r).Kind()
	return kind == width.EastAsianWide || kind == width.EastAsianFullwidth
}
