package board

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/BurntSushi/toml"

	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/textfile"
)

// Link says that a test, or a file such as a screenshot or a protocol, bears on a requirement.
type Link struct {
	Requirement string `json:"requirement" toml:"requirement"`
	// Test is an id, or a family of ids in which * stands for any text.
	Test string `json:"test_id,omitempty" toml:"test,omitempty"`
	File string `json:"file,omitempty" toml:"file,omitempty"`
	Note string `json:"note,omitempty" toml:"note,omitempty"`
	// Partial says that it checks only a part of the requirement.
	Partial bool   `json:"partial,omitempty" toml:"partial,omitempty"`
	By      string `json:"linked_by,omitempty" toml:"by,omitempty"`
	// Claimed says that it is not in the links file, because no decision of the owner's has put it there.
	Claimed bool `json:"claimed,omitempty" toml:"-"`
}

// Target is the test or the file.
func (l Link) Target() string { return cmp.Or(l.Test, l.File) }

// Same reports whether two links join the same things.
func (l Link) Same(other Link) bool { return compareLinks(l, other) == 0 }

func compareLinks(a, b Link) int {
	return cmp.Or(cmp.Compare(a.Requirement, b.Requirement), cmp.Compare(a.File, b.File), cmp.Compare(a.Test, b.Test))
}

// Links is the links file.
type Links struct {
	Linked []Link `toml:"link"`
	// Unlinked are tests that a family or a name would link, and that are not to be.
	Unlinked []Link `toml:"unlinked"`
}

// ReadLinks reads the text of the links file.
func ReadLinks(text string) (links Links, err error) {
	const example = `each link is a table [[link]] with requirement = "R1" and either test = "class::name" or file = "path"`
	read, err := toml.Decode(text, &links)
	if err != nil {
		return links, problem.New("bad_links", "%s", textfile.TOMLFault(err, text)).WithHint(example)
	}
	if unknown := read.Undecoded(); len(unknown) > 0 {
		meant := say.Meant(unknown[0][len(unknown[0])-1], "requirement", "test", "file", "note", "partial", "by", "link", "unlinked")
		return links, problem.New("bad_links", "a link has no field called %q%s", unknown[0].String(), meant).WithHint(example)
	}
	for i, l := range slices.Concat(links.Linked, links.Unlinked) {
		if l.Requirement == "" || (l.Test == "") == (l.File == "") {
			return links, problem.New("bad_links", "entry %d does not join a requirement to one test or file", i+1).WithHint(example)
		}
		if l.File != "" {
			if _, err := Local(l.File); err != nil {
				return links, err
			}
		}
	}
	return links, nil
}

// Encode writes the links file. Its entries are sorted, so that branches merge.
func (links Links) Encode() ([]byte, error) {
	out := bytes.NewBufferString("# Which tests bear on which requirements. Commit this file.\n# tieout board link and unlink write it afresh, so put remarks in a link's note.\n\n")
	encoder := toml.NewEncoder(out)
	encoder.Indent = ""
	err := encoder.Encode(Links{slices.SortedFunc(slices.Values(links.Linked), compareLinks), slices.SortedFunc(slices.Values(links.Unlinked), compareLinks)})
	return out.Bytes(), err
}

// LinkChange is a change to the links file. Its JSON is stored.
type LinkChange struct {
	Add []Link `json:"add,omitempty"`
	// Remove are taken out of the file, and Exclude are noted in it as unlinked.
	Remove  []Link `json:"remove,omitempty"`
	Exclude []Link `json:"exclude,omitempty"`
}

// With returns the links after a change.
func (links Links) With(change LinkChange) Links {
	after := Links{
		Linked:   Without(links.Linked, slices.Concat(change.Add, change.Remove)),
		Unlinked: append(Without(links.Unlinked, slices.Concat(change.Add, change.Exclude)), change.Exclude...),
	}
	for _, l := range change.Add {
		l.Claimed = false
		after.Linked = append(after.Linked, l)
	}
	return after
}

// Without returns the links that are not among some others.
func Without(links, others []Link) []Link {
	others = slices.SortedFunc(slices.Values(others), compareLinks)
	return slices.DeleteFunc(slices.Clone(links), func(l Link) bool {
		_, found := slices.BinarySearchFunc(others, l, compareLinks)
		return found
	})
}

// Respell gives links that were typed the [Standing.Spelling] of their tests, each once. One that is among some
// existing links as it was typed stays so, or it could never be removed.
func (s *Standing) Respell(typed []Link, existing Links) (links []Link) {
	for _, l := range typed {
		if !slices.ContainsFunc(existing.Linked, l.Same) {
			l.Test = s.Spelling(l.Test)
		}
		if !slices.ContainsFunc(links, l.Same) {
			links = append(links, l)
		}
	}
	return links
}
