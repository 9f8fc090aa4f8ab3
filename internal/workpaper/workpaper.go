// Package workpaper writes the tie-out that a reviewer or auditor is handed:
// every figure of a pack with its sentence, its source and its status, what
// was found, what could not be checked, and the hash of each file examined.
//
// [HTML] and [Workbook] present the same [Report] in the same words. Both are
// pure: the same report gives the same bytes. Text from documents is only ever
// written as text, never as a formula, a link or markup. [Is] recognises their
// output, so that a tie-out is never taken for a source of the figures in it.
package workpaper

import "time"

// Report is the result of checking a project. Lists are shown in the order
// given, except that findings are sorted by severity.
type Report struct {
	Project string
	// Made is shown in its own time zone.
	Made time.Time
	// Version is that of tieout.
	Version    string
	Files      []File
	Figures    []Figure
	Findings   []Finding
	NotChecked []Gap
}

// File is a file as it was when it was examined.
type File struct {
	// Role is what the file is to the project, such as "source" or "document".
	Name, Role, SHA256 string
}

// Figure is a number in a document, and how it compares with its source.
type Figure struct {
	ID, File, Where string
	// Text is the figure as the document writes it.
	Text string
	// Sentence holds Text. It may be empty for a table's cell.
	Sentence string
	// Offset is where Text starts in Sentence, in bytes. If it is not there,
	// the figure is highlighted only when the sentence holds it just once.
	Offset int
	Status Status
	// Source is a cell, such as data.xlsx!Sheet!B2, or a calculation's formula.
	Source string
	// Label is the cell's headings.
	Label string
	// Value is the cell's value or the calculation's result.
	Value *float64
	// Expected is the text that would agree with the source. It is not shown
	// when it equals Text.
	Expected string
	Note     string
}

// Finding is something that the reviewer should know.
type Finding struct {
	Severity             Severity
	File, Where, Message string
}

// Severity says how soon a finding should be read.
type Severity string

// The severities, gravest first. Any other value is treated as Check.
const (
	ReadFirst Severity = "read_first"
	Check     Severity = "check"
	Info      Severity = "info"
)

// Gap is a place whose figures could not be read, such as a picture, an
// embedded object or an excluded file. A figure with no source is not a gap.
type Gap struct {
	File, Where, What, Why string
}
