package figure

// Habit is how a document writes numbers.
type Habit struct{ DecimalMark rune }

// DetectHabit learns a document's habit.
func DetectHabit(texts []string, decimalMark rune) Habit { return Habit{decimalMark} }

// Options say where a text stands.
type Options struct {
	Habit   Habit
	Breaks  []int
	InTable bool
}

// Find lists the figures in text.
func Find(text string, o Options) []Figure { return nil }

// Parse reads a text that is one figure.
func Parse(text string, o Options) (Figure, bool) { return Figure{}, false }

// SameCurrency reports whether two currencies may be one.
func SameCurrency(a, b string) bool { return a == b }
