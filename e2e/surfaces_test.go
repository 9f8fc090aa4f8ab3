package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tieout/tieout/internal/office/compose"
	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/testenv"
)

// placed is a figure or a change with the fields of its surface.
type placed struct {
	ID, Surface, Where, Part, Text, Status string
	Series, Category, Shape, Sheet, Cell   string
	Point                                  *int
	Source                                 struct{ File, Cell string }
}

// listed returns one list in a command's JSON.
func (p *project) listed(field string, args ...string) []placed {
	p.t.Helper()
	stdout, stderr, _ := p.run(append(args[:len(args):len(args)], "--json")...)
	var fields map[string]json.RawMessage
	var list []placed
	if err := json.Unmarshal([]byte(stdout), &fields); err != nil || json.Unmarshal(fields[field], &list) != nil {
		p.t.Fatalf("tieout %v has no list %s: %s%s", args, field, stdout, stderr)
	}
	return list
}

// linkAll links the project, and expects every figure to find its cell.
func (p *project) linkAll() []placed {
	p.t.Helper()
	figures := p.listed("figures", "link")
	for _, f := range figures {
		if f.Status != "linked" {
			p.t.Fatalf("%s (%s) is %s, want linked", f.Text, f.Where, f.Status)
		}
	}
	return figures
}

// chartText returns what a document's charts and descriptions say.
func (p *project) chartText(name string) string {
	p.t.Helper()
	var texts []string
	for _, other := range p.listed("other", "text", name) {
		texts = append(texts, other.Text)
	}
	return strings.Join(texts, "|")
}

func regionChart(q3 ...any) ot.Chart {
	return ot.Chart{Title: "Revenue by region", Categories: []any{"Americas", "EMEA", "APAC"}, Series: []ot.Series{
		{Name: "Q2 2026", Values: []any{5120, 3310, 1875}}, {Name: "Q3 2026", Values: q3},
	}}
}

func chartDeck(blocks ...ot.Block) []byte { return ot.Pptx(ot.Slide{Title: "Regions", Blocks: blocks}) }

// chartPack is a deck with one chart, linked to model(3642, 2019).
func chartPack(t *testing.T, chart ot.Chart) *project {
	t.Helper()
	p := newProject(t, map[string][]byte{"model.xlsx": model(3642, 2019), "deck.pptx": chartDeck(chart)})
	p.linkAll()
	return p
}

