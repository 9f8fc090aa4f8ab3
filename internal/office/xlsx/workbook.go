package xlsx

import (
	"strings"

	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/sheet"
)

// index is what the workbook's main part says.
type index struct {
	tabs                    []tab
	names                   []sheet.Name
	stylesPart, stringsPart string
	date1904                bool

	manual, calculateOnLoad, hasExternalLinks bool
	// zeroIsPlaceholder says that a formula's saved 0 may only stand in for a
	// value that was never calculated.
	zeroIsPlaceholder bool
}

// tab is one entry of the list of sheets.
type tab struct {
	name, id, part string
	hidden         bool
}

func (b *book) readIndex(main string) error {
	err := b.scan(main, func(s *xmlscan.Scanner) error {
		if string(name(s)) != "workbook" {
			return problem.New("not_office", "this is not an Excel workbook, but another kind of Office file").
				WithHint("check that its name has the right extension")
		}
		for s.Child(1) {
			b.readSetting(s)
		}
		return nil
	})
	if err != nil {
		return err
	}
	relationships, err := b.pkg.Relationships(main)
	if err != nil {
		return err
	}
	byID := make(map[string]opc.Relationship, len(relationships))
	for _, r := range relationships {
		byID[r.ID] = r
		switch {
		case r.External || !b.pkg.Has(r.Target):
		case r.Type == "styles":
			b.stylesPart = r.Target
		case r.Type == "sharedStrings":
			b.stringsPart = r.Target
		case r.Type == "externalLink":
			b.hasExternalLinks = true
		}
	}
	return b.keepWorksheets(byID)
}

func (x *index) readSetting(s *xmlscan.Scanner) {
	switch string(name(s)) {
	case "workbookPr":
		x.date1904 = flag(s, "date1904")
	case "calcPr":
		x.manual, x.calculateOnLoad = s.AttrString("", "calcMode") == "manual", flag(s, "fullCalcOnLoad")
		// XlsxWriter saves 0 for every formula and asks for a calculation on
		// loading. In manual mode it does not ask, and is known by these settings.
		x.zeroIsPlaceholder = x.calculateOnLoad || x.manual && s.AttrString("", "calcId") == "124519" && s.AttrString("", "calcOnSave") == "0"
	case "sheets":
		eachChild(s, "sheet", func() {
			state := s.AttrString("", "state")
			x.tabs = append(x.tabs, tab{
				name:   unescape(s.AttrString("", "name")),
				id:     s.AttrString(xmlscan.Relationships, "id"),
				hidden: state == "hidden" || state == "veryHidden",
			})
		})
	case "definedNames":
		eachChild(s, "definedName", func() {
			n := sheet.Name{Name: unescape(s.AttrString("", "name"))}
			if scope := integer(s, "localSheetId", len(x.tabs)); scope < len(x.tabs) {
				n.Scope = x.tabs[scope].name
			}
			n.Formula = strings.TrimPrefix(string(s.AppendContent(nil)), "=")
			x.names = append(x.names, n)
		})
	}
}

// keepWorksheets finds each tab's part, and drops the tabs that have no cells.
func (b *book) keepWorksheets(byID map[string]opc.Relationship) error {
	var kept []tab
	names, parts := map[string]bool{}, map[string]bool{}
	for _, t := range b.tabs {
		r, found := byID[t.id]
		switch {
		case t.id == "" && t.hidden, found && r.Type != "worksheet":
			// The first is a macro module of a file that came from Excel 95.
			continue
		case !found || r.External || !b.pkg.Has(r.Target):
			return opc.Damaged("the sheet %q is missing from it", t.name)
		case names[t.name] || parts[r.Target]:
			return opc.Damaged("the sheet %q is in it twice", t.name)
		}
		t.part, names[t.name], parts[r.Target] = r.Target, true, true
		kept = append(kept, t)
	}
	b.tabs = kept
	return nil
}

func (x *index) caveats() (caveats []string) {
	if x.manual {
		caveats = append(caveats, "it is set to calculate manually, so the saved values of its formulas may be out of date")
	}
	if x.calculateOnLoad {
		caveats = append(caveats, "it asks to be calculated when next opened, so the saved values of its formulas may be out of date")
	}
	if x.hasExternalLinks {
		caveats = append(caveats, "it takes values from other workbooks, which may have changed since it was saved")
	}
	return caveats
}

// readTables reads the tables that a sheet's part refers to. A table belongs to
// the first sheet that claims it.
func (b *book) readTables(part string, claimed map[string]bool) ([]sheet.Table, error) {
	relationships, err := b.pkg.Relationships(part)
	if err != nil {
		return nil, err
	}
	var tables []sheet.Table
	for _, r := range relationships {
		if r.Type != "table" || r.External || !b.pkg.Has(r.Target) || claimed[r.Target] {
			continue
		}
		claimed[r.Target] = true
		err := b.scan(r.Target, func(s *xmlscan.Scanner) error {
			area, ok := sheet.ParseArea(s.AttrString("", "ref"))
			t := sheet.Table{Name: s.AttrString("", "displayName"), Area: area, HeaderRows: integer(s, "headerRowCount", 1), TotalRows: integer(s, "totalsRowCount", 0)}
			eachChild(s, "tableColumns", func() {
				eachChild(s, "tableColumn", func() { t.Columns = append(t.Columns, unescape(s.AttrString("", "name"))) })
			})
			if ok {
				tables = append(tables, t)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return tables, nil
}
