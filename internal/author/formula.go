package author

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/office/compose"
	"github.com/tieout/tieout/internal/sheet"
	"github.com/tieout/tieout/internal/sheet/a1"
)

// reachesOut reports whether a formula could fetch or run something when the file is opened, in a branch that is taken or not.
func reachesOut(formula string) bool {
	return slices.ContainsFunc(a1.Tokens(formula), func(t a1.Token) bool {
		name := strings.TrimPrefix(strings.ToUpper(t.Text), "_XLFN.")
		return t.Kind == a1.Symbol && t.Text == "|" || t.Kind == a1.Structured || strings.ContainsAny(t.Sheet, `[\/`) ||
			t.Kind == a1.Name && name != "TRUE" && name != "FALSE" ||
			t.Kind == a1.Function && slices.Contains(strings.Fields("WEBSERVICE HYPERLINK IMAGE RTD DDE CALL REGISTER.ID INDIRECT STOCKHISTORY PY IMPORTXML IMPORTDATA IMPORTHTML IMPORTFEED IMPORTRANGE"), name)
	})
}

// withPrefixes spells the functions that came after Excel 2007 as a file must.
func withPrefixes(formula string) (stored string) {
	later := strings.Fields("IFS IFNA SWITCH XLOOKUP XMATCH MAXIFS MINIFS CONCAT TEXTJOIN DAYS XOR RRI RANK.EQ STDEV.S STDEV.P VAR.S VAR.P PERCENTILE.INC QUARTILE.INC CEILING.MATH FLOOR.MATH")
	for _, t := range a1.Tokens(formula) {
		if t.Kind == a1.Function && slices.Contains(later, strings.ToUpper(t.Text)) {
			stored += "_xlfn."
		}
		stored += t.Text
	}
	return stored
}

// referred returns the sheet that a reference on another leads to, or nil.
func referred(book *compose.Workbook, own int, t a1.Token) *compose.Sheet {
	if t.Sheet != "" {
		own = slices.IndexFunc(book.Sheets, func(s compose.Sheet) bool { return strings.EqualFold(s.Name, t.Sheet) })
	}
	if own < 0 || t.Kind != a1.Reference || t.From.Row == a1.Whole || t.From.Col == a1.Whole {
		return nil
	}
	return &book.Sheets[own]
}

func cellAt(s *compose.Sheet, at a1.Corner) (c compose.Cell) {
	if at.Row < len(s.Rows) && at.Col < len(s.Rows[at.Row]) {
		c = s.Rows[at.Row][at.Col].(compose.Cell)
	}
	return c
}

// checkReferences catches the arithmetic that comes to a number though its rows are
// miscounted, as they are when the two that a title takes are forgotten.
func (b *builder) checkReferences(book *compose.Workbook, n numberCell) {
	tokens := a1.Tokens(n.Formula)
	if slices.ContainsFunc(tokens, func(t a1.Token) bool {
		return t.Text == "&" || t.Kind == a1.Function && !slices.Contains([]string{"SUM", "AVERAGE", "MIN", "MAX", "ROUND", "ABS"}, strings.ToUpper(t.Text))
	}) {
		return // it may well be looking for a heading or a gap
	}
	for _, t := range tokens {
		s := referred(book, n.sheet, t)
		if s == nil {
			continue
		}
		switch c := cellAt(s, t.From); {
		case t.IsRange && min(t.From.Row, t.To.Row) < s.FrozenRows:
			b.faults.Add(spec.BadFormula, n.At+".formula", "%s takes in the headings; the table's numbers start in row %d, and this cell is %s", t.Text, s.FrozenRows+1, sheet.Address(n.row, n.col))
		case !t.IsRange && c.Value == nil && c.Formula == "":
			b.faults.Add(spec.BadFormula, n.At+".formula", "%s is empty; the table's numbers start in row %d, and this cell is %s", t.Text, s.FrozenRows+1, sheet.Address(n.row, n.col))
		case !t.IsRange && t.From.Row < s.FrozenRows && len(tokens) > 2:
			b.faults.Add(spec.BadFormula, n.At+".formula", "%s is a heading; the table's numbers start in row %d, and this cell is %s", t.Text, s.FrozenRows+1, sheet.Address(n.row, n.col))
		}
	}
}

// formatOfSum returns the format of a formula's first cell if the formula only adds and subtracts, as Excel gives it, and otherwise "".
func formatOfSum(book *compose.Workbook, n numberCell) (format string) {
	for _, t := range slices.Backward(a1.Tokens(n.Formula)) {
		switch s := referred(book, n.sheet, t); {
		case s != nil:
			format = cellAt(s, t.From).Format
		case t.Kind != a1.Space && !slices.Contains([]string{"=", "+", "-", "(", ")", ",", "SUM"}, strings.ToUpper(t.Text)):
			return ""
		}
	}
	return format
}