func TestEverySurfaceIsLinkedRewrittenAndRestored(t *testing.T) {
	t.Parallel()
	blocks := func(emea int, millions string) []ot.Block {
		chart := regionChart(5480, emea, 2019)
		chart.Title = "EMEA revenue reached $" + millions + "m in Q3 2026"
		return []ot.Block{chart, ot.Picture{Description: "Map: EMEA revenue of $" + millions + " million in Q3 2026.\n\nDrawn by \"R&D\""}}
	}
	files := func(emea int, millions string) map[string][]byte {
		return map[string][]byte{
			"report.docx": ot.Docx(append([]ot.Block{ot.Heading("Revenue")}, blocks(emea, millions)...)...),
			"deck.pptx":   ot.Pptx(ot.Slide{Title: "Regions", Blocks: blocks(emea, millions), Notes: "Say that EMEA revenue was $" + millions + " million in Q3 2026."}),
		}
	}
	p := newProject(t, files(3642, "3.64"))
	p.write("model.xlsx", model(3642, 2019))
	figures := p.linkAll()
	point := figures[slices.IndexFunc(figures, func(f placed) bool { return f.Text == "3642" })]
	got := fmt.Sprint(point.Surface, "|", point.Part, "|", point.Series, "|", *point.Point, "|", point.Category, "|", point.Source.Cell, "|", point.Where)
	if want := "chart|ppt/charts/chart1.xml|Q3 2026|1|EMEA|C5|slide 1, EMEA revenue reached $3.64m in Q3 2026 chart, series Q3 2026, EMEA"; got != want {
		t.Errorf("the point is\n%s, want\n%s", got, want)
	}
	if text := p.text("deck.pptx"); strings.Contains(text, "3642") || strings.Contains(text, "Map") {
		t.Errorf("the paragraphs take in more than prose: %s", text)
	}
	for _, gap := range p.ok("check").NotChecked {
		if gap.Kind != "picture" {
			t.Errorf("%+v is not checked", gap)
		}
	}
	why, _, _ := p.run("why", point.ID)
	used, _, _ := p.run("where-used", "model.xlsx!Regions!C5")
	wantText(t, why, "C5", "series Q3 2026, EMEA")
	wantText(t, used, "series Q3 2026, EMEA", "description of Picture", "speaker notes")

	unchanged := p.watch("report.docx", "deck.pptx")
	p.write("model.xlsx", model(3871, 2019))
	var surfaces []string
	for _, c := range p.listed("changes", "changes") {
		surfaces = append(surfaces, c.Surface)
	}
	if want := strings.Fields("text chart chart description chart chart description"); !slices.Equal(surfaces, want) {
		t.Fatalf("the changes are on %v, want %v", surfaces, want)
	}
	release := p.publish()
	direct := newProject(t, files(3871, "3.87"))
	for name := range files(0, "") {
		if got, want := p.text(name)+p.chartText(name), direct.text(name)+direct.chartText(name); got != want {
			t.Errorf("%s reads\n%s, want\n%s", name, got, want)
		}
	}
	wantKinds(t, p.ok("check").Findings)
	p.ok("restore", release.ID, "--yes")
	unchanged()
}

func TestSmallChartsLink(t *testing.T) {
	t.Parallel()
	months := []any{}
	for month := range 3 {
		months = append(months, time.Date(2026, time.Month(month+8), 0, 0, 0, 0, 0, time.UTC))
	}
	percent := func(v float64) ot.Cell { return ot.Cell{Value: v, Format: "0%"} }
	book := ot.Xlsx(regions(3642, 2019),
		ot.Sheet{Name: "People", Rows: [][]any{{"People"}, {"", "Jul 2026", "Aug 2026", "Sep 2026"}, {"Hires", 5, 3, 2}, {"Leavers", 2, 0, 5}, {"Absence", percent(.03), percent(.05), percent(.02)}}},
		ot.Sheet{Name: "History", Rows: [][]any{{"Year", "Stores", "Countries"}, {2023, 12, 3}, {2024, 15, 4}, {2025, 19, 4}, {2026, 2021, 6}}},
	)
	one := func(name string, values ...any) []ot.Series { return []ot.Series{{Name: name, Values: values}} }
	for want, chart := range map[string]ot.Chart{
		"B3 C3 D3":    {Categories: months, Series: one("Hires", 5, 3, 2)},
		"B4 C4 D4":    {Title: "Leavers", Categories: []any{"Jul", "Aug", "Sep"}, Series: one("", 2, 0, 5)},
		"B5 C5 D5":    {Kind: compose.Lines, Format: "0%", Categories: months, Series: one("Absence", .03, .05, .02)},
		"B2 B3 B4 B5": {Categories: []any{2023, 2024, 2025, 2026}, Series: one("Stores", 12, 15, 19, 2021)},
		"C2 C3 C4":    {Title: "Countries", Categories: []any{2023, 2024, 2025}, Series: one("Series 1", 3, 4, 4)},
		"C4 C5 C6":    {Kind: compose.Pie, Title: "Revenue, Q3 2026 ($m)", Categories: []any{"Americas", "EMEA", "APAC"}, Series: one("Revenue", 5.5, 3.6, 2)},
		"B5 C5":       {Groups: []string{"2026", ""}, Categories: []any{"Q2", "Q3"}, Series: one("EMEA", 3310, 3642)},
		"B4 B6":       {Categories: []any{"Americas", "EMEA", "APAC"}, Series: one("Q2 2026", 5120, nil, 1875)},
	} {
		p := newProject(t, map[string][]byte{"model.xlsx": book, "deck.pptx": ot.Pptx(ot.Slide{Title: "Update", Blocks: []ot.Block{chart}})})
		var got []string
		for _, f := range p.listed("figures", "link") {
			got = append(got, map[bool]string{true: f.Source.Cell, false: f.Status}[f.Status == "linked"])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%v is tied to %v, want %s", chart.Series, got, want)
		}
	}
}

