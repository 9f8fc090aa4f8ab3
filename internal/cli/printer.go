package cli

import (
	"bufio"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"golang.org/x/term"
	"golang.org/x/text/width"

	"github.com/tieout/tieout/internal/say"
)

// span is some text in one style.
type span struct {
	text, style string
}

func plain(text string) span  { return span{text, ""} }
func bold(text string) span   { return span{text, "1"} }
func dim(text string) span    { return span{text, "2"} }
func red(text string) span    { return span{text, "31"} }
func green(text string) span  { return span{text, "32"} }
func yellow(text string) span { return span{text, "33"} }

// printer writes for a person. Everything passes through it, so that no text
// from a document can reach the terminal as a control sequence.
type printer struct {
	w      *bufio.Writer
	colour bool
	// columns is the terminal's width, or 0 if lines are not to be wrapped.
	columns int
}

func newPrinter(w io.Writer) *printer {
	p := &printer{w: bufio.NewWriter(w)}
	if file, ok := w.(*os.File); ok && isTerminal(w) {
		p.colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && enableColour(file)
		p.columns, _, _ = term.GetSize(int(file.Fd()))
	}
	return p
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// flush reports the first failure of any write before it.
func (p *printer) flush() error { return p.w.Flush() }

func (p *printer) write(spans ...span) {
	for _, s := range spans {
		text := harmless(s.text)
		if p.colour && s.style != "" && text != "" {
			text = "\x1b[" + s.style + "m" + text + "\x1b[0m"
		}
		_, _ = p.w.WriteString(text)
	}
}

func (p *printer) line(spans ...span) {
	p.write(spans...)
	_ = p.w.WriteByte('\n')
}

// heading starts a new part of the output.
func (p *printer) heading(spans ...span) {
	p.line()
	p.line(spans...)
}

// table aligns rows in columns, indented by two. On a terminal the last cell of
// each row wraps under itself.
func (p *printer) table(rows [][]span) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row[:len(row)-1] {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], displayWidth(cell.text))
		}
	}
	for _, row := range rows {
		indent := 2
		p.write(plain("  "))
		for i, cell := range row[:len(row)-1] {
			if widths[i] > 0 {
				p.write(cell, plain(strings.Repeat(" ", widths[i]-displayWidth(cell.text)+2)))
				indent += widths[i] + 2
			}
		}
		p.wrapped(indent, row[len(row)-1])
	}
}

// paragraph prints running text, wrapped to the terminal.
func (p *printer) paragraph(s span) { p.wrapped(0, s) }

// wrapped finishes a line of which indent columns are already written.
func (p *printer) wrapped(indent int, s span) {
	const narrowest = 24
	room := p.columns - indent - 1
	if room < narrowest || displayWidth(s.text) <= room {
		p.line(s)
		return
	}
	line := ""
	for word := range strings.SplitSeq(s.text, " ") {
		if line != "" && displayWidth(line)+displayWidth(word) > room {
			p.line(span{strings.TrimSuffix(line, " "), s.style})
			p.write(plain(strings.Repeat(" ", indent)))
			line = ""
		}
		line += word + " "
	}
	p.line(span{strings.TrimSuffix(line, " "), s.style})
}

// harmless replaces the characters with which text could move the cursor or
// reorder what is shown.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}

func displayWidth(text string) int {
	columns := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			columns += 2
		case !unicode.Is(unicode.Mn, r):
			columns++
		}
	}
	return columns
}

// showProgress says what is being done once work has taken over a second: on
// one line that is rewritten if w is a terminal, and else a line at a time.
func showProgress(w io.Writer) (report func(doing string), stop func()) {
	const patience, lineWidth = time.Second, 70
	var doing atomic.Pointer[string]
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		start, end, interval := "", "\n", patience
		if isTerminal(w) {
			start, end, interval = "\r"+strings.Repeat(" ", lineWidth+1)+"\r", "", patience/10
		}
		var shown *string
		for wait := patience; ; wait = interval {
			select {
			case <-stopping:
				if shown != nil {
					_, _ = io.WriteString(w, start)
				}
				return
			case <-time.After(wait):
			}
			if now := doing.Load(); now != shown {
				shown = now
				_, _ = io.WriteString(w, start+say.Clip(harmless(*now)+"…", lineWidth)+end)
			}
		}
	}()
	return func(now string) { doing.Store(&now) }, func() { close(stopping); <-stopped }
}
