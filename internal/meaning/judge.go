package meaning

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/match"
)

// test is one reading of a claim.
type test struct {
	// name is stored in a Memory.
	name  string
	judge func(Values) Verdict
}

// Verdict is how a claim stands for some values.
type Verdict struct {
	// Test names the reading that was judged.
	Test  string
	Holds bool
	// Sure says that the words allow no other reading.
	Sure bool
	// Likely says that they point to this one, so that its failing is worth a note.
	Likely bool
	// Why gives the numbers in words, and Cells are the cells that decide it.
	Why   string
	Cells []fact.Fact
	// Alike says that the claim holds and that rounding hides it: two figures
	// will have the same text, or a change will read as zero.
	Alike bool
	// Fix is the wording that would hold instead, if there is one.
	Fix *Fix
}

// Judge judges a claim by the test of that name. If it has none such, it takes
// the first that holds, or else the first.
func (c *Claim) Judge(name string, values Values) Verdict {
	run := func(t test) Verdict {
		v := t.judge(values)
		if v.Test = t.name; v.Holds || c.cue.negated {
			v.Fix = nil
		}
		return v
	}
	if i := slices.IndexFunc(c.tests, func(t test) bool { return t.name == name }); i >= 0 {
		return run(c.tests[i])
	}
	for _, t := range c.tests {
		if v := run(t); v.Holds {
			return v
		}
	}
	return run(c.tests[0])
}

// Has reports whether the claim can still be judged by a test.
func (c *Claim) Has(name string) bool {
	return slices.ContainsFunc(c.tests, func(t test) bool { return t.name == name })
}

// comparison is two quantities, and how far the words tie them down.
type comparison struct {
	a, b quantity
	// name starts the names of its tests.
	name string
	// oriented says that a is what the cue speaks of, and b what it is measured against.
	oriented bool
	// sure says that there is no doubt that these two are meant.
	sure bool
	// figures are a and b, if both are written in the sentence.
	figures [2]*value
}

// tests returns the readings of what a cue says of a comparison.
func (k comparison) tests(c *cue) []test {
	// With a negative number, or after "not", either direction may be meant.
	fixed := k.oriented && !c.negated && k.a.plain() && k.b.plain()
	switch {
	case c.class == steady && c.negated:
		return nil
	case c.class == steady:
		return k.steadyTests(c, fixed)
	case c.class == multiple:
		return k.multipleTests(c, fixed)
	case fixed && c.direction != 0:
		return []test{k.orderTest(c, c.direction, true)}
	}
	return []test{k.orderTest(c, 1, false), k.orderTest(c, -1, false)}
}

func (k comparison) orderName(direction int) string {
	return k.name + [...]string{"<", "=", ">"}[direction+1]
}

func (k comparison) orderTest(c *cue, want int, fixed bool) test {
	return test{k.orderName(want), func(values Values) Verdict {
		is := order(k.a, k.b, values)
		v := k.verdict(values, [...]string{"below", "level with", "above"}[is+1])
		v.Holds, v.Likely, v.Sure = is == want || is == 0 && c.allowsLevel(), fixed, fixed && k.sure && (is != 0 || k.a.slack+k.b.slack == 0)
		alike := k.readAlike(values)
		v.Alike = v.Holds && c.class != contrast && !c.allowsLevel() && alike
		if is == -want && alike { // "fell to 39.8% from 39.8%" is no remedy
			v.Why += ", though the two will read the same"
		} else if is == -want {
			v.Fix = c.fix(c.opposite, k.orderName(is))
		}
		return v
	}}
}

func (k comparison) verdict(values Values, stands string) Verdict {
	return Verdict{Why: k.a.describe(values) + " is " + stands + " " + k.b.describe(values), Cells: factsOf(k.a, k.b)}
}

// readAlike reports whether both figures would be rounded to the same amount.
func (k comparison) readAlike(values Values) bool {
	a, b := k.figures[0], k.figures[1]
	if a == nil || !a.tied() || !b.tied() {
		return false
	}
	x, errX := match.Amount(a.Figure, a.raw(values), a.source.Reading)
	y, errY := match.Amount(b.Figure, b.raw(values), b.source.Reading)
	return errX == nil && errY == nil && x.Equal(y) && a.amount(values)*b.amount(values) >= 0
}

// steadyTests allow for the author's own idea of "flat": the tightest margin that held when it was written.
func (k comparison) steadyTests(c *cue, fixed bool) []test {
	margins := []float64{0.02, 0.05, 0.10}
	if c.phrase == "unchanged" || strings.HasSuffix(c.phrase, " unchanged") {
		margins = slices.Insert(margins, 0, 0.005)
	}
	var tests []test
	for _, margin := range margins {
		tests = append(tests, test{fmt.Sprint(k.name, "~", margin), func(values Values) Verdict {
			a, b, is := k.a.amount(values), k.b.amount(values), order(k.a, k.b, values)
			stands := [...]string{"below", "level with", "above"}[is+1]
			if is != 0 && b != 0 {
				stands = fmt.Sprintf("%.1f%% %s", 100*math.Abs((a-b)/b), stands)
			}
			v := k.verdict(values, stands)
			v.Holds, v.Likely = is == 0 || math.Abs(a-b) <= margin*math.Abs(b) || k.readAlike(values), fixed
			if k.oriented {
				v.Fix = c.fixTowards(is*signOf(b), k.orderName(is))
			}
			return v
		}})
	}
	return tests
}

func (k comparison) multipleTests(c *cue, fixed bool) []test {
	ratioTest := func(k comparison, name string) test {
		return test{name, func(values Values) Verdict {
			ratio := k.a.amount(values) / k.b.amount(values)
			stands := fmt.Sprintf("%.2f times", ratio)
			if math.IsInf(ratio, 0) || math.IsNaN(ratio) {
				stands = "no multiple of"
			}
			v := k.verdict(values, stands)
			v.Holds, v.Likely = c.allows(ratio), fixed
			if is := order(k.a, k.b, values); k.oriented && ratio > 0 && !k.readAlike(values) {
				v.Fix = c.fixTowards(is*signOf(k.b.amount(values)), k.orderName(is))
			}
			return v
		}}
	}
	tests := []test{ratioTest(k, k.name+"x")}
	if !k.oriented {
		tests = append(tests, ratioTest(comparison{a: k.b, b: k.a}, k.name+"/"))
	}
	if !fixed { // the multiple may be of something else, but the two have an order
		tests = append(tests, k.orderTest(c, 1, false), k.orderTest(c, -1, false))
	}
	return tests
}

// allows reports whether a ratio bears out a multiple, as it is hedged.
func (c *cue) allows(ratio float64) bool {
	// "More than halved" is a smaller ratio, but "more than half" a larger one.
	reached := ratio / c.factor
	if c.phrase == "halved" || c.phrase == "halving" {
		reached = c.factor / ratio
	}
	switch strings.ToLower(c.hedge.Text) {
	case "more than", "over":
		return reached > 1
	case "at least":
		return reached >= 1
	case "less than", "under":
		return reached < 1
	case "nearly", "almost":
		return 0.8 <= reached && reached <= 1.02
	case "about", "roughly":
		return 0.85 <= reached && reached <= 1.2
	}
	return 0.925 <= reached && reached <= 1.25
}

func signOf(v float64) int {
	if v < 0 {
		return -1
	}
	return 1
}
