package figure

import (
	"strings"
	"unicode"
)

// Habit is how a document writes numbers. It settles what one figure's text
// leaves open. The zero value is English: -1,234.5, and 0 for zero.
type Habit struct {
	// DecimalMark is '.' or ','; 0 means '.'.
	DecimalMark rune
	// Group separates thousands; 0 means whichever of '.' and ',' is not the decimal mark.
	Group rune
	// Ungrouped writes 12345; BareThousands writes 1234 but 12 345; Indian writes 1,23,456.
	Ungrouped, BareThousands, Indian bool
	// BarePoint writes .5 for 0.5.
	BarePoint bool

	// Minus is the minus sign; 0 means '-'.
	Minus rune
	// Brackets writes a negative in a table as (5).
	Brackets bool
	// MinusInside writes $-5; BracketInside writes $(5); UnitOutside writes (5)%.
	MinusInside, BracketInside, UnitOutside bool

	// Nil is the dash or word that stands for zero in a table, or "".
	Nil string
	// NilCurrency writes $—, and NilUnit writes —%.
	NilCurrency, NilUnit bool
}

func (h Habit) mark() rune {
	if h.DecimalMark == ',' {
		return ','
	}
	return '.'
}

// DetectHabit learns a habit from all the paragraphs of a document, by majority.
// If decimalMark is 0, that is learnt too.
func DetectHabit(texts []string, decimalMark rune) Habit {
	v := survey(texts, decimalMark)
	if decimalMark == 0 {
		decimalMark = v.decimalMark(texts)
		if decimalMark == ',' {
			v = survey(texts, decimalMark)
		}
	}
	h := Habit{
		DecimalMark:   decimalMark,
		Group:         v.groups.winner(),
		Indian:        v.indian > 0,
		BarePoint:     v.barePoint > 0,
		Minus:         v.minuses.winner(),
		Brackets:      v.brackets > 0,
		MinusInside:   v.minusInside > 0,
		BracketInside: v.bracketInside > 0,
		UnitOutside:   v.unitOutside > 0,
	}
	h.Ungrouped = v.longGrouped < 0 || v.longGrouped == 0 && v.shortGrouped < 0
	h.BareThousands = !h.Ungrouped && v.shortGrouped < 0 && isSpace(h.Group)
	if v.nilOverZero > 0 {
		h.Nil = v.nils.winner()
	}
	h.NilCurrency, h.NilUnit = v.nilCurrency, v.nilUnit
	return h
}

// votes is the evidence for a habit. A signed count is those for, less those against.
type votes struct {
	// points and commas count the figures that only that decimal mark can explain.
	points, commas int
	// pointThrees and commaThrees count those such as 1.234 and 1,234.
	pointThrees, commaThrees int

	groups, minuses tally[rune]
	nils            tally[string]

	shortGrouped, longGrouped, indian, barePoint      int
	brackets, minusInside, bracketInside, unitOutside int
	nilOverZero                                       int
	nilCurrency, nilUnit                              bool
}

// survey reads each text as a cell, since only a text that is one figure reads differently there.
func survey(texts []string, decimalMark rune) *votes {
	v := new(votes)
	var found []Figure
	for _, text := range texts {
		s := newScanner(text, Options{Habit: Habit{DecimalMark: decimalMark}, InTable: true})
		s.anyMark, s.found = true, found[:0]
		s.scan()
		found = s.found
		for i := range found {
			switch f := &found[i]; {
			case f.Nil:
				v.countNil(f)
			case !f.YearLike:
				v.countMark(f)
				v.countLayout(f, s.mark)
				v.countSign(f)
				if f.style.cell && f.Value.IsZero() {
					v.nilOverZero--
				}
			}
		}
	}
	return v
}

func vote(count *int, yes bool) {
	if yes {
		*count++
	} else {
		*count--
	}
}

