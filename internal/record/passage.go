package record

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/tieout/tieout/internal/office/doc"
)

// Locator finds a figure again in a document that another program has saved. It
// is plainer than an anchor, so that a web page can follow it from the bare XML.
//
// A passage is a paragraph, or in a table all the paragraphs of a row.
type Locator struct {
	// Passage is a hash of the passage's words, with "#" for each number.
	Passage string `json:"passage"`
	// Nth counts the numbers before the figure in it.
	Nth int `json:"nth"`
}

var number = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[0-9]+(?:[.,][0-9]+)*`) })

// Passages are those of one document.
type Passages struct {
	doc *doc.Document
	// keys has each paragraph's passage, and before the count of that passage's numbers that come before it.
	keys   []string
	before []int
	// numbers has the numbers of each passage that has a key.
	numbers map[string][][]string
	// vouched are the numbers that a recorded figure has been found at. One cannot stand for two.
	vouched map[numberAt]bool
}

type numberAt struct {
	Locator
	passage int
}

// PassagesOf cuts a document into passages.
func PassagesOf(d *doc.Document) *Passages {
	p := &Passages{doc: d, keys: make([]string, len(d.Paragraphs)), before: make([]int, len(d.Paragraphs)), numbers: map[string][][]string{}, vouched: map[numberAt]bool{}}
	rows := map[[2]int][]int{}
	for i, paragraph := range d.Paragraphs {
		if at := paragraph.Cell; at == nil {
			p.add([]int{i})
		} else {
			row := [2]int{at.Table, d.Tables[at.Table].Cells[at.Cell].Row}
			rows[row] = append(rows[row], i)
		}
	}
	for _, paragraphs := range rows {
		p.add(paragraphs)
	}
	return p
}

func (p *Passages) add(paragraphs []int) {
	const keyBytes = 8
	var words strings.Builder
	var numbers []string
	for _, i := range paragraphs {
		text := p.doc.Paragraphs[i].Text
		p.before[i], numbers = len(numbers), append(numbers, number().FindAllString(text, -1)...)
		for _, c := range number().ReplaceAllLiteralString(text, "#") {
			if unicode.In(c, unicode.L, unicode.Sc) || strings.ContainsRune("#%(+-−–—<>≤≥~±‑▲▼", c) {
				words.WriteRune(c)
			}
		}
	}
	sum := sha256.Sum256([]byte(words.String()))
	key := hex.EncodeToString(sum[:keyBytes])
	for _, i := range paragraphs {
		p.keys[i] = key
	}
	p.numbers[key] = append(p.numbers[key], numbers)
}

// Locate returns the locator of the figure that starts at a byte of a paragraph.
func (p *Passages) Locate(paragraph, start int) Locator {
	return Locator{p.keys[paragraph], p.before[paragraph] + len(number().FindAllString(p.doc.Paragraphs[paragraph].Text[:start], -1))}
}

// Reading says what has become of a recorded figure.
type Reading string

// The readings.
const (
	Same Reading = "same"
	// Differs is another number among the same words.
	Differs Reading = "differs"
	// NotFound is a figure whose words have changed, or that is gone.
	NotFound Reading = "not_found"
)

// Read says whether a recorded figure still reads the same. It is called once for each.
func (p *Passages) Read(f Figure) Reading {
	passages, found := p.numbers[f.Passage]
	if !found {
		return NotFound
	}
	own := number().FindAllString(f.Text, -1)
	for i, numbers := range passages {
		at := numberAt{f.Locator, i}
		if (len(own) == 0 || !p.vouched[at]) && f.Nth >= 0 && f.Nth <= len(numbers)-len(own) && slices.Equal(numbers[f.Nth:f.Nth+len(own)], own) {
			p.vouched[at] = p.vouched[at] || len(own) > 0 // a dash shares its place with the number after it
			return Same
		}
	}
	return Differs
}
