package ties

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"time"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/mention"
)

// Files are a project's files as they are now.
type Files struct {
	// Documents leave out those that are issued.
	Documents []Text
	// Sources have no Facts where the owner has replaced them.
	Sources []SourceFile
	// Unread says, for each other file that is in the folder, why it was not read.
	Unread map[string]string
	// Fingerprint changes whenever any of the above does.
	Fingerprint string
}

// Text is a document with an anchor for each of its mentions.
type Text struct {
	*mention.Document
	Anchors []anchor.Anchor
}

// Anchored makes a Text.
func Anchored(d *mention.Document) Text { return Text{d, anchor.All(d)} }

// SourceFile is one source.
type SourceFile struct {
	Name, Hash string
	Modified   time.Time
	Facts      *fact.Source
}

// Pack is a Book laid over the files as they are now.
type Pack struct {
	*Book
	Files Files
	Facts *fact.Set
	// Current are the live documents that could be read, in order of name.
	Current []*Current
	// Renamed gives the old name of each file that was found under a new one.
	Renamed map[string]string
	// Versions are the groups of sources that look like versions of one workbook.
	Versions [][]SourceFile
}

// Current is a document with its record. Figures, Mentions and Judgements run in step.
type Current struct {
	*Document
	Text       Text
	Judgements []Judgement
}

// Open finds the book's figures and cells in the files, and judges each figure.
// It brings the book up to date as it goes; whether that is saved is up to the caller.
func Open(book *Book, files Files) *Pack {
	p := &Pack{Book: book, Files: files, Renamed: map[string]string{}}
	var sources []*fact.Source
	for _, s := range files.Sources {
		if s.Facts != nil {
			sources = append(sources, s.Facts)
		}
	}
	p.Facts = fact.NewSet(sources...)
	p.followSources()
	p.followDocuments()

	ids := p.usedIDs()
	for _, text := range files.Documents {
		d := book.Document(text.File)
		if d == nil {
			d = &Document{File: text.File}
			book.Documents = append(book.Documents, d)
		}
		d.follow(text.Anchors, ids)
		d.noteDash(text)
		if d.Standing != Issued { // known only now, if it was renamed
			p.Current = append(p.Current, &Current{Document: d, Text: text})
		}
	}
	book.sortDocuments()
	p.inherit()
	p.judgeAll()
	return p
}

// Has reports whether a file is in the folder, whether or not it was read.
func (p *Pack) Has(file string) bool {
	_, unread := p.Files.Unread[file]
	return unread || slices.ContainsFunc(p.Files.Documents, func(t Text) bool { return t.File == file }) ||
		slices.ContainsFunc(p.Files.Sources, func(s SourceFile) bool { return s.Name == file })
}

// followDocuments gives the record of a document that has gone to the new
// document that holds most of its figures.
func (p *Pack) followDocuments() {
	for _, gone := range p.Documents {
		if p.Has(gone.File) {
			continue
		}
		anchors := anchorsOf(gone.Figures)
		best, most := "", len(anchors)/2
		for _, text := range p.Files.Documents {
			if p.Document(text.File) != nil || p.IsNextEdition(gone, text.File) {
				continue
			}
			found := 0
			for now, was := range anchor.Follow(anchors, text.Anchors) {
				if was != anchor.None && anchors[was].Text == text.Anchors[now].Text && anchor.Likeness(anchors[was].Setting, text.Anchors[now].Setting) >= lightEdit {
					found++
				}
			}
			if found > most {
				best, most = text.File, found
			}
		}
		if best != "" {
			p.Renamed[best], gone.File = gone.File, best
		}
	}
}

// maxRetired bounds what is remembered of figures that have left a document.
const maxRetired = 5000

