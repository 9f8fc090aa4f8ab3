package workpaper

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"
	"strings"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

// page is what page.html shows.
type page struct {
	Marker, Title, Byline, Summary, Method string
	Style                                  template.CSS
	StyleHash                              string
	Counts                                 Counts
	Statuses                               []statusCount
	Groups                                 []groupCount
	Documents                              []pageDocument
	Findings                               []Finding
	Gaps                                   []Gap
	Files                                  []File
}

type groupCount struct {
	Group Group
	Count int
}

type pageDocument struct {
	*document
	// Classes are those of its rows, so that a filter can hide it when none is left.
	Classes string
	Rows    template.HTML
}

// HTML returns the tie-out as one page. It has no script and loads nothing,
// and its content security policy allows nothing but its own style sheet.
func HTML(r Report) ([]byte, error) {
	t, err := template.New("page").Funcs(template.FuncMap{"text": clean, "count": grouped, "tone": Severity.tone}).Parse(pageTemplate)
	if err != nil {
		return nil, fmt.Errorf("reading the tie-out's template: %w", err)
	}
	var out bytes.Buffer
	if err := t.Execute(&out, newPage(r)); err != nil {
		return nil, fmt.Errorf("writing the tie-out page: %w", err)
	}
	return out.Bytes(), nil
}

func newPage(r Report) page {
	// A browser hashes the style with its line ends normalised, and a checkout
	// on Windows may have changed them.
	style := strings.ReplaceAll(pageStyle, "\r\n", "\n") + filterRules()
	hash := sha256.Sum256([]byte(style))
	c := r.Counts()
	p := page{
		Marker: marker, Title: r.title(), Byline: r.byline(), Summary: r.Summary(), Method: method,
		Style: template.CSS(style), StyleHash: base64.StdEncoding.EncodeToString(hash[:]),
		Counts: c, Statuses: r.byStatus(),
		Groups:   []groupCount{{GroupAgrees, c.Agree}, {GroupAttention, c.Attention}, {GroupNotChecked, c.NotChecked}},
		Findings: r.gravestFirst(), Gaps: r.NotChecked, Files: r.Files,
	}
	for _, d := range r.byDocument() {
		var rows markup
		var classes []string
		for _, i := range d.figures {
			rows.figure(&r.Figures[i])
			classes = append(classes, r.Figures[i].Status.classes()...)
		}
		p.Documents = append(p.Documents, pageDocument{d, strings.Join(distinct(classes), " "), template.HTML(rows.String())})
	}
	return p
}

// classes names the two filters that show a figure: its group's and its own.
func (s Status) classes() []string {
	entry := &legend[s.index()]
	return []string{string(entry.group), "is-" + string(entry.status)}
}

// filterRules returns the style by which the radio button "show-CLASS" hides
// the rows and documents that lack the class.
func filterRules() string {
	var classes []string
	for _, entry := range legend {
		classes = append(classes, entry.status.classes()...)
	}
	var rules strings.Builder
	for _, class := range distinct(classes) {
		fmt.Fprintf(&rules, "#show-%[1]s:checked ~ .document:not(.%[1]s), #show-%[1]s:checked ~ .document tbody tr:not(.%[1]s) { display: none; }\n", class)
	}
	return rules.String()
}

func distinct(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

// markup builds the rows of figures, of which there are too many to leave to
// the template's reflection.
type markup struct{ strings.Builder }

// tags is markup that this package wrote. A string from a report cannot be
// passed as one without a conversion.
type tags string

func (m *markup) write(open tags, text string, end tags) {
	m.WriteString(string(open))
	m.WriteString(template.HTMLEscapeString(clean(text)))
	m.WriteString(string(end))
}

func (m *markup) writeIfAny(open tags, text string, end tags) {
	if text != "" {
		m.write(open, text, end)
	}
}

func (m *markup) figure(f *Figure) {
	m.write(`<tr data-group="`, string(f.Status.Group()), `"`)
	m.write(` class="`, strings.Join(f.Status.classes(), " "), `">`)
	m.write(`<td><bdi>`, f.Where, `</bdi>`)
	m.writeIfAny(`<small>`, f.ID, `</small>`)

	before, after := f.Sentence, ""
	start, found := f.locate()
	if found {
		before, after = f.Sentence[:start], f.Sentence[start+len(f.Text):]
	}
	m.write(`</td><td dir="auto">`, before, ``)
	if found {
		m.write(`<mark>`, f.Text, `</mark>`)
	}
	m.write(``, after, `</td>`)

	m.write(`<td class="number"><b><bdi>`, f.Text, `</bdi></b></td>`)
	value := ""
	if v, ok := f.value(); ok {
		value = valueWords(v)
	}
	m.write(`<td class="number">`, value, `</td>`)
	m.WriteString(`<td><bdi>`)
	for part := range strings.SplitAfterSeq(f.Source, "!") {
		m.write(``, part, `<wbr>`) // so that a line does not break inside an address
	}
	m.WriteString(`</bdi>`)
	m.writeIfAny(`<small><bdi>`, f.Label, `</bdi></small>`)

	m.write(`</td><td><span class="badge">`, f.Status.Words(), `</span>`)
	m.writeIfAny(`<small class="correction">Source gives <bdi>`, f.correction(), `</bdi></small>`)
	m.writeIfAny(`<small><bdi>`, f.Note, `</bdi></small>`)
	m.WriteString("</td></tr>\n")
}
