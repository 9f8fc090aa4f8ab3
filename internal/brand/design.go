package brand

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/tieout/tieout/internal/textfile"
)

// FromDesign returns the tokens that a DESIGN.md gives, in YAML front matter,
// CSS, a table or a list. What it does not give is left empty. Only colours
// and the names of fonts are taken, so none of its prose reaches an agent or a file.
func FromDesign(data []byte) Brand {
	var accent, ink, muted choice[Colour]
	var body, heading choice[string]
	var section, parent words
	for line := range strings.Lines(textfile.Decode(data[:min(len(data), MaxSize)])) {
		line = plainly(line)
		if strings.HasPrefix(line, "#") && strings.HasPrefix(strings.TrimLeft(line, "#"), " ") {
			section = wordsOf(line)
			continue
		}
		if strings.HasSuffix(line, ":") {
			parent = wordsOf(line)
		}
		const longestToken = 400
		if len(line) > longestToken {
			continue
		}
		if colour, name, role, found := colourIn(line); found {
			accent.offer(colour, accentRank(colour, name, role))
			ink.offer(colour, inkRank(colour, name, role))
			muted.offer(colour, mutedRank(colour, name, role))
		} else if font, name := fontIn(line, section); font != "" {
			if !slices.ContainsFunc(name, func(w string) bool { return w != "font" && w != "family" }) {
				name = parent
			}
			switch {
			case name.any("mono monospace code icon icons data"):
			case name.any("heading headings headline headlines display title h1"):
				heading.offer(font, 1)
			case name.any("body base text sans ui primary"):
				body.offer(font, 2)
			default:
				body.offer(font, 1)
			}
		}
	}
	b := Brand{Accent: accent.value, Ink: ink.value, Font: body.value, HeadingFont: heading.value}
	if muted.value != "" {
		b.Muted = muted.value.Readable()
	}
	return b
}

// choice keeps the first of the values that rank highest. Rank 0 is no candidate.
type choice[T any] struct {
	value T
	rank  int
}

func (c *choice[T]) offer(value T, rank int) {
	if rank > c.rank {
		c.value, c.rank = value, rank
	}
}

type words []string

// wordsOf splits prose, kebab-case and camelCase alike.
func wordsOf(text string) words {
	var spaced strings.Builder
	previous := ' '
	for _, r := range text {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func (w words) any(list string) bool {
	for wanted := range strings.FieldsSeq(list) {
		if slices.Contains(w, wanted) {
			return true
		}
	}
	return false
}

const (
	textWords   = "text ink foreground fg"
	quietWords  = "muted secondary subtle dim soft caption captions variant"
	stateWords  = "hover active pressed disabled error danger warning success destructive inverse border outline shadow"
	groundWords = "bg background surface canvas container"
)

func accentRank(c Colour, name, role words) int {
	const leastChroma = 24
	switch {
	case c.chroma() < leastChroma, Contrast(c, White) < 1.3, name.any(stateWords + " " + textWords + " " + groundWords + " on"):
		return 0
	case name.any(quietWords + " light dark tertiary fixed"):
		return 1
	case name.any("primary brand"):
		return 5
	case name.any("accent"):
		return 4
	case role.any("brand accent cta ctas"), role.any("primary") && !role.any(textWords+" "+groundWords):
		return 3
	case name.any("link"), role.any("link links"):
		return 2
	}
	return 0
}

// inkRank passes over the pale text of a dark theme.
func inkRank(c Colour, name, role words) int {
	switch {
	case Contrast(c, White) < 7, name.any(stateWords + " " + quietWords + " tertiary accent brand link"):
		return 0
	case name.any("on"):
		if name.any("surface background") {
			return 2
		}
	case name.any(textWords) && !name.any("primary") || name.any("text"):
		return 2
	case !name.any(groundWords) && role.any("text headings") && !role.any(quietWords):
		return 1
	}
	return 0
}

func mutedRank(c Colour, name, role words) int {
	contrast := Contrast(c, White)
	switch {
	case contrast < 3, contrast > 11, name.any(stateWords), name.any(groundWords) && !name.any("on"):
		return 0
	case name.any("muted"):
		return 3
	case name.any(quietWords) && name.any(textWords+" on"):
		return 2
	case role.any(quietWords) && role.any("text captions"):
		return 1
	}
	return 0
}

var colourPattern = sync.OnceValue(func() *regexp.Regexp {
	const number = `\s*([0-9.]{1,8})(%|deg)?\s*,?`
	return regexp.MustCompile(`(?i)(#[0-9a-f]{6}|#[0-9a-f]{3})\b|\b(rgb|hsl|oklch)a?\(` + number + number + number + `\s*(?:/?\s*1(?:\.0)?\s*)?\)`)
})

// colourIn returns a line's first opaque colour, with the words before it and those after.
func colourIn(line string) (c Colour, name, role words, found bool) {
	at := colourPattern().FindStringSubmatchIndex(line)
	if at == nil {
		return "", nil, nil, false
	}
	const longestName = 8
	if name, role = wordsOf(line[:at[0]]), wordsOf(line[at[1]:]); len(name) > longestName {
		return "", nil, nil, false // a sentence, whose words may be about anything
	}
	if text := line[at[0]:at[1]]; len(text) == len("#123") && strings.Trim(text, "#0123456789") == "" && strings.Count(text, text[1:2]) < 3 {
		return "", nil, nil, false // a ticket's number
	}
	group := func(n int) string { return line[max(at[2*n], 0):max(at[2*n+1], 0)] }
	number := func(n int, full float64) float64 {
		v, _ := strconv.ParseFloat(group(n), 64)
		if group(n+1) == "%" {
			v *= full / 100
		}
		return v
	}
	switch strings.ToLower(group(2)) {
	case "rgb":
		c = RGB{number(3, 255) / 255, number(5, 255) / 255, number(7, 255) / 255}.Colour()
	case "hsl":
		c = FromHSL(number(3, 360), number(5, 100)/100, number(7, 100)/100).Colour()
	case "oklch":
		c = fromOKLCH(number(3, 1), number(5, 0.4), number(7, 360))
	default:
		c, _ = ParseColour(group(1))
	}
	return c, name, role, true
}

// fontIn returns the first font that a line such as "Body font: Inter, sans-serif" names, with the words before it.
func fontIn(line string, section words) (font string, name words) {
	line = strings.TrimLeft(line, "|-* ")
	at := strings.IndexAny(line, ":|")
	if at < 0 {
		return "", nil
	}
	name, value := wordsOf(line[:at]), strings.TrimLeft(line[at+1:], " *`'\"")
	named := name.any("font typeface") || section.any("font fonts typography typeface") && name.any("primary body heading headings headlines display sans ui")
	if !named || len(name) > 4 || name.any("size sizes weight weights scale feature features color colour style smoothing loading") {
		return "", nil
	}
	if end := strings.IndexAny(value, ",;(|`'\"*—–"); end >= 0 {
		value = value[:end]
	}
	font = strings.TrimSpace(value)
	parts := strings.Fields(font)
	lower := func(part string) bool { return unicode.IsLower([]rune(part)[0]) }
	if !isFontName(font) || !unicode.IsLetter([]rune(font)[0]) || slices.ContainsFunc(parts, lower) || wordsOf(font).any("system mono bold regular") {
		return "", nil
	}
	return font, name
}