// follow makes d's figures those of a new version of its file.
func (d *Document) follow(anchors []anchor.Anchor, ids idSet) {
	before := d.Figures
	d.Figures = make([]*Figure, len(anchors))
	for i, partner := range anchor.Follow(anchorsOf(before), anchors) {
		if partner != anchor.None {
			d.Figures[i], before[partner] = before[partner], nil
		}
	}
	d.Lost, d.Retired = d.recall(d.Lost, anchors), d.recall(d.Retired, anchors)
	for _, f := range before {
		if f != nil && (f.Tie != nil || f.Ruling != "") {
			d.Lost = append(d.Lost, f)
		}
	}
	fresh := 0
	for i, a := range anchors {
		if d.Figures[i] == nil {
			fresh++
			d.Figures[i] = &Figure{ID: ids.next(d.File, a.Words, a.Text), Anchor: a, New: true}
		}
		d.Figures[i].moveTo(a)
	}
	if 2*fresh > len(anchors) { // another document has been saved under this name
		d.Inherited, d.Compared = nil, ""
	}
}

// recall fills gaps in d.Figures with absent figures whose text has returned,
// and returns those that are still absent.
func (d *Document) recall(absent []*Figure, anchors []anchor.Anchor) []*Figure {
	if len(absent) == 0 {
		return nil
	}
	var gaps []int
	var unknown []anchor.Anchor
	for i, f := range d.Figures {
		if f == nil {
			gaps, unknown = append(gaps, i), append(unknown, anchors[i])
		}
	}
	for i, partner := range anchor.FollowUnedited(anchorsOf(absent), unknown) {
		if partner != anchor.None {
			d.Figures[gaps[i]], absent[partner] = absent[partner], nil
		}
	}
	return slices.DeleteFunc(absent, func(f *Figure) bool { return f == nil })
}

// moveTo gives f a new anchor, and remembers the old setting if that differs.
func (f *Figure) moveTo(a anchor.Anchor) {
	if f.Text != a.Text || f.Words != a.Words {
		if f.Ruling == Unlink {
			f.Ruling = "" // the owner ruled on what it said before
		}
		f.New = f.Tie == nil && f.Ruling == ""
	}
	agreed := f.agreed()
	// A label, period or currency that was not there is no edit: nothing rested on it.
	agreed.Currency = cmp.Or(agreed.Currency, a.Currency)
	agreed.Label, agreed.Period = cmp.Or(agreed.Label, a.Label), cmp.Or(agreed.Period, a.Period)
	f.Anchor = a
	f.agree(agreed)
}

// agreed returns the setting in which f's link was last known to be right.
func (f *Figure) agreed() anchor.Setting {
	if f.Tie != nil && f.Tie.Agreed != nil {
		return *f.Tie.Agreed
	}
	return f.Setting
}

func (f *Figure) agree(setting anchor.Setting) {
	switch {
	case f.Tie == nil:
	case setting == f.Setting:
		f.Tie.Agreed = nil
	default:
		f.Tie.Agreed = &setting
	}
}

func anchorsOf(figures []*Figure) []anchor.Anchor {
	anchors := make([]anchor.Anchor, len(figures))
	for i, f := range figures {
		anchors[i] = f.Anchor
	}
	return anchors
}

// idSet hands out figure ids. They come from what the figure first said, so a
// command that saves nothing still shows the ids that the next one will use.
type idSet struct {
	used    map[string]bool
	repeats map[[3]string]int
}

func (b *Book) usedIDs() idSet {
	ids := idSet{map[string]bool{}, map[[3]string]int{}}
	for _, d := range b.Documents {
		for _, f := range d.remembered() {
			ids.used[f.ID] = true
		}
	}
	return ids
}

func (ids idSet) next(file, words, text string) string {
	for seed := [3]string{file, words, text}; ; {
		ids.repeats[seed]++
		if id := ShortID("f", file, words, text, strconv.Itoa(ids.repeats[seed])); !ids.used[id] {
			ids.used[id] = true
			return id
		}
	}
}

// ShortID names something by what it is, briefly enough to type.
func ShortID(prefix string, parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		h.Write([]byte(part + "\x00"))
	}
	return prefix + "-" + hex.EncodeToString(h.Sum(nil)[:4])
}
