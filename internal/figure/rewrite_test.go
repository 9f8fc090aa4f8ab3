package figure

import (
	"math"
	"strings"
	"testing"

	"github.com/shopspring/decimal"
	"pgregory.net/rapid"

	"github.com/tieout/tieout/internal/problem"
)

var accounts = Habit{Brackets: true, BracketInside: true, UnitOutside: true, Nil: "—", NilCurrency: true}

// rewriteCase is a text whose last figure takes a new amount. A want of "" is a refusal.
type rewriteCase struct{ text, amount, want string }

func checkRewrites(t *testing.T, o Options, model string, cases []rewriteCase) {
	t.Helper()
	for _, c := range cases {
		found := Find(c.text, o)
		if len(found) == 0 {
			t.Errorf("no figure in %q", c.text)
			continue
		}
		f := found[len(found)-1]
		if m, ok := Parse(model, o); ok {
			f = f.Like(m)
		}
		got, err := f.Rewrite(decimal.RequireFromString(c.amount), o.Habit)
		if err == nil {
			got = c.text[:f.Start] + got + c.text[f.End:]
		}
		if got != c.want || (c.want == "") != (problem.Code(err) == "cannot_write") {
			t.Errorf("%q as %s = %q, %v; want %q", c.text, c.amount, got, err, c.want)
		}
	}
}

func TestRewriteKeepsTheStyle(t *testing.T) {
	checkRewrites(t, prose, "", []rewriteCase{
		{"$1.2m", "1250000", "$1.3m"},
		{"$1.2m", "-1250000", "-$1.3m"},
		{"US$ 3 bn", "1234.4e9", "US$ 1,234 bn"},
		{"EUR 5", "-6", "EUR -6"},
		{"12.50 per cent", "3", "3.00 per cent"},
		{"1\u202f234,5", "1234567.85", "1\u202f234\u202f567,9"},
		{"1.234,5", "12", "12,0"},
		{"12,5%", "1234", "1.234,0%"},
		{"1,23,456", "123456789", "12,34,56,789"},
		{"₹4 crore", "123456e7", "₹1,23,456 crore"},
		{"3893", "53341", "53341"},
		{".5", "0.25", ".3"},
		{".5", "1.25", "1.3"},
		{"−7", "-8", "−8"},
		{"−7", "8", "8"},
		{"+3", "4", "+4"},
		{"+3", "-4", "-4"},
		{"+3", "0", "0"},
		{"-0.5%", "-0.04", "0.0%"},
		{"(13)%", "13", "13%"},
		{"$3 to $4 million", "5e6", "$3 to $5 million"},
		{"women (44%)", "-2", "women (-2%)"},
		{"was £nil", "1200", "was £1,200"},
	})
	checkRewrites(t, inCell, "", []rewriteCase{
		{"$ (1,234 )", "-5", "$ (5 )"},
		{"($5.3)", "5", "$5.0"},
		{"(248%)", "-0.2", "0%"},
		{"1,234-", "-5", "5-"},
		{"(44", "-5", "(5"},
		{"5", "0", "0"},
	})
}

func TestRewriteFallsBackOnTheHabit(t *testing.T) {
	checkRewrites(t, Options{Habit: accounts, InTable: true}, "", []rewriteCase{
		{"950", "-59816", "(59,816)"},
		{"$950", "-3893", "$(3,893)"},
		{"5%", "-2", "(2)%"},
		{"-5", "-6", "-6"},
		{"+5", "-6", "-6"},
		{"12.5", "0", "—"},
		{"$ 12", "0", "$ —"},
		{"12%", "0", "—"},
		{"12.5", "0.01", "0.0"},
		{"0", "0", "0"},
		{"7 (12%)", "0", "7 (0%)"},
		{"$ —", "-1234", "$ (1,234)"},
	})
	checkRewrites(t, Options{Habit: accounts}, "", []rewriteCase{
		{"was 5", "-6", "was -6"},
		{"was 5", "0", "was 0"},
		{"was $5 million", "-6e6", "was $(6) million"},
		{"loss ($5)", "-6", "loss (-$6)"},
	})
	checkRewrites(t, Options{Habit: Habit{DecimalMark: ',', Group: ' ', BareThousands: true, Minus: '−'}}, "", []rewriteCase{
		{"950", "-1234", "−1234"},
		{"1234", "12345", "12 345"},
		{"12 345", "1234", "1234"},
	})
	checkRewrites(t, Options{Habit: Habit{Ungrouped: true, BarePoint: true}}, "", []rewriteCase{
		{"950", "12345", "12345"},
		{"1.5", "0.5", ".5"},
		{"0.4", "0.5", "0.5"},
	})
}

