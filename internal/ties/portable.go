package ties

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/problem"
)

const portableVersion = 1

// portable is the file in which links travel. It holds no ids or positions,
// so a line changes only when its link does.
type portable struct {
	Version int            `json:"tieout_links"`
	Issued  []string       `json:"issued"`
	Links   []portableLink `json:"links"`
}

type portableLink struct {
	File string `json:"file"`
	// Surface is "" for text.
	Surface string `json:"surface,omitempty"`
	anchor.Setting
	// Source is for the reader; Cells is what counts.
	Source    string         `json:"source,omitempty"`
	Ruling    Action         `json:"ruling,omitempty"`
	Operation link.Operation `json:"operation,omitempty"`
	Reading   match.Reading  `json:"reading,omitzero"`
	Cells     []fact.Key     `json:"cells,omitempty"`
}

// Export writes the links that stand, one to a line, and returns their number.
// Suspected mismatches, links in doubt and calculations that the owner has not
// accepted are left out, since importing them would approve them.
func (p *Pack) Export() ([]byte, int, error) {
	issued := []string{}
	for _, d := range p.Documents {
		if d.Standing == Issued {
			issued = append(issued, d.File)
		}
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	write := func(before string, value any) error {
		out.WriteString(before)
		if err := encoder.Encode(value); err != nil {
			return err
		}
		out.Truncate(out.Len() - 1) // the encoder's line break
		return nil
	}
	if err := write(fmt.Sprintf("{\n  \"tieout_links\": %d,\n  \"issued\": ", portableVersion), issued); err != nil {
		return nil, 0, err
	}
	out.WriteString(",\n  \"links\": [")
	count, separator := 0, "\n    "
	for _, s := range p.Spots() {
		f := s.Figure()
		l := portableLink{File: s.Document.File, Surface: f.Surface, Setting: f.agreed(), Ruling: f.Ruling}
		if t := f.Tie; t != nil && !f.Asked && (t.Owner || f.Status() == link.Linked) {
			l.Source, l.Operation, l.Reading = t.Describe(), t.Operation, t.Reading
			for _, cell := range t.Cells {
				l.Cells = append(l.Cells, cell.Key)
			}
		} else if f.Ruling == "" {
			continue
		}
		if err := write(separator, l); err != nil {
			return nil, 0, err
		}
		count, separator = count+1, ",\n    "
	}
	out.WriteString("\n  ]\n}\n")
	return out.Bytes(), count, nil
}

// IsExport reports whether text is a file of exported links.
func IsExport(text string) bool {
	_, err := readPortable(text)
	return err == nil
}

// maxShift is far beyond any real change of scale, and keeps a mistyped one
// from making a number of endless length.
const maxShift = 30

func readPortable(text string) (portable, error) {
	var file portable
	bad := func(format string, args ...any) error {
		return problem.New("bad_links", format, args...).WithHint("write it again with: tieout links export")
	}
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return file, bad("it is not a file of exported links: %w", err)
	}
	if file.Version != portableVersion {
		return file, bad("it is not a file of links in format %d, the one that this tieout reads", portableVersion)
	}
	for i, l := range file.Links {
		r := l.Reading
		tied := l.Ruling == "" && (len(l.Cells) == 1 || l.Operation != "" && len(l.Cells) > 1)
		if !tied && l.Ruling != Unlink && l.Ruling != Ignore || max(r.Shift, -r.Shift, r.Zeros, -r.Zeros, r.NilPlace, -r.NilPlace, r.Places, -r.Places) > maxShift {
			return file, bad("link %d, for %q in %s, is malformed", i+1, l.Text, l.File)
		}
	}
	return file, nil
}

// Import checks each exported link against the files here. It returns the
// rulings for those that hold and are news, and says why each other one fails.
// A link whose figure and cell disagree arrives as a mismatch, and one whose cell
// is lost arrives blocked, so that a check fails here as it does where it was made.
func (p *Pack) Import(text string) (rulings []Ruling, misses []string, err error) {
	file, err := readPortable(text)
	if err != nil {
		return nil, nil, err
	}
	p.respell(&file)
	spots := p.locate(file.Links)
	for i, l := range file.Links {
		s, found := spots[i]
		if !found {
			misses = append(misses, fmt.Sprintf("%s: %s is no longer there", l.File, l.Text))
			continue
		}
		f := s.Figure()
		if l.Ruling != "" {
			if f.Ruling != l.Ruling && f.Text == l.Text && f.Words == l.Words {
				rulings = append(rulings, s.Ruling(l.Ruling, nil))
			}
			continue
		}
		t := &Tie{Operation: l.Operation, Reading: l.Reading, Reasons: []string{"the link was imported"}}
		for _, key := range l.Cells {
			t.Cells = append(t.Cells, Cell{Key: key})
		}
		j, reworded := p.Resolve(t), l.Words != f.Words || t.unsettledBy(l.Setting, f.Setting)
		if j.Verdict == Blocked {
			misses = append(misses, fmt.Sprintf("%s, %s: %s: %s", l.File, f.Where, f.Text, j.Reason))
		} else {
			t.Cells = cellsOf(j.Facts...)
			s.Document.marked(s.Index, t)
		}
		settled := f.Tie != nil && !f.Asked && (f.Tie.Owner || f.Status() == link.Linked)
		if settled && (reworded || j.Verdict == Blocked || slices.Equal(f.Tie.Refs(), t.Refs())) {
			continue // what is known here is as good, or better
		}
		ruling := s.Ruling(Link, t)
		if reworded {
			ruling.Agreed, ruling.Says = &l.Setting, ruling.Says+", by words that have since been edited"
		}
		rulings = append(rulings, ruling)
	}
	for _, d := range p.Current {
		if slices.Contains(file.Issued, d.File) {
			rulings = append(rulings, MarkDocument(d.File, Issued))
		}
	}
	return rulings, misses, nil
}

// respell gives the files of exported links the names that they have here. A Mac may
// store é as e and an accent, which git and sync clients put together again.
func (p *Pack) respell(file *portable) {
	var names []string
	for _, d := range p.Current {
		names = append(names, d.File)
	}
	for _, s := range p.Files.Sources {
		names = append(names, s.Name)
	}
	here := map[string]string{}
	for _, name := range names {
		here[norm.NFC.String(name)] = name
	}
	local := func(name string) string {
		if slices.Contains(names, name) {
			return name
		}
		return cmp.Or(here[norm.NFC.String(name)], name)
	}
	for i, name := range file.Issued {
		file.Issued[i] = local(name)
	}
	for i, l := range file.Links {
		file.Links[i].File = local(l.File)
		for n, key := range l.Cells {
			l.Cells[n].Ref.File = local(key.Ref.File)
		}
	}
}

// locate finds the figure of each link that is still there, by the link's index.
func (p *Pack) locate(links []portableLink) map[int]Spot {
	spots := map[int]Spot{}
	for _, d := range p.Current {
		var indexes []int
		var exported []anchor.Anchor
		for i, l := range links {
			if l.File == d.File {
				indexes, exported = append(indexes, i), append(exported, anchor.Anchor{Setting: l.Setting, Surface: l.Surface})
			}
		}
		for now, was := range anchor.Follow(exported, d.Text.Anchors) {
			if was != anchor.None {
				spots[indexes[was]] = Spot{d, now}
			}
		}
	}
	return spots
}
