package period

type Span string
type Scenario string

const Unspecified = ""
const (
	Month            Span = "month"
	Quarter          Span = "quarter"
	Half             Span = "half"
	YearToDate       Span = "year_to_date"
	FullYear         Span = "full_year"
	LastTwelveMonths Span = "last_twelve_months"
)
const (
	Actual   Scenario = "actual"
	Budget   Scenario = "budget"
	Forecast Scenario = "forecast"
)

type Relation uint8

const (
	Unrelated Relation = iota
	Same
	Compatible
	Clash
)

type Mention struct {
	Start, End int
	Period
}
type SpanMention struct {
	Start, End int
	Span       Span
}
type ScenarioMention struct {
	Start, End int
	Scenario   Scenario
}

func Find(text string) []Mention                  { return nil }
func FindSpans(text string) []SpanMention         { return nil }
func FindScenarios(text string) []ScenarioMention { return nil }
func Compare(a, b Period) Relation                { return Unrelated }
func Merge(outer, inner Period) Period            { return inner }
func (p Period) Resolve(base Period) Period       { return p }
func (p Period) String() string                   { return "" }
func (p Period) MarshalText() ([]byte, error)     { return nil, nil }
func (p *Period) UnmarshalText([]byte) error      { return nil }
