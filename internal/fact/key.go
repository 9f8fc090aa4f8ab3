package fact

type sourceIndex struct{}
type tableIndex struct{}

func foldText(h uint64, text string) uint64 {
	for i := range len(text) {
		h = (h ^ uint64(text[i])) * 1099511628211
	}
	return h
}

// Key is what a fact means.
type Key struct {
	Ref Ref `json:"ref"`
}

// Key returns what f means.
func (f Fact) Key() Key { return Key{Ref: f.Ref()} }

// Label names the fact for people.
func (k Key) Label() string { return "" }

// Outcome says whether a key's cell was found.
type Outcome string

// The outcomes of resolving a key.
const (
	Found   Outcome = "found"
	Missing Outcome = "missing"
	Unclear Outcome = "unclear"
)

// Resolution is where a key leads.
type Resolution struct {
	Outcome    Outcome
	Fact       Fact
	Candidates []Fact
	Reason     string
}

// Resolve finds the cell that has key's meaning.
func (s *Set) Resolve(key Key) Resolution { return Resolution{Outcome: Missing} }
