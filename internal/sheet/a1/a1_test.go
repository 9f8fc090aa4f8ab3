package a1_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/sheet/a1"
)

var shifts = map[string]string{
	`A1+$B2*C$3-$D$4`:                       `C2+$B3*E$3-$D$4`,
	`SUM(A1:B2,A:A,$B:C,1:$2)`:              `SUM(C2:D3,C:C,$B:E,2:$2)`,
	`'Q1 ''A1'''!Z9&"A1 ""B2"""`:            `'Q1 ''A1'''!AB10&"A1 ""B2"""`,
	`LOG10(Q1_sales)+Q1!A1+1E5+2.5e-3`:      `LOG10(Q1_sales)+Q1!C2+1E5+2.5e-3`,
	`Jan:Dec!B2+[1]Data!A1+Data!A1:Data!B2`: `Jan:Dec!D3+[1]Data!C2+Data!C2:Data!D3`,
	`T1[[#This Row],[A1]]+T[x'[A1]+A1`:      `T1[[#This Row],[A1]]+T[x'[A1]+C2`,
	`#REF!+#N/A/A1+Data!#REF!+XFE1`:         `#REF!+#N/A/C2+Data!#REF!+XFE1`,
	`XFD1048576`:                            `B1`,
}

func TestShift(t *testing.T) {
	for formula, want := range shifts {
		if got := a1.Shift(formula, 1, 2); got != want {
			t.Errorf("Shift(%s) = %s, want %s", formula, got, want)
		}
	}
}

func TestTokens(t *testing.T) {
	tokens := a1.Tokens(`IF('It''s'!$B$2:C3<>"x", Rate,T[a]) #DIV/0!1.5`)
	var kinds []a1.Kind
	for _, token := range tokens {
		kinds = append(kinds, token.Kind)
	}
	want := []a1.Kind{
		a1.Function, a1.Symbol, a1.Reference, a1.Symbol, a1.String, a1.Symbol, a1.Space, a1.Name,
		a1.Symbol, a1.Structured, a1.Symbol, a1.Space, a1.Error, a1.Number,
	}
	if !slices.Equal(kinds, want) {
		t.Fatalf("kinds = %v, want %v", kinds, want)
	}
	if r := tokens[2]; r.Sheet != "It's" || r.Unqualified() != "$B$2:C3" || r.From != (a1.Corner{Row: 1, Col: 1, FixedRow: true, FixedCol: true}) || r.To != (a1.Corner{Row: 2, Col: 2}) {
		t.Errorf("reference = %+v", r)
	}
}

func FuzzTokensJoinToTheFormula(f *testing.F) {
	for formula := range shifts {
		f.Add(formula)
	}
	f.Fuzz(func(t *testing.T, formula string) {
		var joined strings.Builder
		for _, token := range a1.Tokens(formula) {
			joined.WriteString(token.Text)
		}
		if joined.String() != formula {
			t.Errorf("%q became %q", formula, joined.String())
		}
	})
}
