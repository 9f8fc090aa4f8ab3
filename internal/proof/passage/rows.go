package passage

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/proof/markup"
)

// rowsOf returns the cells of each line that is a row of a table, and nil for the others.
func rowsOf(lines []string) [][]string {
	rows := make([][]string, len(lines))
	for _, read := range []func(string) []string{tabbed, barred, bracketed} {
		for i, line := range lines {
			if rows[i] == nil && !markup.IsRule(line) {
				rows[i] = read(line)
			}
		}
	}
	separated(lines, rows, ';')
	separated(lines, rows, ',')
	aligned(lines, rows)
	return rows
}

func texts(line string, fields []markup.Field) []string {
	cells := make([]string, len(fields))
	for i, f := range fields {
		cells[i] = strings.ReplaceAll(line[f.Start:f.End], `""`, `"`)
	}
	return cells
}

func tabbed(line string) []string {
	if !strings.Contains(line, "\t") || !strings.Contains(strings.TrimLeft(line, "\t "), "\t") && strings.ContainsAny(line, "=;{") {
		return nil // code is indented with tabs
	}
	return strings.Split(line, "\t")
}

func barred(line string) []string {
	line = strings.ReplaceAll(line, "│", "|")
	fields := markup.PipeRow(line)
	if fields == nil && strings.Count(line, "|") > 1 && !strings.Contains(line, "||") { // as sqlite3 prints
		fields = markup.Fields(line, '|')
	}
	if len(fields) < 2 {
		return nil
	}
	cells := texts(line, fields)
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "**", "")
	}
	return cells
}

// bracketed reads a row as Python prints one: ('North', 812, None).
func bracketed(line string) []string {
	line = strings.TrimSpace(line)
	if len(line) < 2 || !slices.Contains([]string{"()", "[]"}, line[:1]+line[len(line)-1:]) || !strings.Contains(line, ", ") {
		return nil
	}
	var cells []string
	for rest := line[1 : len(line)-1]; rest != ""; {
		var cell string
		if quote := rest[:1]; quote == "'" || quote == `"` {
			cell, rest, _ = strings.Cut(rest[1:]+", ", quote+", ")
			rest = strings.TrimSuffix(rest, ", ")
		} else if cell, rest, _ = strings.Cut(rest, ", "); cell == "None" || cell == "nan" {
			cell = ""
		} else if _, err := strconv.ParseFloat(cell, 64); err != nil {
			return nil
		}
		if cells = append(cells, cell); len(cells) > maxColumns {
			return nil
		}
	}
	return cells
}

const maxColumns = 500

// separated finds runs of lines that are CSV. Prose has commas too, but it has a
// space after them, except inside a number.
func separated(lines []string, rows [][]string, separator byte) {
	for start := 0; start < len(lines); start++ {
		if rows[start] != nil || !separates(lines[start], separator) {
			continue
		}
		run := [][]string{texts(lines[start], markup.Fields(lines[start], separator))}
		for i := start + 1; i < len(lines) && rows[i] == nil && strings.IndexByte(lines[i], separator) >= 0; i++ {
			cells := texts(lines[i], markup.Fields(lines[i], separator))
			if len(cells) != len(run[0]) && !separates(lines[i], separator) {
				break
			}
			run = append(run, cells)
		}
		if len(run) > 1 || start > 1 && rows[start-2] != nil {
			start += copy(rows[start:], run) - 1
		}
	}
}

// separates reports whether a line has a separator that prose would not have.
func separates(line string, separator byte) bool {
	for i := 0; i < len(line); i++ {
		if line[i] != separator {
			continue
		}
		groups := separator == ',' && i > 0 && isDigit(line[i-1]) && digitsAt(line, i+1) == 3
		ends := i == len(line)-1 && (i == 0 || line[i-1] != separator)
		if !groups && !ends && !strings.HasPrefix(line[i+1:], " ") && !strings.Contains(line[:min(i, labelSize)], "://") {
			return true
		}
	}
	return false
}