func TestAPointKeepsItsPrecision(t *testing.T) {
	t.Parallel()
	prices := func(values ...any) []byte {
		return ot.Xlsx(ot.Sheet{Name: "Prices", Rows: [][]any{{"", "North", "South", "East", "West"}, append([]any{"Price"}, values...)}})
	}
	tenth := 0.1
	for name, tt := range map[string]struct {
		cells, points []any
		// steps are later values of the cells, and want the points after each.
		steps [][]any
		want  []string
	}{
		"full": {
			[]any{12.37, 14.21, 12, 19.5}, []any{12.37, 14.21, 12, 19.5},
			[][]any{{12.374, 14.21, 12.456789, 20}, {12.374, 14.21, 12.456789, 20.25}}, []string{"12.374|14.21|12.456789|20", "12.374|14.21|12.456789|20.25"},
		},
		"rounded": {
			[]any{12.3712, 14.2089, 12.004, 19.5}, []any{12.37, 14.21, 12, 19.5},
			[][]any{{13.001, 14.2111, 12.456, 20.5678}, {13.126, 14.2111, 12.456, 20.5678}}, []string{"13|14.21|12.46|20.57", "13.13|14.21|12.46|20.57"},
		},
		"one typed": {
			[]any{12.3712, 14.2089, 11.6123, 19.5}, []any{12.3712, 14.2089, 11.6, 19.5},
			[][]any{{12.3712, 14.2089, 11.7777, 19.5678}}, []string{"12.3712|14.2089|11.8|19.5678"},
		},
		"noise": {
			[]any{1000 + tenth - 1000, 14.21, 12, 19.5}, []any{0.1, 14.21, 12, 19.5},
			[][]any{{tenth + 0.2 - 0.2, 14.21 + 1e-14, 1000 + 3*tenth - 988, 19.5}}, []string{"0.1|14.21|12.3|19.5"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			chart := ot.Chart{Categories: []any{"North", "South", "East", "West"}, Series: []ot.Series{{Name: "Price", Values: tt.points}}}
			p := newProject(t, map[string][]byte{"model.xlsx": prices(tt.cells...), "deck.pptx": chartDeck(chart)})
			p.linkAll()
			wantChanges(t, p.ok("changes").Changes)
			for i, values := range tt.steps {
				p.write("model.xlsx", prices(values...))
				p.publish()
				if _, got, _ := strings.Cut(p.chartText("deck.pptx"), "Price|"); got != tt.want[i] {
					t.Errorf("after step %d the points are %s, want %s", i, got, tt.want[i])
				}
				wantChanges(t, p.ok("changes").Changes)
			}
		})
	}
}

func TestPointsThatAreHeld(t *testing.T) {
	t.Parallel()
	p := chartPack(t, regionChart(5480, 3642, ot.Cell{Value: 2019, Formula: "B4+144"}))
	p.write("deck.pptx", chartDeck(regionChart(5480, 3700, ot.Cell{Value: 2019, Formula: "B4+144"})))
	p.write("model.xlsx", model(3871, 2100))
	changes := p.ok("changes").Changes
	wantChanges(t, changes, "held 3700 → 3871", "held 2019 → 2100")
	wantText(t, changes[0].Reason, "by hand, from 3642")
	wantText(t, changes[1].Reason, "Sheet1!C4", "is a formula")
	if release := p.ok("prepare").Release; release != nil {
		t.Errorf("%+v was staged", release)
	}
}

