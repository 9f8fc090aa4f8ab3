package docx

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/splice"
	"github.com/tieout/tieout/internal/office/xmltree"
)

const mathSpace = "http://schemas.openxmlformats.org/officeDocument/2006/math"

// holdLoose is for text outside any run, which the format forbids and a tracked change cannot mark.
const holdLoose = "the file stores this text in a way that Word does not write; change it in Office"

// A line is a paragraph whose runs are being read.
type line struct {
	*splice.Paragraph
	// lift is how far the last text is moved off the baseline, in points.
	lift float64
	// contents says that the last text is in a table of contents.
	contents bool
}

func (r *reader) paragraph(at flow.Place, n xmltree.Node) {
	format := r.styles.paragraph(n.Child(w, "pPr"))
	runsOn := hasRemoval(n.Child(w, "pPr", "rPr"))
	if runsOn && !hasCurrentRun(n) {
		return
	}
	at.Role, at.Level = format.role(), format.listLevel
	if at.Role == doc.Heading {
		at.Level = format.outline
	}
	index := len(r.Paragraphs)
	l := &line{Paragraph: r.AddParagraph(at, n)}
	r.inline(at, l, format.characters, n)
	r.Paragraphs[index].Trackable, r.Paragraphs[index].Pending = true, l.Pending()
	if l.contents {
		r.Paragraphs[index].Role, r.Paragraphs[index].Level = doc.Contents, format.listLevel
	}

	if r.runOn != nil {
		r.runOn.Join(l.Paragraph)
	}
	if r.runOn = nil; runsOn {
		r.runOn = l.Paragraph
	}
}

func hasCurrentRun(parent xmltree.Node) bool {
	for n := range parent.Children() {
		if n.Local() == "r" || !isRemoved(n) && hasCurrentRun(n) {
			return true
		}
	}
	return false
}

// inline reads the runs inside parent, and what is inside those.
func (r *reader) inline(at flow.Place, l *line, format characters, parent xmltree.Node) {
	for n := range parent.Children() {
		switch n.In(w) {
		case "pPr", "rPr", "del", "moveFrom", "rt", "instrText":
		case "r":
			own, properties := at, n.Child(w, "rPr")
			own.Bold = toggle(properties, "b", false)
			r.inline(own, l, r.styles.run(format, properties), n)
		case "sdt":
			r.inline(r.inControl(at, n), l, format, n.Child(w, "sdtContent"))
		case "fldChar":
			// A field with no result may still show something, such as a symbol or a tick box.
			if r.fields.endsBare(n) {
				l.AddBreak()
			}
		case "footnoteReference", "endnoteReference", "footnoteRef", "endnoteRef", "pgNum",
			"dayShort", "dayLong", "monthShort", "monthLong", "yearShort", "yearLong":
			l.AddBreak()
		case "drawing", "pict", "object", "contentPart", "subDoc":
			if !floats(n) {
				l.AddBreak()
			}
			r.graphics(beside(at), n)
		case "t", "tab", "ptab", "br", "cr", "noBreakHyphen", "sym":
			traits := at.Traits
			if !parent.Is(w, "r") {
				traits.Hold = cmp.Or(traits.Hold, holdLoose)
			}
			r.characters(traits, l, format, n)
		default:
			r.wrapper(at, l, format, n)
		}
	}
}

// wrapper reads any other element in a paragraph: a hyperlink, smart tag, insertion or the like.
func (r *reader) wrapper(at flow.Place, l *line, format characters, n xmltree.Node) {
	switch {
	case n.In(mathSpace) != "":
		l.AddBreak()
		r.AddObject(at, doc.Embedded, "equation")
	case flow.IsAlternatives(n):
		r.Alternatives(n, func(form xmltree.Node, listed bool) {
			own, into := at, l
			if hasOwnText(form) {
				own.Hold = cmp.Or(at.Hold, flow.HoldCopy)
			}
			if !listed {
				into = &line{Paragraph: &splice.Paragraph{}}
			}
			r.inline(own, into, format, form)
		})
	default:
		at.Traits.Pending = splice.IsOwnInsertion(n)
		r.inline(at, l, format, n)
	}
}

// hasOwnText reports whether there is text in parent that is not in a text box.
func hasOwnText(parent xmltree.Node) bool {
	for n := range parent.Children() {
		if n.Is(w, "t") || n.Local() != "txbxContent" && hasOwnText(n) {
			return true
		}
	}
	return false
}

// characters reads an element that is text or stands for a character.
func (r *reader) characters(traits splice.Traits, l *line, format characters, n xmltree.Node) {
	field := r.fields.at(n.Order())
	if field.instruction || !r.SpendRun() {
		return
	}
	traits.Field, traits.Raised, traits.Invisible = field.result, format.raised, traits.Invisible || format.hidden
	// Converters from PDF make a superscript by lifting a run, and nudge ordinary text too.
	const visibleLift = 2
	if math.Abs(format.lift-l.lift) >= visibleLift && l.Text() != "" {
		l.AddBreak()
	}
	l.lift, l.contents = format.lift, field.contents

	switch n.Local() {
	case "t":
		l.AddText(n, traits)
	case "tab", "ptab":
		l.AddSymbol('\t', traits)
	case "br", "cr":
		l.AddSymbol('\n', traits)
	case "noBreakHyphen":
		l.AddSymbol('\u2011', traits)
	case "sym":
		l.AddSymbol(symbol(n.Attr(w, "font"), n.Attr(w, "char")), traits)
	}
}

// symbol returns the character that a w:sym shows. The glyphs of fonts such as
// Wingdings have no such character, and keep their codes in the private use area.
func symbol(font, code string) rune {
	const privateUse = 0xF000
	parsed, err := strconv.ParseUint(code, 16, 16)
	char := rune(parsed)
	if err != nil || char < ' ' || unicode.Is(unicode.Cs, char) {
		return unicode.ReplacementChar
	}
	if strings.EqualFold(font, "Symbol") {
		if known, ok := symbolFont(char &^ privateUse); ok {
			return known
		}
		return char | privateUse
	}
	if strings.Contains(strings.ToLower(font), "dings") {
		return char | privateUse
	}
	return char
}

// symbolFont knows the characters of the Symbol font that stand in or beside figures.
func symbolFont(code rune) (char rune, ok bool) {
	const codes, chars = "\u002D\u007E\u00A0\u00A3\u00B0\u00B1\u00B3\u00B4\u00B7\u00BB", "−∼€≤°±≥×•≈"
	for i, known := range []rune(codes) {
		if code == known {
			return []rune(chars)[i], true
		}
	}
	return code, strings.ContainsRune(" %()+,./0123456789:<=>", code)
}