func TestRewriteFollowsAModel(t *testing.T) {
	plain := Options{Habit: Habit{Nil: "—"}, InTable: true}
	checkRewrites(t, plain, "$(1.2m)", []rewriteCase{
		{"—", "3450000", "$3.5m"},
		{"—", "-3450000", "$(3.5m)"},
		{"—", "40000", "—"},
		{"—%", "2.5", ""},
	})
	checkRewrites(t, plain, "+1.5%", []rewriteCase{{"—", "2", "+2.0%"}, {"-3.0%", "2", "+2.0%"}})
	checkRewrites(t, plain, "12345", []rewriteCase{{"950", "1234", "1234"}})
	checkRewrites(t, plain, "5 €", []rewriteCase{{"€ —", "7", "€ 7"}})
	checkRewrites(t, Options{Habit: accounts, InTable: true}, "$1,234.50", []rewriteCase{
		{"—", "7", "7.00"},
		{"$ —", "7", "$ 7.00"},
	})
}

func TestRewriteRefusesWhatWouldMislead(t *testing.T) {
	checkRewrites(t, prose, "", []rewriteCase{
		{"$2 billion", "4e8", ""},
		{"3-4%", "-1", ""},
		{"1.234.567", "1234", ""},
		{"0,125%", "1.234", ""},
		{"5", "1e40", ""},
		{"5", "1e-9000", ""},
	})
	checkRewrites(t, inCell, "", []rewriteCase{{"—", "0.3", ""}, {"(44", "5", ""}})
}

func TestFromFloatDropsBinaryNoise(t *testing.T) {
	for want, v := range map[string]float64{
		"1.005": 1.005, "0.3": math.Nextafter(0.3, 1), "-2.5": math.Nextafter(-2.5, 0), "0": math.NaN(),
		"123456789012346000": 123456789012345678, "0.0000001": 1e-7,
	} {
		if got := FromFloat(v).String(); got != want {
			t.Errorf("FromFloat(%v) = %s, want %s", v, got, want)
		}
	}
}

// drawnStyle writes numbers without the package's help.
type drawnStyle struct {
	pattern, mark, group string // the pattern has # for the digits, and < > round them for a negative's signs
	open, close          string
	decimals, scale      int32
	indian               bool
}

func drawStyle(t *rapid.T) drawnStyle {
	var s drawnStyle
	affixes := rapid.SampledFrom([]struct {
		pattern string
		scale   int32
	}{
		{"<#>", 0}, {"$<#>", 0}, {"<$#>", 0}, {"US$ <#> bn", 9}, {"<£#m>", 6}, {"EUR <#>", 0}, {"<#>\u00a0€", 0}, {"<# M€>", 6},
		{"<#%>", 0}, {"<#> %", 0}, {"<#> per cent", 0}, {"<# pp>", 0}, {"<#> bps", 0}, {"<#x>", 0}, {"₹<#> crore", 7},
	}).Draw(t, "affixes")
	separators := rapid.SampledFrom([][2]string{
		{".", ","}, {".", ""}, {".", "'"}, {".", "\u2009"}, {",", "."}, {",", " "}, {",", "\u00a0"}, {",", ""},
	}).Draw(t, "separators")
	signs := rapid.SampledFrom([][2]string{{"-", ""}, {"−", ""}, {"–", ""}, {"(", ")"}}).Draw(t, "signs")
	s.pattern, s.scale, s.mark, s.group, s.open, s.close = affixes.pattern, affixes.scale, separators[0], separators[1], signs[0], signs[1]
	s.decimals = rapid.Int32Range(0, 4).Draw(t, "decimals")
	s.indian = s.group == "," && rapid.Bool().Draw(t, "indian")
	return s
}