func TestAChartThatCalculatesSaysSo(t *testing.T) {
	t.Parallel()
	chart := regionChart(5480, 3642, 2019)
	chart.Series = append(chart.Series, ot.Series{Name: "Stretch", Values: []any{nil, ot.Cell{Value: 7777, Formula: "C3+4135"}, nil}})
	p := newProject(t, map[string][]byte{"model.xlsx": model(3642, 2019), "deck.pptx": chartDeck(chart)})
	p.ok("link")
	p.write("model.xlsx", model(3871, 2019))
	wantKinds(t, p.publish().Findings, "chart_recalculates")
}

func TestAFixedAxisThatWouldClip(t *testing.T) {
	t.Parallel()
	limit := func(v float64) *float64 { return &v }
	for name, tt := range map[string]struct {
		kind      compose.ChartKind
		low, high *float64
		emea      float64
		want      string
	}{
		"inside":       {compose.Columns, limit(0), limit(6000), 6000, ""},
		"above":        {compose.Columns, nil, limit(6000), 6001, "ends at 6000, so this point, at 6001, is cut off"},
		"below":        {compose.Lines, limit(1500), nil, 1400, "starts at 1500, so this point, at 1400, is cut off"},
		"stack inside": {compose.StackedColumns, limit(3500), limit(11000), 7000, ""},
		"stack above":  {compose.StackedColumns, nil, limit(11000), 8000, "ends at 11000, so this stack, which reaches 11310, is cut off"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			chart := regionChart(5480, 3642, 2019)
			chart.Kind, chart.Min, chart.Max = tt.kind, tt.low, tt.high
			p := chartPack(t, chart)
			p.write("model.xlsx", model(tt.emea, 2019))
			release := p.ok("prepare").Release
			if tt.want == "" {
				wantKinds(t, release.Findings)
				return
			}
			wantKinds(t, release.Findings, "chart_axis_clipped")
			wantText(t, release.Findings[0].Message, tt.want)
			p.exits(1, "approve", release.ID, "--yes")
			p.ok("approve", release.ID, "--yes", "--acknowledge")
			if after := p.exits(3, "check").Findings; len(after) != 1 || after[0].ID != release.Findings[0].ID {
				t.Errorf("once published, check finds %+v", after)
			}
		})
	}
}

func TestAChartLinkedToAnOutsideWorkbook(t *testing.T) {
	t.Parallel()
	chart := regionChart(5480, 3642, 2019)
	chart.Link = `file:///C:\Board%20pack\Model.xlsx`
	p := chartPack(t, chart)
	p.write("model.xlsx", model(3871, 2019))
	wantKinds(t, p.publish().Findings)
	wantText(t, p.chartText("deck.pptx"), "5480|3871|2019")

	p.write("final.xlsx", model(3900, 2019))
	p.ok("source", "replace", "model.xlsx", "final.xlsx", "--yes")
	findings := p.publish().Findings
	wantKinds(t, findings, "chart_link_old")
	wantText(t, findings[0].Message, "C:/Board pack/Model.xlsx", "was replaced by final.xlsx")

	chart.Link = "file:///C:/2025/model%202025.xlsx"
	wantText(t, chartPack(t, chart).exits(3, "check").Findings[0].Message, "model 2025.xlsx, which is not the source of its points (model.xlsx)")
}

// summary is a workbook that repeats the model's numbers, with some rows above them.
func summary(above ...[]any) []byte {
	return ot.Xlsx(ot.Sheet{Name: "Summary", Rows: append(above, [][]any{
		{"Revenue by region, $ millions", "Q2 2026", "Q3 2026"},
		{"Americas", 5.12, 5.48},
		{"EMEA", 3.31, ot.Cell{Value: 3.642, Format: "0.0"}},
		{"APAC", 1.875, 2.019},
		{"Total", ot.Cell{Value: 10.305, Formula: "SUM(B2:B4)"}, ot.Cell{Value: 11.141, Formula: "SUM(C2:C4)"}},
	}...)})
}

