package ties

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const arrows = "▲▼△▽↑↓⬆⬇"

var signWords = strings.Fields("favourable favorable unfavourable unfavorable adverse fav adv unfav dr cr")

// checkTurn says why figure i cannot take the other sign: something that is no
// part of its text shows which way it goes, and would stay as it is.
func (d *Current) checkTurn(i int) error {
	if mark := d.signMark(i); mark != "" {
		return fmt.Errorf("the value has changed sign, so the %q beside it no longer holds", mark)
	}
	if mark := d.signCell(i); mark != "" {
		return fmt.Errorf("the value has changed sign, so the %q in the next cell no longer holds; correct both, then link it again with tieout tie", mark)
	}
	return nil
}

// signMark returns the word or arrow beside figure i that says which way it goes, or "".
func (d *Current) signMark(i int) string {
	m := d.Text.Mentions[i]
	text := d.Text.Paragraphs[m.Paragraph].Text
	before, after := strings.TrimSpace(text[:m.Start]), strings.TrimLeft(text[m.End:], " \u00a0(")
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	for _, c := range []rune{last, first} {
		if strings.ContainsRune(arrows, c) {
			return string(c)
		}
	}
	if word := after[:len(after)-len(strings.TrimLeftFunc(after, unicode.IsLetter))]; isSignWord(word, m.Grid != nil) {
		return word
	}
	return ""
}

// signCell is signMark for a mark that has a table's cell to itself.
func (d *Current) signCell(i int) string {
	m := d.Text.Mentions[i]
	if d.Text.InBrackets(m) {
		return "("
	}
	for _, text := range d.Text.CellsBeside(m) {
		if text != "" && strings.Trim(text, arrows) == "" || isSignWord(text, true) {
			return text
		}
	}
	return ""
}

func isSignWord(word string, inTable bool) bool {
	return slices.Contains(signWords, strings.ToLower(word)) || inTable && (word == "F" || word == "A" || word == "U")
}