func (v *votes) countNil(f *Figure) {
	if st := &f.style; st.cell {
		v.nilOverZero++
		v.nils.add(f.Text[len(st.lead) : len(f.Text)-len(st.tail)])
		v.nilCurrency = v.nilCurrency || f.Unit == Money
		v.nilUnit = v.nilUnit || f.Unit != Money && f.Unit != None
	}
}

// countMark expects figures that were read with a decimal point.
func (v *votes) countMark(f *Figure) {
	st := &f.style
	switch {
	case st.group == ',' && st.mark == 0 && st.whole <= 6 && !st.indian:
		v.commaThrees++
	case st.group == 0 && st.mark == '.' && f.Decimals == 3 && st.whole <= 3 && f.Value.NumDigits() > 3:
		v.pointThrees++
	case st.mark == '.', st.group == ',':
		v.points++
	case st.group == '.', st.mark == ',' && (st.alone || len(f.Text) > len("1,2")): // which may be two note marks
		v.commas++
	}
}

func (v *votes) countLayout(f *Figure, mark rune) {
	st := &f.style
	if f.isFraction() {
		vote(&v.barePoint, st.whole == 0)
	}
	if st.whole < 4 || st.group == mark {
		return
	}
	if st.group != 0 {
		v.groups.add(st.group)
	}
	switch {
	case st.whole == 4:
		vote(&v.shortGrouped, st.group != 0)
	case st.group != 0 || st.alone || f.Unit != None: // a long bare number in prose may be an id
		vote(&v.longGrouped, st.group != 0)
	}
	if st.whole > 5 && st.group != 0 {
		vote(&v.indian, st.indian)
	} else if f.Scale == 5 || f.Scale == 7 {
		v.indian++
	}
}

func (v *votes) countSign(f *Figure) {
	st := &f.style
	if !st.sign.negative() || st.sign.open == "" {
		return
	}
	if st.alone {
		vote(&v.brackets, st.sign.brackets())
	}
	if !st.sign.brackets() {
		minus, _ := first(st.sign.open)
		v.minuses.add(minus)
		if st.lead != "" {
			vote(&v.minusInside, st.sign.inside)
		}
		return
	}
	if st.lead != "" {
		vote(&v.bracketInside, st.sign.inside)
	}
	if st.tail != "" {
		vote(&v.unitOutside, st.sign.early)
	}
}

// decimalMark weighs the evidence. A separator before three digits is more often
// a group than a decimal mark, but alone that proves nothing, and the language decides.
func (v *votes) decimalMark(texts []string) rune {
	comma := v.commas > 0 && 2*v.commas+v.pointThrees > 2*v.points+v.commaThrees
	if v.points == 0 && v.commas == 0 && v.pointThrees > 0 {
		comma = inCommaLanguage(texts)
	}
	if comma {
		return ','
	}
	return '.'
}

// inCommaLanguage reports whether the commonest words of the languages that
// write a decimal comma outnumber those of English.
func inCommaLanguage(texts []string) bool {
	lead := 0
	for _, text := range texts {
		for word := range strings.FieldsFuncSeq(text, unicode.IsSpace) {
			switch word {
			case "the", "and", "of", "to", "is", "was", "for":
				lead--
			case "der", "die", "das", "und", "von", "mit", "auf", "les", "des", "une", "du", "los", "las", "del", "el",
				"het", "een", "della", "di", "che", "não", "uma", "och", "og":
				lead++
			}
		}
	}
	return lead > 0
}

// tally counts a few distinct values.
type tally[T comparable] struct {
	values []T
	counts []int
}

func (t *tally[T]) add(value T) {
	for i, v := range t.values {
		if v == value {
			t.counts[i]++
			return
		}
	}
	t.values, t.counts = append(t.values, value), append(t.counts, 1)
}

// winner returns the commonest value, the earliest of equals, or the zero value.
func (t *tally[T]) winner() T {
	var best T
	most := 0
	for i, count := range t.counts {
		if count > most {
			best, most = t.values[i], count
		}
	}
	return best
}
