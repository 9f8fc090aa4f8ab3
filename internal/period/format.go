package period

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// String gives p as people write it: "Q3 FY2026", "30 Jun 2019", "2024/2025",
// "2008 to 2017", "Q3 prior year". The zero Period gives "".
func (p Period) String() string {
	var words []string
	add := func(n int, format string) {
		if n != 0 {
			words = append(words, fmt.Sprintf(format, n))
		}
	}
	add(p.Half, "H%d")
	add(p.Quarter, "Q%d")
	add(p.Week, "W%d")
	add(p.Day, "%d")
	if p.Month != 0 {
		words = append(words, time.Month(p.Month).String()[:3])
	}
	year := "%04d"
	if p.Fiscal {
		year = "FY%04d"
	}
	switch {
	case p.Range:
		add(p.FromYear, year+" to")
	case p.FromYear != 0:
		year = fmt.Sprintf(year, p.FromYear) + "/%04d"
	}
	add(p.Year, year)
	if p.Relative != "" {
		words = append(words, string(p.Relative))
	}
	return strings.Join(words, " ")
}

// MarshalText gives [Period.String]. That form is stored, so it never changes.
func (p Period) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads exactly what MarshalText writes. For people's text, use [Find].
func (p *Period) UnmarshalText(text []byte) error {
	var read Period
	words := strings.Fields(string(text))
	for i, word := range words {
		if word == "prior" || word == "current" || word == "next" {
			read.Relative = Relative(strings.Join(words[i:], " "))
			break
		}
		read.setWord(word)
	}
	// Whatever was misread or passed over is missing when it is written again.
	if read.String() != string(text) || !read.valid() {
		return fmt.Errorf("%q is not a stored period", text)
	}
	*p = read
	return nil
}

func (p *Period) setWord(word string) {
	number := func(s string) int {
		n, _ := strconv.Atoi(s)
		return n
	}
	word, fiscal := strings.CutPrefix(word, "FY")
	p.Fiscal = p.Fiscal || fiscal
	from, to, split := strings.Cut(word, "/")
	switch month, _ := monthOf(strings.ToLower(word)); {
	case month != 0:
		p.Month = month
	case word == "to":
		p.FromYear, p.Range = p.Year, true
	case split:
		p.FromYear, p.Year = number(from), number(to)
	case strings.HasPrefix(word, "H"):
		p.Half = number(word[1:])
	case strings.HasPrefix(word, "Q"):
		p.Quarter = number(word[1:])
	case strings.HasPrefix(word, "W"):
		p.Week = number(word[1:])
	case len(word) <= 2:
		p.Day = number(word)
	default:
		p.Year = number(word)
	}
}

func (p Period) valid() bool {
	switch p.Relative {
	case "", PriorYear, PriorQuarter, PriorMonth, PriorPeriod, CurrentYear, CurrentQuarter, CurrentMonth, CurrentPeriod,
		NextYear, NextQuarter, NextMonth:
		return min(p.Year, p.FromYear, p.Half, p.Quarter, p.Day, p.Week) >= 0 &&
			p.Half <= 2 && p.Quarter <= 4 && p.Day <= 31 && p.Week <= 53
	}
	return false
}
