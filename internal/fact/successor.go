package fact

import (
	"fmt"
	"slices"
	"strings"
)

// tableKey is the part of a key that all facts of a table share.
type tableKey struct {
	identity
	banner uint64
	sketch string
}

// successor is what has become of a key's table.
type successor struct {
	sketch *sketch
	old    *naming
	// table is nil if none can be shown to be the same. Then outcome and reason
	// say why, and candidates are those that may be, best first.
	table      *Table
	outcome    Outcome
	reason     string
	candidates []*Table

	rowsAre side
	// agrees says that the table still has values that only it had.
	agrees bool
	drift  drift
}

func (s *Source) successorOf(key *Key) *successor {
	id := identityOf(key.Ref.Sheet, key.Title, key.Notes)
	cacheKey := tableKey{id, foldTexts(0, key.Banner), key.Sketch}
	if cached, ok := s.index.successors.Load(cacheKey); ok {
		return cached.(*successor)
	}
	n := &successor{sketch: decodeSketch(key.Sketch), old: namingOf(key.Ref.Sheet, key.Title, key.Notes, key.Banner)}
	if !n.findNamesake(s, key, id) {
		n.findRenamed(s, key, id)
	}
	if n.table != nil {
		n.rowsAre = n.sketch.rowsAre(n.table)
		n.agrees = n.sketch.agrees(n.table, n.rowsAre)
		n.drift = driftOf(n.old, n.table.wording(), n.agrees)
	}
	s.index.successors.Store(cacheKey, n)
	return n
}

func (n *successor) valuesAgree(t *Table) bool { return n.sketch.agrees(t, n.sketch.rowsAre(t)) }

func (n *successor) refuse(outcome Outcome, candidates []*Table, format string, args ...any) {
	n.outcome, n.reason = outcome, fmt.Sprintf(format, args...)
	n.candidates = candidates[:min(len(candidates), 4*maxCandidates)]
}

// findNamesake looks among the tables with the same sheet, title and notes, and
// reports whether that settles it.
func (n *successor) findNamesake(s *Source, key *Key, id identity) bool {
	k, namesakes := n.sketch, s.indexed().namesakes[id]
	twins := k.among(namesakes)
	if len(twins) == 0 && len(namesakes) == 1 && len(n.old.caption.words) > 0 && key.Title != "" && k.twins == 1 {
		twins = namesakes // its title is enough, however much its headings have changed
	}
	switch {
	case len(twins) == 0:
		return false
	case len(twins) > 1 || k.twins > 1:
		n.chooseTwin(key, twins)
	case len(n.old.subject()) == 0 && k.alike > 0 && !n.valuesAgree(twins[0]) && len(k.among(s.Tables)) <= k.alike:
		// "Sheet2" says nothing, and becomes "Sheet1" when the first is deleted.
		n.refuse(Unclear, twins, "%s was one of several with the same headings and no title, and one of them is gone", describeTable(key))
	default:
		n.table = twins[0]
	}
	return true
}

// chooseTwin tells apart tables with one sheet, one title and much the same headings.
func (n *successor) chooseTwin(key *Key, twins []*Table) {
	k := n.sketch
	var byValues, byShape []*Table
	if len(twins) <= maxCompared {
		byValues = slices.DeleteFunc(slices.Clone(twins), func(t *Table) bool { return !n.valuesAgree(t) })
		byShape = withShape(twins, k.shape)
	}
	switch {
	case len(byShape) == 1 && len(twins) >= k.twins && (len(byValues) == 0 || slices.Contains(byValues, byShape[0])):
		n.table = byShape[0]
	case len(twins) == k.twins && (len(byValues) == 0 && k.shape == 0 || slices.Contains(byValues, twins[k.nth])):
		n.table = twins[k.nth]
	case len(twins) < k.twins && len(byValues) == 1:
		n.table = byValues[0]
	default:
		inPlace := twins[min(k.nth, len(twins)-1)]
		n.refuse(Unclear, slices.Concat(byValues, []*Table{inPlace}, twins[:min(len(twins), maxCandidates)]),
			"%s has the same title and headings as another there, and their number or order has changed", describeTable(key))
	}
}

// heir is a table under another name that looks like a key's.
type heir struct {
	*Table
	sameSheet, sameCaption bool
	// sibling says that it was already there, beside the key's table.
	sibling        bool
	agrees, proven bool
}

func (h heir) rank() int {
	rank := 0
	for _, good := range [...]bool{!h.sibling, h.proven, h.agrees, h.sameCaption, h.sameSheet} {
		if rank *= 2; good {
			rank++
		}
	}
	return rank
}

