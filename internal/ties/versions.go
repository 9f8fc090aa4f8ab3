package ties

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/edition"
	"github.com/tieout/tieout/internal/fact"
)

// followSources moves the links of a source that was renamed, notes each
// source's hash, and groups the sources that look like versions of each other.
func (p *Pack) followSources() {
	if p.Sources == nil {
		p.Sources = map[string]Source{}
	}
	tied := p.TiesTo()
	for _, gone := range slices.Sorted(maps.Keys(p.Sources)) {
		if p.Has(gone) {
			continue
		}
		if name, found := p.renamedTo(gone, tied); found {
			moved := p.Sources[gone]
			moved.Was = gone
			p.Renamed[name], p.Sources[name], tied[name] = gone, moved, tied[gone]
			p.moveSource(gone, name)
			delete(p.Sources, gone)
		}
	}
	for _, s := range p.Files.Sources {
		// A replaced source keeps the hash that it had then, so that later work in it shows.
		if known := p.Sources[s.Name]; known.ReplacedBy == "" {
			known.Hash = s.Hash
			p.Sources[s.Name] = known
		}
	}
	p.Versions = p.groupVersions()
}

// renamedTo finds the new name of a source that has gone: the one new file that
// has its bytes, or holds most of its linked cells unchanged. The same layout is
// not enough, since next door's workbook has that too. But a second new file
// with that layout leaves it open which is the model and which a backup.
func (p *Pack) renamedTo(gone string, tied map[string]int) (string, bool) {
	var successor SourceFile
	hashes := map[string]bool{}
	for _, s := range p.Files.Sources {
		if known, seen := p.Sources[s.Name]; s.Facts == nil || tied[s.Name] > 0 || seen && known.ReplacedBy != gone {
			continue
		}
		laidOut, same := p.holdsCellsOf(gone, s.Name)
		if same = same || s.Hash == p.Sources[gone].Hash; laidOut || same {
			hashes[s.Hash] = true
		}
		if same && (successor.Name == "" || edition.Read(successor.Name).Archived) {
			successor = s
		}
	}
	// Several models of one layout that are renamed together each keep their own bytes.
	for name, source := range p.Sources {
		if name != gone && source.Hash != successor.Hash {
			delete(hashes, source.Hash)
		}
	}
	return successor.Name, successor.Name != "" && len(hashes) == 1
}

// holdsCellsOf says whether a file has most of another's linked cells, and whether it is that file.
func (p *Pack) holdsCellsOf(gone, candidate string) (laidOut, same bool) {
	const enough = 200
	tried, found, unchanged := 0, 0, 0
	for _, d := range p.Documents {
		for _, f := range d.Figures {
			if f.Tie == nil || tried == enough || f.Tie.Cells[0].Key.Ref.File != gone || f.Tie.Cells[0].Value == 0 {
				continue
			}
			tried++
			key := f.Tie.Cells[0].Key
			key.Ref.File = candidate
			if r := p.Facts.Resolve(key); r.Outcome == fact.Found {
				found++
				if r.Fact.Value == f.Tie.Cells[0].Value {
					unchanged++
				}
			}
		}
	}
	was, now := edition.Read(gone), edition.Read(candidate)
	nextVersion := was.Stem == now.Stem && now.Marked && edition.ComparePeriods(was, now) == 0
	return 2*found > tried, 2*unchanged > tried || nextVersion && 2*found > tried
}

// groupVersions returns the groups of sources that look like versions of one
// workbook, each with the latest first.
func (p *Pack) groupVersions() [][]SourceFile {
	names := map[string]edition.Name{}
	var groups [][]SourceFile
	for _, s := range p.Files.Sources {
		if s.Facts == nil {
			continue
		}
		names[s.Name] = edition.Read(s.Name)
		at := slices.IndexFunc(groups, func(group []SourceFile) bool {
			first := group[0]
			a, b := p.Sources[first.Name], p.Sources[s.Name]
			return (!a.Separate || !b.Separate) && (a.Was == s.Name || b.Was == first.Name || areVersions(first, s, names[first.Name], names[s.Name]))
		})
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], s)
	}
	groups = slices.DeleteFunc(groups, func(group []SourceFile) bool { return len(group) < 2 })
	for _, group := range groups {
		slices.SortStableFunc(group, func(a, b SourceFile) int {
			return cmp.Or(edition.Compare(names[b.Name], names[a.Name]), b.Modified.Compare(a.Modified))
		})
	}
	return groups
}

