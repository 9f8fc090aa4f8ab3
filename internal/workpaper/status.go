package workpaper

// Status is how a figure compares with its source.
type Status string

// The statuses. [Status.Meaning] explains each. Any other value counts as
// NoSource, so that it can never pass for agreement.
const (
	Agrees     Status = "agrees"
	Calculated Status = "calculated"
	Stale      Status = "stale"
	Mismatch   Status = "mismatch"
	Edited     Status = "edited"
	SourceLost Status = "source_lost"
	Kept       Status = "kept"
	Question   Status = "question"
	NoSource   Status = "no_source"
	Ignored    Status = "ignored"
)

// Group is one of the three counts of a summary.
type Group string

// The groups.
const (
	GroupAgrees     Group = "agrees"
	GroupAttention  Group = "needs_attention"
	GroupNotChecked Group = "not_checked"
)

// Words returns the group's name for people.
func (g Group) Words() string {
	switch g {
	case GroupAgrees:
		return "Agrees"
	case GroupAttention:
		return "Needs attention"
	}
	return "Not checked"
}

type legendEntry struct {
	status         Status
	group          Group
	words, meaning string
}

// legend lists the statuses in the order in which a tie-out explains them.
var legend = [...]legendEntry{
	{Agrees, GroupAgrees, "Agrees to cell", "Equals its source cell, rounded as the document shows it."},
	{Calculated, GroupAgrees, "Recalculated", "Equals the result of the calculation shown, made from source cells."},
	{Mismatch, GroupAttention, "Does not agree", "Differs from the cell that its words or headings name."},
	{Stale, GroupAttention, "Out of date", "Its source has changed, and the document has not been updated."},
	{Edited, GroupAttention, "Edited by hand", "It or its words were edited, and it does not agree with its source."},
	{SourceLost, GroupAttention, "Source lost", "The cell that it came from can no longer be identified."},
	{Kept, GroupAttention, "Differs, kept", "Differs from its source, and the owner chose to keep it as written."},
	{Question, GroupNotChecked, "Source unconfirmed", "Has one or more possible sources, and none has been confirmed."},
	{Ignored, GroupNotChecked, "Left out", "The owner chose not to have it checked."},
	{NoSource, GroupNotChecked, "No source", "It is not traced to any cell. It may be right or wrong."},
}

// index returns the status's place in the legend.
func (s Status) index() int {
	for i := range legend {
		if legend[i].status == s {
			return i
		}
	}
	return NoSource.index()
}

// Words returns the status's name for people, such as "Out of date".
func (s Status) Words() string { return legend[s.index()].words }

// Meaning returns a sentence that explains the status.
func (s Status) Meaning() string { return legend[s.index()].meaning }

// Group returns the count to which a figure with this status adds.
func (s Status) Group() Group { return legend[s.index()].group }

// Words returns the severity's name for people.
func (s Severity) Words() string {
	return [...]string{"Read first", "Check", "Note"}[s.rank()]
}

func (s Severity) rank() int {
	switch s {
	case ReadFirst:
		return 0
	case Info:
		return 2
	}
	return 1
}

// tone returns the group whose colour the severity borrows, if any.
func (s Severity) tone() Group {
	return [...]Group{GroupAttention, GroupNotChecked, ""}[s.rank()]
}
