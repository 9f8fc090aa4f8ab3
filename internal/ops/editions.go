package ops

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/roll"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/ties"
)

// Edition is one document's move to the next period.
type Edition struct {
	// From is this period's file and To the next one's. In place, they are the same.
	From       string      `json:"from"`
	To         string      `json:"to"`
	FromPeriod string      `json:"from_period"`
	ToPeriod   string      `json:"to_period"`
	Step       period.Step `json:"step"`
}

// recordChange is what publishing a release does to the links of one file. The
// records are stored with the files' bytes, so the links are written in the
// transaction that concludes the release, however often that is begun.
type recordChange struct {
	File string `json:"file"`
	// Old and New are the hashes of its record before and after; "" is none.
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
	// Standings, if set, are its standing before and after, and all that changes.
	Standings *[2]ties.Standing `json:"standings,omitempty"`
}

// addEdition puts a written edition in a release.
func (r *reading) addEdition(body *releaseBody, o refresh.Original, e *roll.Edition, written *roll.Written) (err error) {
	name := written.Record.File
	step, record := release.Step{Op: release.Create, Path: name}, recordChange{File: name}
	if record.New, err = r.storeRecord(written.Record); err != nil {
		return err
	}
	if name == o.File {
		if step, err = r.replacement(o, written.Data); err == nil {
			record.Old, err = r.storeRecord(o.Document)
		}
	} else {
		step.New, err = r.publisher().Blobs.Put(written.Data)
		// An edit made to this period's file after staging would be missing from the next.
		body.Plan.Requires = append(body.Plan.Requires, release.Precondition{Path: o.File, Hash: r.hash(o.File)})
		body.Records = append(body.Records, recordChange{File: o.File, Standings: &[2]ties.Standing{o.Standing, ties.Issued}})
	}
	body.Plan.Steps, body.Records = append(body.Plan.Steps, step), append(body.Records, record)
	body.Editions = append(body.Editions, Edition{o.File, name, e.Calendar.Now.String(), e.Next().String(), e.Calendar.Step})
	body.Changes, body.Findings = append(body.Changes, written.Changes...), append(body.Findings, written.Findings...)
	return err
}

// nameEditions makes a roll's changes and findings name the files that will hold them.
func (b *releaseBody) nameEditions() {
	names := map[string]string{}
	for _, e := range b.Editions {
		names[e.From] = e.To
	}
	for i, c := range b.Changes {
		b.Changes[i].File = names[c.File]
	}
	for _, f := range b.Findings {
		if f.Place != nil && names[f.File] != "" {
			f.File = names[f.File]
		}
	}
}

func (b releaseBody) rollSummary() string {
	first := b.Editions[0]
	periods := fmt.Sprintf("from %s to %s", first.FromPeriod, first.ToPeriod)
	if slices.ContainsFunc(b.Editions, func(e Edition) bool { return e.Step != first.Step }) {
		periods = "forward"
	}
	if first.From == first.To {
		return fmt.Sprintf("roll %s %s, in place", say.List(b.files()), periods)
	}
	return fmt.Sprintf("roll %s %s, as %s", say.List(b.rolledFrom()), periods, say.List(b.files()))
}

func (b releaseBody) rolledFrom() []string {
	files := make([]string, len(b.Editions))
	for i, e := range b.Editions {
		files[i] = e.From
	}
	return files
}

// rolls reports whether the release is a roll of any of the files.
func (b releaseBody) rolls(files ...string) bool {
	return slices.ContainsFunc(b.Editions, func(e Edition) bool { return slices.Contains(files, e.From) })
}

// reaches lists the files whose bytes or links the release changes.
func (b releaseBody) reaches() []string {
	files := b.files()
	for _, record := range b.Records {
		files = append(files, record.File)
	}
	return files
}

// recordsOutdatedBy reports whether rulings change links that the release has a copy of.
func (b releaseBody) recordsOutdatedBy(rulings []ties.Ruling) bool {
	return b.Records != nil && slices.ContainsFunc(rulings, func(r ties.Ruling) bool {
		return r.Action == ties.Replace || slices.Contains(b.reaches(), r.File)
	})
}

func (w *workspace) storeRecord(d *ties.Document) (string, error) {
	encoded, err := json.Marshal(d)
	if err != nil {
		return "", err
	}
	return w.publisher().Blobs.Put(encoded)
}

// newRecords reads the records that a release brings, by file.
func (w *workspace) newRecords(body releaseBody) (map[string]*ties.Document, error) {
	records := map[string]*ties.Document{}
	for _, change := range body.Records {
		if change.New == "" {
			continue
		}
		encoded, err := w.publisher().Blobs.Get(change.New)
		if err != nil {
			return nil, problem.InFile("the links of "+change.File, err)
		}
		records[change.File] = &ties.Document{}
		if err := decodeRow(change.File, encoded, records[change.File]); err != nil {
			return nil, err
		}
	}
	return records, nil
}

// changeRecords gives the book the links and standings of a published release.
func (w *workspace) changeRecords(book *ties.Book, body releaseBody) error {
	records, err := w.newRecords(body)
	if err != nil {
		return err
	}
	for _, change := range body.Records {
		if change.Standings == nil {
			book.SetDocument(change.File, records[change.File])
		} else if d := book.Document(change.File); d != nil {
			d.Standing = change.Standings[1]
		}
	}
	book.DropStaleQuestions()
	return nil
}

// reverseRecords returns the changes that take published ones back. What is
// taken away is kept as it is now, with any rulings made since, so that
// restoring the restore loses none of them.
func (w *workspace) reverseRecords(published []recordChange) ([]recordChange, error) {
	if published == nil {
		return nil, nil
	}
	book, err := w.readBook()
	if err != nil {
		return nil, err
	}
	reversed := make([]recordChange, len(published))
	for i, change := range published {
		reversed[i] = recordChange{File: change.File, Old: change.New, New: change.Old}
		if change.Standings != nil {
			reversed[i].Standings = &[2]ties.Standing{change.Standings[1], change.Standings[0]}
		} else if d := book.Document(change.File); d != nil && change.New != "" {
			if d.Standing == ties.Issued {
				return nil, problem.New("issued", "%s has been issued since, so tieout never changes or removes it", d.File).
					WithHint("if a later roll issued it, restore that first; otherwise: tieout mark live %s", say.Quote(d.File))
			}
			if reversed[i].Old, err = w.storeRecord(d); err != nil {
				return nil, err
			}
		}
	}
	return reversed, nil
}