// findRenamed looks for the table under another sheet name or title.
func (n *successor) findRenamed(s *Source, key *Key, id identity) {
	x, pool := s.indexed(), s.Tables
	if len(pool) > maxCompared {
		pool = x.byCaption[id.caption]
	}
	var heirs []heir
	for _, t := range pool[:min(len(pool), maxCompared)] {
		if now := x.identities[t]; n.sketch.resembles(t) {
			h := heir{Table: t, sameSheet: now.sheet == id.sheet, sameCaption: now.caption == id.caption}
			h.sibling, h.agrees = slices.Contains(n.sketch.rivals, now.short()), n.valuesAgree(t)
			h.proven = !h.sibling && n.proves(h)
			heirs = append(heirs, h)
		}
	}
	slices.SortStableFunc(heirs, func(a, b heir) int { return b.rank() - a.rank() })
	tables := make([]*Table, len(heirs))
	for i, h := range heirs {
		tables[i] = h.Table
	}
	switch {
	case len(heirs) == 0 || heirs[0].sibling:
		n.refuseGone(s, key, tables)
	case heirs[0].proven && n.standsAlone(heirs):
		n.table = heirs[0].Table
	case heirs[0].proven:
		n.refuse(Unclear, tables, "%s was renamed or moved, and more than one table could be it", describeTable(key))
	default:
		now := describeTable(&Key{Ref: Ref{Sheet: tables[0].Sheet.Name}, Title: tables[0].Title})
		if now == describeTable(key) {
			n.refuse(Unclear, tables, "the words above %s changed from %s to %s", now, quoteAll(key.Notes), quoteAll(tables[0].Notes))
		} else {
			n.refuse(Unclear, tables, "%s is gone; %s has its headings, but may be about something else", describeTable(key), now)
		}
	}
}

// standsAlone reports whether the best heir has no equal among the tables that are new.
func (n *successor) standsAlone(heirs []heir) bool {
	best := heirs[0]
	return !slices.ContainsFunc(heirs[1:], func(h heir) bool {
		if h.sibling || !h.proven {
			return false
		}
		// The old numbers in a copy under a new title may be last period's, kept for reference.
		keepsMore := h.sameSheet && !best.sameSheet || h.sameCaption && !best.sameCaption
		keepsLess := best.sameSheet && !h.sameSheet || best.sameCaption && !h.sameCaption
		return keepsMore || h.agrees == best.agrees && !keepsLess
	})
}

// proves reports whether a new name is only a new name.
func (n *successor) proves(h heir) bool {
	k, old, now := n.sketch, n.old, h.wording()
	if contrasts(old.sheet.words, now.sheet.words) || contrasts(old.caption.words, now.caption.words) || contrasts(old.subject(), now.subject()) {
		return false
	}
	if h.agrees {
		return true
	}
	// If what it has kept did not set it apart from its look-alikes, then its
	// name was a heading like any other.
	ambiguous := k.alike > 0
	switch {
	case k.flags&crowded != 0:
		return false
	case h.sameSheet:
		ambiguous = k.flags&sharedSheet != 0
	case h.sameCaption:
		ambiguous = k.flags&sharedCaption != 0
	}
	if ambiguous {
		return k.flags&sharedWords == 0 && len(old.subject()) > 0 && slices.Equal(old.subject(), now.subject())
	}
	if len(k.landmarks[rowSide])+len(k.landmarks[colSide]) == 0 && len(old.caption.words) == 0 && !h.sameSheet {
		return false // neither headings nor a title are left to know it by
	}
	return onlyRewords(old.caption.words, now.caption.words) || isSlip(old.caption, now.caption)
}

func (n *successor) refuseGone(s *Source, key *Key, siblings []*Table) {
	var onSheet []*Table
	for _, t := range s.Tables[:min(len(s.Tables), maxCompared)] {
		if strings.EqualFold(t.Sheet.Name, key.Ref.Sheet) {
			onSheet = append(onSheet, t)
		}
	}
	for _, sheet := range s.Workbook.Sheets {
		if strings.EqualFold(sheet.Name, key.Ref.Sheet) {
			n.refuse(Missing, append(siblings, onSheet...), "%s is gone, or most of its headings have changed", describeTable(key))
			return
		}
	}
	n.refuse(Missing, siblings, "sheet %s is no longer in %s", quote(key.Ref.Sheet), s.File)
}

func describeTable(key *Key) string {
	if key.Title == "" {
		return "the table on sheet " + quote(key.Ref.Sheet)
	}
	return "the table " + quote(key.Title) + " on sheet " + quote(key.Ref.Sheet)
}

func quote(text string) string {
	const limit = 80
	if len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return `"` + text + `"`
}

func quoteAll(texts []string) string {
	if len(texts) == 0 {
		return "nothing"
	}
	return quote(strings.Join(texts, " / "))
}
