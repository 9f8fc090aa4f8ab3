// Package spec is what a person or an agent writes to have a file made: its
// types, their JSON Schema, and the reading of JSON or YAML into them.
//
// The tags of the types drive all three. `spec` gives a field's name and then
// other names that are accepted for it. `is` may say that the field is
// required, or that it is short: a value that is no object stands for an object
// with that field alone. Names are part of the contract.
package spec

import "encoding/json"

// Spec is one file, or several that are released together.
type Spec struct {
	Version int    `spec:"version" help:"1, or left out."`
	Schema  string `spec:"$schema"`
	File
	Files []File `spec:"files" help:"Several files for one release, in place of kind and path. The others may draw on its workbooks."`
}

// Kind is the kind of a file.
type Kind string

// The kinds of file.
const (
	Deck     Kind = "pptx"
	Report   Kind = "docx"
	Workbook Kind = "xlsx"
	Page     Kind = "scene"
)

// Place is where something stands in a spec, such as slides[2].blocks[0].
type Place struct {
	At string `json:"-"`
}

// File describes one file.
type File struct {
	Place
	Kind        Kind     `spec:"kind" enum:"pptx,docx,xlsx,scene,deck,report,workbook,page" help:"Left out, it follows from the path."`
	Path        string   `spec:"path" help:"The file to make, from the project's folder."`
	Facts       Facts    `spec:"facts" help:"The figures that texts may state, by name. All files of a spec share them."`
	NotFigures  []string `spec:"not_figures" help:"Phrases whose numbers only name something, such as \"90 days\". The owner is shown them."`
	Template    string   `spec:"template" help:"A .pptx, .potx, .docx or .dotx in the project, whose masters, layouts and styles are used."`
	Theme       *Theme   `spec:"theme" help:"In place of the project's brand."`
	Title       string   `spec:"title" help:"A report's title."`
	Subtitle    string   `spec:"subtitle"`
	Footer      string   `spec:"footer"`
	SourceNotes bool     `spec:"source_notes" help:"Name the workbook and sheet behind each slide, paragraph, table and chart."`
	Add         bool     `spec:"add" help:"Add these slides or blocks to the file that is there."`
	After       *int     `spec:"after" help:"With add, the number of the slide to follow; 0 is the start. Left out, the end."`
	Revise      bool     `spec:"revise" help:"This is the whole spec, changed, of a file that was created earlier."`
	Slides      []Slide  `spec:"slides"`
	Blocks      []Block  `spec:"blocks" help:"A report's content."`
	Sheets      []Sheet  `spec:"sheets"`

	Canvas json.RawMessage `spec:"canvas" help:"A page's w and h, in pixels. Left out, 1280 by 720."`
	Nodes  json.RawMessage `spec:"nodes" help:"A page's shapes and text, from back to front."`
	Scene  *Scene          `spec:"scene" help:"In place of canvas and nodes."`
}

// Scene is a page's content, as Workroom's specs give it.
type Scene struct {
	Version int             `spec:"version"`
	Canvas  json.RawMessage `spec:"canvas"`
	Nodes   json.RawMessage `spec:"nodes" is:"required"`
}

// Theme overrides parts of the project's brand.
type Theme struct {
	Accent      string `spec:"accent" help:"Six hex digits."`
	Ink         string `spec:"ink"`
	Muted       string `spec:"muted"`
	Font        string `spec:"font"`
	HeadingFont string `spec:"heading_font"`
}

// Facts are written as an object by name, or as a list in which each has an id.
type Facts []Fact

// Fact is a cell, or arithmetic on other facts.
type Fact struct {
	Place
	ID       string `spec:"id,name"`
	Ref      string `spec:"ref,cell" help:"A cell: model.xlsx!Sheet!B2."`
	Concept  string `spec:"concept" help:"What the cell is, in the words of its headings. Required with ref."`
	Period   string `spec:"period" help:"The period that the cell must be of."`
	Unit     string `spec:"unit" enum:"currency,percent,count,ratio"`
	StoredAs string `spec:"stored_as" enum:"fraction,percent" help:"For a percentage that its cell does not show as one: whether 0.5 is 50% (fraction) or 0.5% (percent)."`
	Unsigned bool   `spec:"unsigned" help:"Write its size alone, as for a cost that is stored as a negative."`
	Better   string `spec:"better" enum:"higher,lower" help:"Which way is an improvement, where its headings do not show it."`

	Change  []string `spec:"change" help:"[now, before]: now - before."`
	Growth  []string `spec:"growth,percent_change" help:"[now, before]: the change as a percentage."`
	Share   []string `spec:"share" help:"[part, whole], as a percentage."`
	Ratio   []string `spec:"ratio" help:"[a, b]: a / b."`
	Total   []string `spec:"total,sum" help:"The facts to add up."`
	Ranking []string `spec:"ranking" help:"Facts to rank. This is the largest of them, and {id:name} is its heading."`
	Rank    int      `spec:"rank" help:"With ranking: 2 for the second largest, -1 for the smallest."`
}

