// Package edition reads what file names say about versions: that
// "model_v7.xlsx", "Model v8 FINAL.xlsx" and a sync tool's conflicted copy are
// one workbook, and which of them is the latest.
package edition

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tieout/tieout/internal/period"
)

// Name is a file's name taken apart.
type Name struct {
	// Stem is the name without its version, period, copy marks and numbers.
	// Files with one stem may be editions of each other.
	Stem string
	// Marked says that the name outright calls the file a version or a copy.
	Marked bool
	// Archived says that a folder above it is called "archive", "issued" or the like.
	Archived bool
	// Period is what the name, or else its folders, says that the file covers.
	Period period.Period

	version []int
	// stage is -1 for a draft or an old file, and +1 for a final one.
	stage int
}

type patterns struct{ conflict, version, mark, early, late, archive, rest *regexp.Regexp }

var compiled = sync.OnceValue(func() patterns {
	const early, late = `draft|old|backup|bak|wip|superseded`, `final|new|latest|updated|revised|current|signed off`
	return patterns{
		// Dropbox, Nextcloud, Syncthing and OneDrive, which appends the computer's name.
		conflict: regexp.MustCompile(`\([^()]*conflict[^()]*\)|\bsync conflict\b.*|\b(desktop|laptop|macbook|pc) [a-z0-9 ]+$`),
		version:  regexp.MustCompile(`(?:\b(?:v|ver|version|rev|revision) ?|(?:[a-z]{3})v)(\d{1,4}(?:\.\d{1,4})*)[a-z]?\b`),
		mark:     regexp.MustCompile(`\b(copy of|copy|kopie|copie|copia|autosaved|autorecovered|recovered|` + early + `|` + late + `)\d?\b|\(\d+\)`),
		early:    regexp.MustCompile(`\b(` + early + `)\b`),
		late:     regexp.MustCompile(`\b(` + late + `)\d?\b`),
		archive:  regexp.MustCompile(`(^|/)[^/]*\b(archives?|archived|issued|sent|old|previous|prior|superseded)\b[^/]*(/|$)`),
		rest:     regexp.MustCompile(`[^\pL]+`),
	}
})

// Read takes apart a file's name, which has / between folders.
func Read(file string) Name {
	re := compiled()
	base := strings.TrimSuffix(path.Base(file), path.Ext(file))
	folder := strings.ReplaceAll(path.Dir(file), "_", " ")
	n := Name{Archived: re.archive.MatchString(strings.ToLower(folder))}

	base, n.Period = withoutPeriods(strings.ReplaceAll(base, "_", " "))
	if n.Period.IsZero() {
		_, n.Period = withoutPeriods(strings.ReplaceAll(folder, "/", " "))
	}
	base = strings.ToLower(strings.ReplaceAll(base, "-", " "))
	n.Marked = re.conflict.MatchString(base) || re.version.MatchString(base) || re.mark.MatchString(base)
	base = re.conflict.ReplaceAllString(base, " ")
	if at := re.version.FindStringSubmatchIndex(base); at != nil {
		for digits := range strings.SplitSeq(base[at[2]:at[3]], ".") {
			number, _ := strconv.Atoi(digits) // the pattern allows only a few digits
			n.version = append(n.version, number)
		}
		if glued := at[2]-at[0] == len("delv") && base[at[2]-1] == 'v' && !strings.HasPrefix(base[at[0]:], "rev"); glued {
			at[0] = at[2] - 1 // "modelv7"
		}
		base = base[:at[0]] + " " + base[at[1]:]
	}
	switch {
	case n.Archived || re.early.MatchString(base):
		n.stage = -1
	case re.late.MatchString(base):
		n.stage = +1
	}
	n.Stem = strings.TrimSpace(re.rest.ReplaceAllString(re.mark.ReplaceAllString(base, " "), " "))
	return n
}

func withoutPeriods(text string) (string, period.Period) {
	var named period.Period
	for _, m := range slices.Backward(period.Find(text)) {
		named = period.Merge(named, m.Period)
		text = text[:m.Start] + " " + text[m.End:]
	}
	return text, named
}

// Compare orders two names from earlier to later. It returns 0 if they do not say.
func Compare(a, b Name) int {
	byVersion := 0
	if a.version != nil && b.version != nil {
		byVersion = slices.Compare(a.version, b.version)
	}
	return cmp.Or(ComparePeriods(a, b), byVersion, cmp.Compare(a.stage, b.stage))
}

// ComparePeriods is Compare by the periods in the names alone.
func ComparePeriods(a, b Name) int {
	p, q := a.Period, b.Period
	for _, field := range [][2]int{{p.Year, q.Year}, {p.Half, q.Half}, {p.Quarter, q.Quarter}, {p.Month, q.Month}, {p.Week, q.Week}, {p.Day, q.Day}} {
		if field[0] != 0 && field[1] != 0 && field[0] != field[1] {
			return cmp.Compare(field[0], field[1])
		}
	}
	return 0
}
