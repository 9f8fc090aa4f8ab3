package numfmt_test

import (
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"pgregory.net/rapid"

	"github.com/tieout/tieout/internal/sheet/numfmt"
)

const (
	accounting = `_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)`
	bySize     = `[>=1000000]0.0,,"m";[>=1000]0,"k";0`
)

var shown = []struct {
	code string
	v    float64
	want string
}{
	{"", 0, "0"}, {"", -1.5, "-1.5"}, {"General", 0.30000000000000004, "0.3"}, {"", 1.0 / 3, "0.333333333"},
	{"", 1234567.891234, "1234567.891"}, {"", 99999999999, "99999999999"}, {"", 99999999999.6, "1E+11"},
	{"", 123456789012, "1.23457E+11"}, {"", 0.00001, "0.00001"}, {"", 0.0000123456789, "1.23457E-05"},
	{`General" units"`, -3, "-3 units"}, {"@", 12.5, "12.5"},

	{"0", 2.5, "3"}, {"0", -2.5, "-3"}, {"0.00", 1.005, "1.01"}, {"0.00", -0.001, "0.00"}, {"0.0", 9.96, "10.0"},
	{"#,##0", 1234567, "1,234,567"}, {"#,###", 0, ""}, {"#.##", 0.5, ".5"}, {"0.0#", 1.5, "1.5"}, {".00", 12.5, "12.50"},
	{"00000", 42, "00042"}, {"0,000", 5, "0,005"}, {"000-0000", 5551234, "555-1234"}, {"0", 1234567890123456789, "1234567890123460000"},
	{"0%", 0.125, "13%"}, {"0.0%", -0.0895, "-9.0%"}, {`0.0"%"`, 12.5, "12.5%"}, {`0\%`, 12, "12%"},
	{"#,##0,", 1234567, "1,235"}, {`0.0,,"m"`, 1250000, "1.3m"}, {"0.0,,m", 1250000, "1.3m"}, {"#,##0,.0", 12345, "12.3"},
	{"#,##0 USD", 1200, "1,200 USD"}, {"0.0x", 2.25, "2.3x"}, {"0 days", 3, "3 days"},

	{accounting, 1234.5, "$1,234.50"}, {accounting, -1234.5, "$(1,234.50)"}, {accounting, 0, "$-"},
	{"0;(0)", 0, "0"}, {"0.0;[Red](0.0)", -0.01, "(0.0)"}, {"+0;-0;nil", 0, "nil"}, {"0;;", -4, ""}, {";;;", 4, ""}, {"0;@", -4, "-4"},
	{`"$"#,##0`, -5, "-$5"}, {`#,##0.00\ [$€-407]`, 1234.5, "1,234.50 €"}, {"[$-409]0", 7, "7"}, {`"a;b"0`, 1, "a;b1"},
	{bySize, 2500000, "2.5m"}, {bySize, 2500, "3k"}, {bySize, 25, "25"}, {bySize, -25, "-25"},
	{`[<=-1000](0,"k");0`, -2000, "(2k)"}, {`[=1]"one";[=2]"two"`, 3, "3"}, {"[>0]0;(0)", -3, "(3)"}, {"[<>0]0;-", -3, "-3"},

	{"0.00E+00", 12345, "1.23E+04"}, {"0.00E+00", 0.00099999, "1.00E-03"}, {"0.00E+00", 0, "0.00E+00"},
	{"##0.0E+0", 12345, "12.3E+3"}, {"##0.0E+0", 999999, "1.0E+6"}, {"0e-0", 500, "5e2"},
	{"# ?/?", 1.5, "1 1/2"}, {"# ?/?", 0.25, "1/4"}, {"# ?/?", 0, "0"}, {"# ?/?", 1.99, "2"}, {"# ??/??", -math.Pi, "-3 1/7"},
	{"# ???/???", math.Pi, "3 16/113"}, {"?/?", 1.5, "3/2"}, {`# ??/16"in"`, 2.5, "2 8/16in"}, {"# ?/10", 0.31, "3/10"},

	{"m/d/yyyy", 46112, "3/31/2026"}, {"dd mmm yy", 46112, "31 Mar 26"}, {"DDDD, MMMM D", 46112, "Tuesday, March 31"},
	{"[$-409]mmmmm;@", 46112, "M"}, {`yyyy"年"m"月"`, 46112, "2026年3月"}, {"dd.mm.yyyy hh:mm", 46112.75, "31.03.2026 18:00"},
	{"yyyy-mm-dd", 0, "1900-01-00"}, {"yyyy-mm-dd", 59, "1900-02-28"}, {"yyyy-mm-dd", 60, "1900-02-29"}, {"yyyy-mm-dd", 61, "1900-03-01"},
	{"yyyy-mm-dd", -1, "-1"}, {"yyyy-mm-dd", 5e6, "5000000"}, {"yyyy-mm-dd hh:mm:ss", 46112.9999999, "2026-04-01 00:00:00"},
	{"h:mm AM/PM", 0, "12:00 AM"}, {"h a/p", 0.75, "6 p"}, {"mm:ss.0", 61.25 / 86400, "01:01.3"}, {"s:m", 61.0 / 86400, "1:1"},
	{"[h]:mm", 1.5, "36:00"}, {"[mm]:ss", 0.5, "720:00"}, {"[s]", 1, "86400"},
	{"0", math.NaN(), "#NUM!"},
}