// Slide is one slide. What does not fit runs on to another.
type Slide struct {
	Place
	Layout   string  `spec:"layout" help:"title, section, content (the default), or the name of one of the template's layouts."`
	Title    string  `spec:"title" is:"required"`
	Subtitle string  `spec:"subtitle" help:"For a title or section slide."`
	Blocks   []Block `spec:"blocks" help:"Stacked from the top."`
	Notes    string  `spec:"notes" help:"The speaker's."`
}

// Block is a piece of a slide or a report. Its type says which other fields it has.
type Block struct {
	Place
	Type string `spec:"type" is:"required" enum:"text,paragraph,heading,note,bullets,numbered,table,kpis,chart,picture,columns,page_break"`

	Text  Text   `spec:"text" for:"text,paragraph,heading,note"`
	Level int    `spec:"level" for:"heading" help:"1 to 4."`
	Items []Item `spec:"items,bullets,cards,kpis" for:"bullets,numbered,kpis"`

	Title  string `spec:"title,caption" for:"table,chart,picture"`
	From   string `spec:"from" for:"table,chart" help:"A range of numbers, such as model.xlsx!Sheet!B5:D9, to take with their own headings."`
	Format string `spec:"format" for:"table,chart" help:"For the numbers of from, and for a chart's values."`
	Sort   string `spec:"sort" for:"table,chart" enum:"descending,ascending" help:"Order rows or categories by their first figure, or by sort_by."`
	SortBy string `spec:"sort_by" for:"table,chart" help:"The heading of the column, or the name of the series, to sort by."`
	Top    int    `spec:"top" for:"table,chart" help:"Keep only so many of the first rows or categories."`

	Header []string `spec:"header,headers,columns" for:"table"`
	Rows   []Row    `spec:"rows" for:"table"`

	Chart      string   `spec:"chart,kind,chart_type" for:"chart" enum:"bar,column,horizontal,stacked,line,pie"`
	Unit       string   `spec:"unit,axis_title" for:"chart" help:"Words for the values, such as \"$ thousands\"."`
	Categories []string `spec:"categories" for:"chart"`
	Series     []Series `spec:"series" for:"chart"`
	Transpose  bool     `spec:"transpose" for:"chart" help:"With from, swap series and categories. Periods, or else rows, are the categories."`

	Path string `spec:"path" for:"picture" help:"A PNG, JPEG or GIF in the project."`
	Alt  string `spec:"alt,description" for:"picture,chart" help:"What it shows, for a screen reader."`

	Left  []Block `spec:"left" for:"columns"`
	Right []Block `spec:"right" for:"columns"`
}

// Text is a string, or a list of strings and runs.
type Text []Run

// Run is a stretch of text with one look.
type Run struct {
	Text     string `spec:"text" is:"short" help:"Every figure is a slot: {fact} or {fact:format}. {{ and }} are braces."`
	Bold     bool   `spec:"bold"`
	Footnote string `spec:"footnote" help:"In a report."`
}

// Item is a list's item, or a KPI card.
type Item struct {
	Place
	Text  Text   `spec:"text" is:"short"`
	Level int    `spec:"level" help:"1 to 3."`
	Label string `spec:"label" help:"A card's name."`
	Value string `spec:"value" help:"A card's figure."`
	Note  string `spec:"note" help:"A card's small print."`
}

// Row is a row of a table.
type Row struct {
	Place
	Cells  []string `spec:"cells" is:"short"`
	Total  bool     `spec:"total"`
	Indent int      `spec:"indent"`
}

// Series is one line of a chart, or one colour of its bars.
type Series struct {
	Place
	Name   string   `spec:"name"`
	Values []string `spec:"values,facts,points" is:"required" help:"A fact's name for each category, or null for a gap."`
}

// Sheet is a worksheet.
type Sheet struct {
	Place
	Name   string     `spec:"name" is:"required"`
	Title  string     `spec:"title" help:"Set in A1, which moves the table down to row 3."`
	Note   string     `spec:"note" help:"Set in A2 under the title, such as \"$ thousands\"."`
	Header []string   `spec:"header,headers,columns" help:"The table's first row. Left out, a first row of text is taken for it."`
	Rows   []SheetRow `spec:"rows" is:"required"`
}

// SheetRow is a row of a worksheet, from column A.
type SheetRow struct {
	Place
	Cells []Cell `spec:"cells" is:"short"`
	Total bool   `spec:"total"`
}

// Cell is text, a tied number, a formula or an input.
type Cell struct {
	Place
	Text     string   `spec:"text" is:"short"`
	Fact     string   `spec:"fact" help:"A fact's name. The workbook is then kept in step, and is no source."`
	Formula  string   `spec:"formula"`
	Input    *float64 `spec:"input" help:"A number that comes from outside. The owner is shown its evidence."`
	Estimate bool     `spec:"estimate" help:"The input is a guess or an assumption."`
	Source   string   `spec:"source" help:"Where the input comes from."`
	Format   string   `spec:"format"`
	Name     string   `spec:"name,id" help:"Makes an input or a formula a fact of this name, for the spec's other files."`
}