// areVersions needs names and headings to agree. Unless a name calls itself a
// version, values must agree too: "Store 1" and "Store 2" share all but those.
func areVersions(a, b SourceFile, nameA, nameB edition.Name) bool {
	const alike, sharedValues = 0.6, 0.5
	if a.Hash == b.Hash {
		return true
	}
	sameStem := nameA.Stem == nameB.Stem
	// "model" and "model-JSmith", as a sync tool or a colleague leaves them.
	extends := strings.HasPrefix(nameA.Stem, nameB.Stem+" ") || strings.HasPrefix(nameB.Stem, nameA.Stem+" ")
	if !sameStem && !extends || fact.Likeness(a.Facts, b.Facts) < alike {
		return false
	}
	marked := nameA.Marked || nameB.Marked || nameA.Archived != nameB.Archived
	return sameStem && marked || shareOfValues(a.Facts, b.Facts) >= sharedValues
}

// shareOfValues is how many of the smaller source's distinctive values the other has.
func shareOfValues(a, b *fact.Source) float64 {
	first, second := distinctiveValues(a), distinctiveValues(b)
	shared := 0
	for value := range first {
		if second[value] {
			shared++
		}
	}
	return float64(shared) / float64(max(1, min(len(first), len(second))))
}

func distinctiveValues(s *fact.Source) map[float64]bool {
	const sample = 20_000
	values := map[float64]bool{}
	for _, table := range s.Tables {
		for f := range table.Facts() {
			if len(values) == sample {
				return values
			}
			if math.Abs(f.Value) >= 100 || f.Value != math.Trunc(f.Value) {
				values[f.Value] = true
			}
		}
	}
	return values
}

func (p *Pack) versionQuestions() []Question {
	var questions []Question
	for _, group := range p.Versions {
		q := Question{Kind: WhichVersion, Why: "these look like versions of one workbook: which is the current one?"}
		separate := Option{Label: "they are different sources: use them all"}
		for _, current := range group {
			option := Option{Label: current.Name}
			for _, other := range group {
				if other.Name != current.Name {
					option.Rulings = append(option.Rulings, ReplaceSource(other.Name, current.Name))
				}
			}
			q.Options = append(q.Options, option)
			separate.Rulings = append(separate.Rulings, Ruling{Action: Separate, File: current.Name, Says: "is a source of its own"})
		}
		q.Options = append(q.Options, separate)
		questions = append(questions, q.named())
	}
	return questions
}

// SeemsIssued says why a document on which the owner has not ruled looks like
// an edition that has already gone out, or returns "".
func (p *Pack) SeemsIssued(d *Document) string {
	name := edition.Read(d.File)
	if d.Standing != "" {
		return ""
	}
	if name.Archived {
		return fmt.Sprintf("%s is in the folder %q", d.File, path.Dir(d.File))
	}
	for _, other := range p.Current {
		if name.Period.IsZero() || path.Ext(other.File) != path.Ext(d.File) {
			continue
		}
		if later := edition.Read(other.File); later.Stem == name.Stem && edition.ComparePeriods(name, later) < 0 {
			return fmt.Sprintf("%s looks like an earlier edition of %s", d.File, other.File)
		}
	}
	return ""
}

// issuedQuestions asks once about all the documents that seem to have gone out.
func (p *Pack) issuedQuestions() []Question {
	var reasons []string
	issued, live := Option{Label: "issued: never change or check them"}, Option{Label: "live: keep them in step"}
	for _, d := range p.Current {
		if why := p.SeemsIssued(d.Document); why != "" {
			reasons = append(reasons, why)
			issued.Rulings = append(issued.Rulings, MarkDocument(d.File, Issued))
			live.Rulings = append(live.Rulings, MarkDocument(d.File, Live))
		}
	}
	if reasons == nil {
		return nil
	}
	why := strings.Join(reasons, "; ") + ": have these been issued?"
	if len(reasons) == 1 {
		why = reasons[0] + ": has it been issued?"
		issued.Label, live.Label = "issued: never change or check it", "live: keep it in step"
	}
	return []Question{Question{Kind: IsIssued, Why: why, Options: []Option{issued, live}}.named()}
}