func TestAppend(t *testing.T) {
	for _, c := range shown {
		if got := string(numfmt.Compile(c.code).Append([]byte(" "), c.v, false)); got != " "+c.want {
			t.Errorf("%v as %s = %q, want %q", c.v, c.code, got[1:], c.want)
		}
	}
}

func TestEpoch1904(t *testing.T) {
	if got := string(numfmt.Compile("ddd yyyy-mm-dd").Append(nil, 0, true)); got != "Fri 1904-01-01" {
		t.Errorf("day 0 = %s", got)
	}
	if got := string(numfmt.Compile("[h]:mm").Append(nil, -1.5, true)); got != "-36:00" {
		t.Errorf("a negative time = %s", got)
	}
}

func TestAppendText(t *testing.T) {
	for code, want := range map[string]string{"": "x", "0.0": "x", accounting: "x", `"Mr "@`: "Mr x", ";;;": ""} {
		if got := string(numfmt.Compile(code).AppendText(nil, "x")); got != want {
			t.Errorf("%s = %q, want %q", code, got, want)
		}
	}
}

func TestMeaning(t *testing.T) {
	type meaning struct {
		date, percent bool
		currency      string
		thousands     int
	}
	for code, want := range map[string]meaning{
		"": {}, `0.0"%"`: {}, "[Red]0": {}, "[Magenta]General": {}, `"days"`: {}, `\d\a\y`: {}, "0.00E+00": {}, `0" FTE"`: {}, "_m0": {}, bySize: {},
		"mmm-yy": {date: true}, "[h]": {date: true}, "ss.00": {date: true}, "[$-F800]dddd": {date: true}, "[>9]d;0": {},
		"0.0%;(0.0%)": {percent: true}, "#,##0,;(#,##0,);-": {thousands: 1}, `£0.0,,"m"`: {currency: "£", thousands: 2},
		accounting: {currency: "$"}, "[$CHF-807] 0": {currency: "CHF"}, `"US$"0`: {currency: "US$"}, "0 SEK": {currency: "SEK"}, `0" kr."`: {currency: "kr"},
	} {
		f := numfmt.Compile(code)
		if got := (meaning{f.IsDate(5, false), f.Percent(), f.Currency(), f.Thousands()}); got != want {
			t.Errorf("%s means %+v, want %+v", code, got, want)
		}
	}
}

func TestTimeAndSerial(t *testing.T) {
	if _, ok := numfmt.Time(60.5, false); ok {
		t.Error("29 February 1900 exists")
	}
	if got, _ := numfmt.Time(1, false); got != time.Date(1900, 1, 1, 0, 0, 0, 0, time.UTC) {
		t.Errorf("day 1 = %v", got)
	}
	rapid.Check(t, func(t *rapid.T) {
		serial, date1904 := float64(rapid.IntRange(4, 10_000_000).Draw(t, "quarters"))/4, rapid.Bool().Draw(t, "1904")
		if moment, ok := numfmt.Time(serial, date1904); ok && numfmt.Serial(moment, date1904) != serial {
			t.Fatalf("%v came back as %v", serial, numfmt.Serial(moment, date1904))
		}
	})
}

func TestRoundsAsDecimalsDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		exact := decimal.New(rapid.Int64Range(-1e14, 1e14).Draw(t, "digits"), rapid.Int32Range(-16, 4).Draw(t, "exponent"))
		places := rapid.IntRange(1, 8).Draw(t, "places")
		got := numfmt.Compile("#,##0."+strings.Repeat("0", places)).Append(nil, exact.InexactFloat64(), false)
		if want := exact.StringFixed(int32(places)); strings.ReplaceAll(string(got), ",", "") != want {
			t.Fatalf("%s = %s, want %s", exact, got, want)
		}
	})
}

func TestShortcutChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		code := rapid.StringMatching(`\$?(#,##)?0(\.0{1,6})?,{0,2}%?`).Draw(t, "code")
		v := rapid.OneOf(rapid.Float64Range(-1e13, 1e13), rapid.Map(rapid.Int64(), func(n int64) float64 { return float64(n%1e9) / 2000 })).Draw(t, "v")
		// Empty text among the placeholders shows nothing, but takes the long way.
		long := strings.Replace(code, "0", `?""0`, 1)
		if got, want := numfmt.Compile(code).Append(nil, v, false), numfmt.Compile(long).Append(nil, v, false); string(got) != string(want) {
			t.Fatalf("%v as %s = %s, want %s", v, code, got, want)
		}
	})
}

func FuzzAppend(f *testing.F) {
	for _, c := range shown {
		f.Add(c.code, c.v, false)
	}
	f.Fuzz(func(t *testing.T, code string, v float64, date1904 bool) {
		if got := numfmt.Compile(code).Append([]byte("kept "), v, date1904); !strings.HasPrefix(string(got), "kept ") {
			t.Errorf("what came before was changed: %q", got)
		}
		general := string(numfmt.Compile("").Append(nil, v, false))
		if back, err := strconv.ParseFloat(general, 64); math.Abs(v) < 1e308 && (err != nil || math.Abs(back-v) > 1e-5*math.Abs(v)) {
			t.Errorf("%v as General = %s", v, general)
		}
	})
}
