package passage

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Typed is the numbers that an agent has itself supplied, each with when it first did.
// One that comes back in a later result is an echo, and no source.
type Typed map[string]int64

// A number of this many significant digits is known at any scale, and when it is
// rounded. Shorter ones are too common for that: 5 is typed in every other command.
const distinctive = 3

// Numbers returns the numbers of something that an agent typed, as [Typed.Add] takes
// them. They include what arithmetic on those alone gives, such as 42.6 for 6*7.1.
func Numbers(text string) []string {
	found := map[string]bool{}
	var last number
	sum, product := 0.0, 0.0 // of the expression so far: sum + product
	for n := range numbers(text) {
		digits := text[n.start:n.end]
		found[plain(digits)] = true
		if strings.Contains(digits, ",") { // it may be a list, or have a decimal comma
			for part := range strings.SplitSeq(digits, ",") {
				found[plain(part)] = true
			}
		}
		gap := text[last.end:n.start]
		if gap == "_" && last.end > 0 { // 1_250_000
			n.start = last.start
			digits = text[n.start:min(n.end, n.start+longestNumber)]
			found[plain(digits)] = true
		}
		v, _ := strconv.ParseFloat(plain(digits), 64) // what is no number counts as zero
		computed := last.end > 0
		switch strings.Trim(gap[:min(len(gap), 8)], " ()") {
		case "*":
			product *= v
		case "/":
			product /= v
		case "+":
			sum, product = sum+product, v
		case "-":
			sum, product = sum+product, -v
		default:
			sum, product, computed = 0, v, false
		}
		if result := math.Abs(sum + product); computed && result < 1e15 && result > 1e-6 {
			found[plain(strconv.FormatFloat(result, 'f', 9, 64))] = true
		}
		last = n
	}
	delete(found, "") // zero says nothing
	return slices.Sorted(maps.Keys(found))
}

const longestNumber = 32

// plain writes a number without grouping, and without zeros that say nothing.
func plain(digits string) string {
	digits = strings.ReplaceAll(strings.ReplaceAll(digits[:min(len(digits), longestNumber)], ",", ""), "_", "")
	if strings.Contains(digits, ".") {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	return strings.TrimLeft(digits, "0")
}

// Add takes in numbers from [Numbers] that were typed at a time, on any clock that only goes forward.
func (t Typed) Add(numbers []string, at int64) {
	const kept = 15
	add := func(key string) {
		if first, known := t[key]; !known || at < first {
			t[key] = at
		}
	}
	for _, n := range numbers {
		add(n)
		digits := significant(n)
		if len(digits) >= 2 && strings.HasPrefix(n, ".") || len(digits) == 2 && len(n) > 4 {
			add("~" + digits) // 0.42 comes back as 42%, and 4200000 as 4.2m
		}
		digits = digits[:min(len(digits), kept)]
		for length := distinctive; length <= len(digits); length++ {
			rounded, _ := strconv.ParseUint(digits[:length], 10, 64) // these are all digits
			if length < len(digits) && digits[length] >= '5' {
				rounded++
			}
			if near := significant(strconv.FormatUint(rounded, 10)); len(near) >= distinctive {
				add("~" + near)
			}
		}
	}
}

// Has reports whether a number was typed by a time.
func (t Typed) Has(digits string, by int64) bool {
	all := significant(digits)
	const noise = 12 // digits after these come from binary arithmetic
	if len(all) > noise {
		if v, err := strconv.ParseFloat("."+all[:min(len(all), longestNumber)], 64); err == nil {
			all = significant(strconv.FormatFloat(v, 'f', noise, 64))
		}
	}
	return slices.ContainsFunc([]string{plain(digits), "~" + all}, func(key string) bool {
		at, known := t[key]
		return known && at <= by
	})
}

// Blank returns the passages with a question mark for each number that was typed by
// a time, less those that have no number left. Years stay, because they head columns.
func (t Typed) Blank(passages []Passage, by int64) []Passage {
	var kept []Passage
	for _, p := range passages {
		var out strings.Builder
		done := 0
		for n := range numbers(p.Text) {
			if !n.isName(p.Text) && t.Has(p.Text[n.start:n.end], by) {
				out.WriteString(p.Text[done:n.start] + "?")
				done = n.end
			}
		}
		if p.Text = out.String() + p.Text[done:]; hasAmount(p.Text) {
			kept = append(kept, p)
		}
	}
	return kept
}
