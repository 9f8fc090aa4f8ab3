package fact

import "slices"

// Likeness says how far two workbooks are versions of one model, from 0 to 1.
// It compares the names of their sheets, their titles and their headings, and
// leaves out values and periods, which change from one version to the next.
func Likeness(a, b *Source) float64 {
	weights := [...]float64{0.15, 0.15, 0.2, 0.5}
	partsOfA, partsOfB := a.outline(), b.outline()
	var score, total float64
	for i, weight := range weights {
		if len(partsOfA[i])+len(partsOfB[i]) > 0 {
			score, total = score+weight*dice(partsOfA[i], partsOfB[i]), total+weight
		}
	}
	if total == 0 {
		return 0
	}
	return score / total
}

// outline is the sorted hashes of a source's sheet names, titles, column headings and row headings.
func (s *Source) outline() [4][]uint64 {
	s.index.outlineOnce.Do(func() {
		var sheets, titles []uint64
		var headings [2][]uint64
		for _, t := range s.Tables {
			if words := t.wording().sheet.words; len(words) > 0 {
				sheets = append(sheets, foldTexts(0, words))
			}
			if words := t.wording().caption.words; len(words) > 0 {
				titles = append(titles, foldTexts(0, words))
			}
			for s, lines := range [...][]Line{t.Rows, t.Cols} {
				// A long list must not outweigh the rest of its model.
				for i := range lines[:min(len(lines), maxSearched)] {
					if l := &lines[i]; l.isLandmark() {
						headings[s] = append(headings[s], uint64(leafOf(l.Path)))
					}
				}
			}
		}
		for i, part := range [...][]uint64{sheets, titles, headings[colSide], headings[rowSide]} {
			slices.Sort(part)
			s.index.outline[i] = slices.Compact(part)
		}
	})
	return s.index.outline
}
