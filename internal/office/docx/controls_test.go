package docx_test

import (
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/office/doc"
	. "github.com/tieout/tieout/internal/office/internal/fixture"
)

const (
	total = "/n:report[1]/n:total[2]"
	store = "customXml/item1.xml"
)

func control(properties, content string) string {
	return wrap("w:sdt", wrap("w:sdtPr", properties)+wrap("w:sdtContent", content))
}

func binding(path string) string {
	return `<w:dataBinding w:prefixMappings="xmlns:n='urn:report' " w:xpath="` + path + `" w:storeItemID="{abc}"/>`
}

func bound(path, content string) string { return control(binding(path), content) }

func withStore(body, value string) Parts {
	const properties = `<d:datastoreItem xmlns:d="http://schemas.openxmlformats.org/officeDocument/2006/customXml" d:itemID="{ABC}"/>`
	return Word(body).
		Add(Document, "store", "customXml", store, `<report xmlns="urn:report" year="120"><total>7</total><total>`+value+`</total></report>`).
		Add(store, "properties", "customXmlProps", "customXml/itemProps1.xml", properties)
}

func TestPlainControls(t *testing.T) {
	for _, body := range []string{
		Para(control("<w:text/>", Run("98765"))),
		control(`<w:lock w:val="sdtLocked"/>`, Line("98765")),
		table(control("", row("", control("", cell("", "98765"))))),
		control(binding("/n:report")+"<x:repeatingSection/>", Line("98765")),
	} {
		Word(body).EditsEverywhere(t, "98765", "1")
	}
	for properties, reason := range map[string]string{
		"<w:showingPlcHdr/>":                 "prompt",
		"<w:dropDownList/>":                  "chosen from a list",
		"<w:date/>":                          "calendar",
		`<w:lock w:val="sdtContentLocked"/>`: "locked",
	} {
		Word(Para(control(properties, Run("12")))).Holds(t, "12", "13", reason)
	}
}

func TestBoundControlChangesEverywhere(t *testing.T) {
	inBox := Para(bound("/n:report/n:total[2]", Run("98765")))
	withStore(Para(Run("Total "), bound(total, Run("98765")), textBox(inBox, inBox))+table(row("", bound(total, cell("", "98765")))), "98765").
		Add(Document, "header", "header", "word/header1.xml", Root("w:hdr", bound(total, Line("98765")))).
		EditsEverywhere(t, "98765", "1,234")
}

func TestControlBoundToAProperty(t *testing.T) {
	const title = `<w:dataBinding w:prefixMappings="xmlns:c='urn:core'" w:xpath="/c:core[1]/c:title[1]" w:storeItemID="{6C3C8BC8-F283-45AE-878A-BAB7291924A1}"/>`
	Word(control(title, Line("Sales of 98765"))).
		Add("", "core", "core-properties", "docProps/core.xml", `<core xmlns="urn:core"><title>Sales of 98765</title></core>`).
		EditsEverywhere(t, "98765", "1")
}

func TestEditsToTwinControls(t *testing.T) {
	twins := func(value string) Parts {
		return withStore(Para(Run("$"), bound(total, Run(value)), Run("m"))+Para(bound(total, Run(value))), value)
	}
	file := twins("120")
	p := file.Read(t).Paragraphs

	edited, held := file.Apply(t, EditOf(p[0], "$120m", "$1,305m"), EditOf(p[1], "120", "1,305"))
	Equal(t, edited, twins("1,305"))
	Equal(t, held, nil)

	// Made separately, these two would give 135.
	edited, held = file.Apply(t, EditOf(p[0], "$120m", "€130m"), EditOf(p[1], "120", "125"))
	Equal(t, edited, file)
	Equal(t, len(held), 2)

	file.Holds(t, "$120m", "nil", "partly inside a content control")
}

// The size is such that quadratic work would not finish.
func TestManyTwinControls(t *testing.T) {
	const count = 10_000
	file := withStore(strings.Repeat(Para(bound(total, Run("120"))), count), "120")
	var edits []doc.Edit
	for _, p := range file.Read(t).Paragraphs {
		edits = append(edits, EditOf(p, "120", "98765"))
	}
	edited, held := file.Apply(t, edits...)
	Equal(t, []int{len(held), strings.Count(edited[Document], "98765"), strings.Count(edited[store], "98765")}, []int{0, count, 1})
}

func TestBoundControlsThatAreHeld(t *testing.T) {
	usual := Para(bound(total, Run("120")))
	for name, c := range map[string]struct {
		file   Parts
		reason string
	}{
		"no store":          {Word(usual), "Word refills"},
		"broken store":      {withStore(usual, "<"), "Word refills"},
		"other value":       {withStore(usual, "120.0"), "Word refills"},
		"empty value":       {withStore(usual, ""), "Word refills"},
		"no such element":   {withStore(Para(bound("/n:report/n:total[3]", Run("120"))), "120"), "Word refills"},
		"other namespace":   {withStore(Para(bound("/report/total[2]", Run("120"))), "120"), "Word refills"},
		"attribute":         {withStore(Para(bound("/n:report/@year", Run("120"))), "120"), "Word refills"},
		"search":            {withStore(Para(bound("/n:report/n:total[last()]", Run("120"))), "120"), "Word refills"},
		"two paragraphs":    {withStore(bound(total, Line("120")+Line("0")), "120"), "Word refills"},
		"twin out of step":  {withStore(usual+Para(bound(total, Run("99"))), "120"), "Word refills"},
		"twin is locked":    {withStore(usual+Para(control(binding(total)+`<w:lock w:val="contentLocked"/>`, Run("120"))), "120"), "locked"},
		"inside another":    {withStore(bound("/n:report", usual), "120"), "around this text"},
		"value has markup":  {withStore(usual, "120<b/>"), "does not write"},
		"copy is not bound": {withStore(Para(textBox(Line("120"), Para(bound("/n:none", Run("120"))))), "120"), "Word refills"},
	} {
		t.Run(name, func(t *testing.T) { c.file.Holds(t, "120", "130", c.reason) })
	}
}