func TestAWorkbookAsATarget(t *testing.T) {
	t.Parallel()
	for name, settings := range map[string]string{
		"tieout.toml":   `sources = ["*.xlsx"]` + "\n" + `targets = ["summary.xlsx"]`,
		"workroom.json": `{"targets": ["summ*.xlsx"]}`,
	} {
		p := newProject(t, map[string][]byte{"model.xlsx": model(3642, 2019), "summary.xlsx": summary(), name: []byte(settings)})
		figures := p.linkAll()
		if f := figures[3]; len(figures) != 6 || f.Surface != "cell" || f.Sheet != "Summary" || f.Cell != "C3" || f.Source.File != "model.xlsx" || f.Source.Cell != "C5" {
			t.Fatalf("the figures are %+v", figures)
		}
		p.write("summary.xlsx", summary([]any{"Draft for the board"}, nil))
		unchanged := p.watch("summary.xlsx")
		p.write("model.xlsx", model(3871.25, 2019))
		release := p.publish()
		wantChanges(t, release.Changes, "update 3.642 → 3.87125")
		wantText(t, release.Changes[0].Where, "sheet Summary, cell C5 (EMEA, Q3 2026)")
		wantKinds(t, release.Findings, "workbook_recalculates")
		cells, _, _ := p.run("cells", "summary.xlsx", "--json")
		wantText(t, cells, `"cell":"C5","value":3.87125,"text":"3.9"`, `"cell":"C7","value":11.141`)
		wantKinds(t, p.ok("check").Findings)
		p.ok("restore", release.ID, "--yes")
		unchanged()
	}
}

func TestAWorkbookIsNoTargetUnlessNamed(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string][]byte{"model.xlsx": model(3642, 2019), "summary.xlsx": summary(), "report.docx": report()})
	if figures := p.listed("figures", "link"); len(figures) == 0 || slices.ContainsFunc(figures, func(f placed) bool { return f.Surface != "text" }) {
		t.Errorf("the figures are %+v", figures)
	}
}

func TestAMistypedSettingIsShownAndLeavesATargetGuarded(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string][]byte{"model.xlsx": model(3642, 2019), "summary.xlsx": summary(), "tieout.toml": []byte(`targets = ["summary.xlsx"]`)})
	p.linkAll()
	p.write("tieout.toml", []byte(`tragets = ["summary.xlsx"]`))
	for _, command := range []string{"check", "inbox", "doctor"} {
		stdout, stderr, _ := p.run(command)
		wantText(t, strings.Join(strings.Fields(stdout+stderr), " "), `no setting called "tragets"; was targets meant?`)
	}
	unchanged := p.watch("summary.xlsx")
	(&hooked{project: p, folder: p.dir, away: t.TempDir()}).during(func() { p.write("summary.xlsx", model(1, 2)) })
	unchanged()
}

func TestADashInATargetBecomesANumber(t *testing.T) {
	t.Parallel()
	book := func(q3 any) []byte {
		return ot.Xlsx(ot.Sheet{Rows: [][]any{{"Region", "Q2 2026", "Q3 2026"}, {"Americas", 5120, 5480}, {"EMEA", 3310, 3642}, {"APAC", 1875, q3}}})
	}
	p := newProject(t, map[string][]byte{"model.xlsx": model(3642, 0), "summary.xlsx": book("-"), "tieout.toml": []byte(`targets = ["summary.xlsx"]`)})
	p.linkAll()
	p.write("model.xlsx", model(3642, 1234.5))
	wantChanges(t, p.publish().Changes, "update - → 1234.5")
	cells, _, _ := p.run("cells", "summary.xlsx", "--json")
	wantText(t, cells, `"cell":"C4","value":1234.5`)
}

