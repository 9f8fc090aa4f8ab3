// Package say puts counts, lists and numbers into words for messages.
package say

import (
	"math"
	"runtime"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Count returns "1 figure" or "1,200 figures".
func Count(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}

// Agree returns the form of a verb or pronoun that goes with a count.
func Agree(n int, one, many string) string { return english.PluralWord(n, one, many) }

// List returns "a, b and c", and sums up what follows the first few.
func List(items []string) string {
	const shown = 5
	if len(items) > shown+1 {
		items = append(items[:shown:shown], strconv.Itoa(len(items)-shown)+" more")
	}
	return english.WordSeries(items, "and")
}

// Number writes a cell's value with grouping: to six significant digits, or to
// two decimals if that shows more.
func Number(v float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 6, 64), 64)
	if math.Abs(v) >= 10_000 {
		rounded, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'f', 2, 64), 64)
	}
	return humanize.Commaf(rounded)
}

// Clip puts text on one line and shortens it to at most limit characters.
func Clip(text string, limit int) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) <= limit {
		return string(runes)
	}
	return string(runes[:limit-1]) + "…"
}

// Quote writes an argument so that a suggested command can be pasted into a shell.
func Quote(argument string) string {
	plain := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._-/:", r) || r == '\\' && runtime.GOOS == "windows"
	}
	switch {
	case argument != "" && !strings.ContainsFunc(argument, func(r rune) bool { return !plain(r) }):
		return argument
	case runtime.GOOS != "windows":
		return "'" + strings.ReplaceAll(argument, "'", `'\''`) + "'"
	case strings.ContainsAny(argument, "$`\""):
		return "'" + strings.ReplaceAll(argument, "'", "''") + "'" // PowerShell expands these inside double quotes
	}
	return `"` + argument + `"`
}