// aligned finds runs of lines whose columns are set out with spaces, as pandas and pdftotext print them.
func aligned(lines []string, rows [][]string) {
	for start := 0; start < len(lines); start++ {
		var run [][]string
		width := 0
		for i := start; i < len(lines) && rows[i] == nil && !markup.IsRule(lines[i]); i++ {
			cells := spaced(lines[i])
			if len(cells) < 2 && (len(run) > 0 || len(cells) == 0 || !strings.HasPrefix(lines[i], "    ")) {
				break
			}
			run, width = append(run, cells), max(width, len(cells))
		}
		if width < 2 || width > maxColumns || len(run) < 2 && (start < 2 || rows[start-2] == nil) && !ruledBelow(lines, start) {
			start += max(len(run)-1, 0)
			continue
		}
		for i, cells := range run {
			// Numbers stand to the right, and so do headings that have nothing above the labels.
			at := 1
			if i == 0 && strings.HasPrefix(lines[start], "  ") {
				at = 0
			}
			rows[start+i] = slices.Insert(cells, at, make([]string, width-len(cells))...)
		}
		start += len(run) - 1
	}
}

func ruledBelow(lines []string, i int) bool { return i+1 < len(lines) && markup.IsRule(lines[i+1]) }

// spaced cuts a line wherever it has two spaces, unless they follow a sentence.
func spaced(line string) []string {
	var cells []string
	for cell := range strings.SplitSeq(line, "  ") {
		if cell = strings.TrimSpace(cell); strings.HasSuffix(cell, ".") && strings.Count(cell, " ") > 3 {
			return nil
		} else if cell != "" {
			cells = append(cells, cell)
		}
	}
	return cells
}

// withoutLineNumbers removes the numbers that tools put before lines: "12|", "12→", "    12\t" and grep's "file:12:".
func withoutLineNumbers(text string) string {
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	counted, previous := 0, 0
	for i, line := range lines {
		number, rest, sure := lineNumber(line)
		// A column of years or ranks also counts upwards, so a bare number and a tab must start from 1.
		if number > 0 && (sure || number == previous+1 && counted == i) {
			lines[i], previous = rest, number
			counted++
		}
	}
	if counted*2 <= len(lines) {
		return text
	}
	return strings.Join(lines, "\n")
}

// lineNumber reads the number at the start of a line. It is sure of one that data would not begin with.
func lineNumber(line string) (number int, rest string, sure bool) {
	trimmed := strings.TrimLeft(line, " ")
	if file, after, found := strings.Cut(trimmed[:min(len(trimmed), labelSize)], ":"); found && strings.Contains(file, ".") && digitsAt(after, 0) > 0 {
		trimmed = trimmed[len(file)+1:]
	}
	digits := digitsAt(trimmed, 0)
	number, _ = strconv.Atoi(trimmed[:digits]) // none is zero
	for _, mark := range []string{"|", "→", "\t", ":"} {
		if rest, found := strings.CutPrefix(trimmed[digits:], mark); found {
			isYear := number >= 1900 && number <= 2100
			return number, rest, mark == "→" || len(trimmed) < len(line) && !isYear || mark != "\t" && !isYear
		}
	}
	return 0, line, false
}

func isHTML(text string) bool {
	head := strings.ToLower(strings.TrimSpace(text[:min(len(text), 1024)]))
	return strings.HasPrefix(head, "<") && slices.ContainsFunc([]string{"<html", "<!doctype", "<table", "<div", "<p>", "<body", "<h1"},
		func(tag string) bool { return strings.Contains(head, tag) })
}

// htmlLines writes a page as lines, with tabs between the cells of its tables.
func htmlLines(page string) string {
	d := markup.HTML(page)
	var out strings.Builder
	var last doc.Cell
	table := -1
	for _, p := range d.Paragraphs {
		switch {
		case p.Cell != nil:
			cell := d.Tables[p.Cell.Table].Cells[p.Cell.Cell]
			if p.Cell.Table != table || cell.Row != last.Row {
				out.WriteString("\n")
				last.Col = 0
			}
			out.WriteString(strings.Repeat("\t", cell.Col-last.Col))
			table, last = p.Cell.Table, cell
		case p.Role == doc.Heading:
			out.WriteString("\n# ")
		default:
			out.WriteString("\n\n")
		}
		out.WriteString(strings.TrimSpace(p.Text))
	}
	return out.String()
}