func TestATypedLabelFollowsItsPoint(t *testing.T) {
	t.Parallel()
	chart := regionChart(5480, 3642, 2019)
	chart.Series[1].Labels = []string{"5,480", "$3.6m", "Target 2,250"}
	p := newProject(t, map[string][]byte{"model.xlsx": model(3642, 2019), "deck.pptx": chartDeck(chart)})
	p.ok("link")
	p.write("model.xlsx", model(3871, 2100))
	release := p.publish()
	wantChanges(t, release.Changes, "update $3.6m → $3.9m", "update 3642 → 3871", "update 2019 → 2100")
	wantText(t, release.Changes[0].Where, "series Q3 2026, EMEA, data label")
	wantKinds(t, release.Findings, "chart_label_stale")
	wantText(t, release.Findings[0].Message, "2,250")
}

func TestTheLinksOfAChartTravel(t *testing.T) {
	t.Parallel()
	chart := regionChart(5.5, 3.6, 2)
	chart.Series = chart.Series[1:]
	here := chartPack(t, chart)
	here.ok("links", "export")
	there := newProject(t, map[string][]byte{"model.xlsx": model(3642, 2019), "deck.pptx": here.read("deck.pptx"), "tieout.links.json": here.read("tieout.links.json")})
	there.ok("link")
	there.ok("unlink", there.figure("3.6").ID, "--yes")
	if misses := there.ok("links", "import", "tieout.links.json", "--yes").Proposal.Misses; len(misses) > 0 {
		t.Fatalf("the import missed %q", misses)
	}
	there.write("model.xlsx", model(3871, 2019))
	wantChanges(t, there.ok("changes").Changes, "update 3.6 → 3.9")
}

func TestOtherProgramsReadAChangedPoint(t *testing.T) {
	t.Parallel()
	python := testenv.Python(t, "pptx", "openpyxl")
	p := chartPack(t, regionChart(5480, 3642, ot.Cell{Value: 2019, Formula: "B4+144"}))
	p.write("model.xlsx", model(3871.5, 2019))
	p.publish()
	const program = `import io, sys, openpyxl, pptx
chart = next(s.chart for s in pptx.Presentation(sys.argv[1]).slides[0].shapes if s.has_chart)
book = openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob))
print(chart.plots[0].series[1].values, [cell.value for cell in book.active["C"]])`
	out, err := exec.CommandContext(t.Context(), python, "-c", program, p.path("deck.pptx")).CombinedOutput()
	if want := "(5480.0, 3871.5, 2019.0) ['Q3 2026', 5480, 3871.5, '=B4+144']"; err != nil || strings.TrimSpace(string(out)) != want {
		t.Errorf("python-pptx and openpyxl read %s (%v), want %s", out, err, want)
	}
	for _, fault := range testenv.Validate(t, p.path("deck.pptx")) {
		t.Error(fault)
	}
}

func TestACellChangedBehindAChartIsHeld(t *testing.T) {
	t.Parallel()
	p := chartPack(t, regionChart(5480, 3642, 2019))
	const embedded = "ppt/embeddings/Microsoft_Excel_Sheet1.xlsx"
	other, err := opc.Open(chartDeck(regionChart(5480, 3700, 2019)))
	deck, err2 := opc.Open(p.read("deck.pptx"))
	if err := errors.Join(err, err2); err != nil {
		t.Fatal(err)
	}
	book, err := other.Read(embedded)
	data, err2 := deck.Rewrite(map[string][]byte{embedded: book})
	if err := errors.Join(err, err2); err != nil {
		t.Fatal(err)
	}
	p.write("deck.pptx", data)
	wantKinds(t, p.exits(3, "check").Findings, "chart_out_of_step")
	p.write("model.xlsx", model(3871, 2100))
	changes := p.publish().Changes
	wantChanges(t, changes, "held 3642 → 3871", "update 2019 → 2100")
	wantText(t, changes[0].Reason, "(Sheet1!C3) holds 3700")
}