func (s drawnStyle) write(value decimal.Decimal) string {
	whole, fraction, _ := strings.Cut(value.Abs().StringFixed(s.decimals), ".")
	for i, size := len(whole)-3, 3; i > 0; i -= size {
		whole = whole[:i] + s.group + whole[i:]
		if s.indian {
			size = 2
		}
	}
	if fraction != "" {
		whole += s.mark + fraction
	}
	if !value.IsNegative() {
		s.open, s.close = "", ""
	}
	return strings.NewReplacer("#", whole, "<", s.open, ">", s.close).Replace(s.pattern)
}

func TestRewriteReadsBackRoundedInTheSameStyle(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawStyle(t)
		o := Options{Habit: Habit{DecimalMark: rune(s.mark[0])}, InTable: true}
		// A long negative shows all of its style, so the habit has no say.
		old := s.write(decimal.New(-rapid.Int64Range(1e11, 1e13).Draw(t, "old"), -s.decimals))
		f, ok := Parse(old, o)
		if !ok {
			t.Fatalf("%q is not a figure", old)
		}
		value := decimal.New(rapid.Int64Range(-1e12, 1e12).Draw(t, "digits"), -rapid.Int32Range(0, 6).Draw(t, "places"))
		rounded := value.Round(s.decimals)
		got, err := f.Rewrite(value.Shift(s.scale), o.Habit)
		if want := s.write(rounded); err != nil || got != want {
			t.Fatalf("%q as %s = %q, %v; want %q", old, value, got, err, want)
		}
		if rounded.Abs().IntPart()/100 >= 19 && rounded.Abs().IntPart() <= 2100 && s.group == "" {
			return // it may read as a year
		}
		back, ok := Parse(got, o)
		if !ok || !back.Value.Equal(rounded) || back.Unit != f.Unit || back.Scale != f.Scale || back.Decimals != f.Decimals {
			t.Fatalf("%q reads back as %s, %v", got, describe(back), ok)
		}
		if own, err := back.Rewrite(back.Amount(), accounts); err != nil || own != got {
			t.Fatalf("%q with its own amount gives %q, %v", got, own, err)
		}
	})
}

// FuzzRewrite wants whatever is written into a cell to read back as the rounded amount.
func FuzzRewrite(f *testing.F) {
	for _, seed := range []string{"$(5.3)m", "1 234,5 €", "—", "+.5%", "1,23,456-", "US$ 3 bn", "(44", "nil"} {
		f.Add(seed, "(1,234.5)", int64(-123456), uint8(2))
	}
	f.Fuzz(func(t *testing.T, text, neighbour string, digits int64, places uint8) {
		o := Options{Habit: DetectHabit([]string{text, neighbour}, 0), InTable: true}
		old, ok := Parse(text, o)
		if !ok {
			return
		}
		if model, ok := Parse(neighbour, o); ok {
			old = old.Like(model)
		}
		amount := decimal.New(digits, -int32(places%8))
		written, err := old.Rewrite(amount, o.Habit)
		if err != nil {
			return
		}
		want := amount.Round(int32(old.Decimals - old.Scale))
		// A figure that now looks like a year or an id is lost, which is safe. Another value is not.
		for _, back := range Find(written, o) {
			if !back.Amount().Equal(want) {
				t.Fatalf("%q as %s gives %q, which reads as %s", text, amount, written, back.Amount())
			}
		}
	})
}
