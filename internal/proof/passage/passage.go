// Package passage turns what a tool returned into pieces that figures can be
// checked against: tables, and stretches of prose.
//
// [Cut] finds them in whatever form the tool used. [Typed] blanks the numbers
// that the agent itself supplied. [Keys] and [Choose] pick, from any amount of
// evidence, the few passages that are worth reading closely.
package passage

import (
	"cmp"
	"strings"

	"github.com/tieout/tieout/internal/proof/markup"
)

// Origin is where evidence came from. Its JSON is stored.
type Origin struct {
	// Tool is the host's name for the tool, or [Owner].
	Tool string `json:"tool"`
	// Where is the file, the address or the command.
	Where string `json:"where,omitempty"`
}

// Owner is the Tool of what the owner said.
const Owner = "owner"

func (o Origin) String() string {
	if o.Tool == Owner {
		return cmp.Or(o.Where, "what you said")
	}
	return cmp.Or(o.Where, o.Tool)
}

// Passage is a table, or some paragraphs. Its JSON is stored.
type Passage struct {
	Origin
	// Title is the name of its sheet, or the heading that it stands under.
	Title string `json:"title,omitempty"`
	// Table says that Text is rows with tabs between their cells. If not, each line is a paragraph.
	Table bool   `json:"table,omitempty"`
	Text  string `json:"text"`
}

// The sizes in bytes at which passages are cut.
const (
	proseSize = 2 << 10
	tableSize = 16 << 10
	labelSize = 300
)

// Cut returns the passages of a tool's result that hold a number.
func Cut(origin Origin, result string) []Passage {
	c := &cutter{origin: origin}
	c.any(strings.TrimPrefix(result, "\uFEFF"), 0)
	c.flush()
	return c.passages
}

// cutter gathers lines into passages.
type cutter struct {
	origin   Origin
	title    string
	passages []Passage

	prose strings.Builder
	// recent are the last few short lines, which may be the title of a table that follows them.
	recent []string
	// rows are those of the open table.
	rows []string
}

// any reads a text that may be JSON, HTML or lines.
func (c *cutter) any(text string, depth int) {
	text = withoutLineNumbers(text)
	if values, rest := parseJSON(text, depth); len(values) > 0 {
		for _, v := range values {
			c.value(nil, v, depth+1)
		}
		text = rest
	}
	if isHTML(text) {
		text = htmlLines(text)
	}
	c.lines(text)
}

func (c *cutter) lines(text string) {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	rows := rowsOf(lines)
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		switch title, isHeading := heading(line); {
		case rows[i] != nil:
			c.row(rows[i])
		case markup.IsRule(line):
		case isHeading:
			c.section(title)
		default:
			start := i
			for i+1 < len(lines) && rows[i+1] == nil && markup.Wraps(lines[i], lines[i+1]) {
				i++
			}
			c.paragraph(strings.Join(lines[start:i+1], " "))
		}
	}
}

// heading reads a Markdown heading, or the line with which Hermes starts a sheet.
func heading(line string) (string, bool) {
	title := strings.TrimLeft(line, "#")
	if title == line || !strings.HasPrefix(title, " ") || len(title) > labelSize {
		return "", false
	}
	return strings.TrimPrefix(strings.Trim(title, " ─*"), "Sheet: "), true
}

// section starts a new passage under a title.
func (c *cutter) section(title string) {
	c.flush()
	c.title = title
	if hasDigit(title) { // a headline may state a figure
		c.addProse(title)
	}
}

func (c *cutter) paragraph(text string) {
	const mostRecent = 8
	if len(text) > labelSize || len(c.recent) == mostRecent {
		c.flushTable()
	}
	if len(text) > labelSize {
		c.recent = nil
	} else if c.recent = append(c.recent, strings.TrimRight(text, " \t")); len(c.recent) > mostRecent {
		c.recent = c.recent[1:]
	}
	for len(text) > proseSize {
		cut := cmp.Or(strings.LastIndex(text[:proseSize], ". ")+1, strings.LastIndex(text[:proseSize], " ")+1, proseSize)
		cut = max(cut, proseSize/4)
		c.addProse(text[:cut])
		text = text[cut:]
	}
	c.addProse(text)
}

func (c *cutter) addProse(text string) {
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	if c.prose.Len()+len(text) > proseSize {
		c.flushProse()
	}
	c.prose.WriteString(text)
	c.prose.WriteByte('\n')
}

// row adds a row to the open table. Short lines before it are titles, or the headings of its sections.
func (c *cutter) row(cells []string) {
	for i, cell := range cells {
		if strings.ContainsAny(cell, "\t\r\n") {
			cells[i] = strings.Join(strings.Fields(cell), " ")
		}
		if hasDigit(cell) && strings.Count(cell, " ") >= 5 { // a sentence in a cell
			c.addProse(cell[:min(len(cell), proseSize)])
		}
	}
	c.rows = append(append(c.rows, c.recent...), strings.Join(cells, "\t"))
	c.recent = nil
}

func (c *cutter) flush() {
	c.flushTable()
	c.flushProse()
	c.recent = nil
}

func (c *cutter) flushProse() {
	c.add(c.prose.String(), false)
	c.prose.Reset()
}

// flushTable cuts a long table into pieces, each under the table's headings.
func (c *cutter) flushTable() {
	rows := c.rows
	c.rows = nil
	var piece strings.Builder
	for i, row := range rows {
		if piece.Len() > tableSize {
			c.add(piece.String(), true)
			piece.Reset()
			piece.WriteString(headings(rows[:i]))
		}
		piece.WriteString(row)
		piece.WriteByte('\n')
	}
	c.add(piece.String(), true)
}

// headings returns the rows above a table's first row of numbers.
func headings(rows []string) string {
	const most = 12
	var head strings.Builder
	seenRow := false
	for _, row := range rows[:min(len(rows), most)] {
		_, cells, isRow := strings.Cut(row, "\t")
		if isRow && seenRow && hasAmount(cells) || head.Len()+len(row) > tableSize/4 {
			break
		}
		seenRow = seenRow || isRow
		head.WriteString(row + "\n")
	}
	return head.String()
}

func (c *cutter) add(text string, table bool) {
	if hasDigit(text) {
		c.passages = append(c.passages, Passage{c.origin, c.title, table, strings.ToValidUTF8(text, "\uFFFD")})
	}
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// hasAmount reports whether text has a number that is not a year or part of a name.
func hasAmount(text string) bool {
	for n := range numbers(text) {
		if !n.isName(text) {
			return true
		}
	}
	return false
}
