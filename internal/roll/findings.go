package roll

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/ties"
	"github.com/tieout/tieout/internal/totals"
)

// report lists what the owner should know before approving the edition.
func (e *Edition) report(edits []edit, after ties.Text) []refresh.Finding {
	next := map[int][]fact.Fact{}
	for i, f := range e.figures {
		if f.course == rolled {
			next[i] = f.facts()
		}
	}
	claims := refresh.RolledClaims(e.pack, e.doc, after, next)
	e.reportFiguresLeft()
	e.reportFiguresMoved(claims)
	e.reportRestated()
	e.reportCopies()
	e.reportWords()
	e.reportObjects()
	e.reportTotals(after)
	written := map[int]bool{}
	for _, made := range edits {
		written[made.paragraph] = true
	}
	findings := slices.Concat(claims, refresh.RolledSources(e.pack, e.doc, next), e.findings, refresh.ClippedAxes(e.doc.Text, after),
		refresh.SideEffects(e.pack, e.doc, func(paragraph int) bool { return written[paragraph] }))
	return slices.DeleteFunc(findings, func(f refresh.Finding) bool { return slices.Contains(e.pack.Dismissed, f.ID) })
}

// note adds a finding. Its id covers the period, so dismissing one never hides next time's.
func (e *Edition) note(kind string, severity refresh.Severity, place anchor.Place, hint, format string, args ...any) *refresh.Finding {
	message := fmt.Sprintf(format, args...)
	id := ties.ShortID("n", kind, message, place.File, place.Where, e.Next().String(), strconv.Itoa(len(e.findings)))
	e.findings = append(e.findings, refresh.Finding{ID: id, Kind: kind, Severity: severity, Message: message, Hint: hint, Place: &place})
	return &e.findings[len(e.findings)-1]
}

func (e *Edition) noteOn(figure int, kind string, severity refresh.Severity, hint, format string, args ...any) {
	s := e.spot(figure)
	e.note(kind, severity, s.Place(), hint, format, args...).Figure = s.Figure().ID
}

// byPassage groups the figures that pick accepts by their sentence or table, in reading order.
func (e *Edition) byPassage(pick func(figure int) bool) [][]int {
	var groups [][]int
	index := map[passage]int{}
	for i := range e.figures {
		if !pick(i) {
			continue
		}
		n, seen := index[e.passage(i)]
		if !seen {
			n, index[e.passage(i)], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[n] = append(groups[n], i)
	}
	return groups
}

func (e *Edition) list(figures []int) string {
	texts := make([]string, len(figures))
	for n, i := range figures {
		texts[n] = e.doc.Figures[i].Text
	}
	return say.List(texts)
}

// reportFiguresLeft names the figures that the new edition has as the old one did.
func (e *Edition) reportFiguresLeft() {
	now, timely := e.Calendar.Now, e.timelyFigures()
	isAsked := func(i int) bool { return e.figures[i].course == unlinked && e.doc.Figures[i].Asked }
	for _, group := range e.byPassage(isAsked) {
		e.noteOn(group[0], "unanswered", refresh.ReadFirst, "answer, and roll again: tieout questions",
			"%s will stay as in %s, because a question about %s is unanswered", e.list(group), now, say.Agree(len(group), "it", "them"))
	}
	for _, left := range []struct {
		course course
		why    string
	}{{unlinked, "no cell"}, {undated, "a cell that names no period and has not changed"}} {
		for _, group := range e.byPassage(func(i int) bool { return e.figures[i].course == left.course && !isAsked(i) }) {
			kind, severity := "not_rolled", refresh.Check
			if slices.ContainsFunc(group, func(i int) bool { return timely[i] }) {
				kind, severity = "old_period", refresh.ReadFirst
			}
			e.noteOn(group[0], kind, severity, "bring it up to date by hand in the new edition; if it never changes: tieout ignore FIGURE",
				"%s %s tied to %s, and will stay as in %s", e.list(group), say.Agree(len(group), "is", "are"), left.why, now)
		}
	}
	for _, group := range e.byPassage(func(i int) bool { return e.figures[i].course == kept }) {
		message := fmt.Sprintf("%s will stay as in %s, as you asked", e.list(group), now)
		if at := slices.IndexFunc(group, func(i int) bool { return e.figures[i].why != "" }); at >= 0 {
			message += ": " + e.figures[group[at]].why
		}
		e.noteOn(group[0], "kept", refresh.ReadFirst, "make sure that the new edition says which period this is", "%s", message)
	}
}

// timelyFigures marks the figures that stand under the report's period, or beside figures that move.
func (e *Edition) timelyFigures() map[int]bool {
	timely, moving := map[int]bool{}, map[passage]bool{}
	for _, w := range e.words {
		if (w.next != "" || w.left == heldBack || w.Relative != "") && !e.isTitle(w) {
			for _, i := range w.figures {
				timely[i] = true
			}
		}
	}
	for i, f := range e.figures {
		moving[e.passage(i)] = moving[e.passage(i)] || f.moves()
	}
	for i, f := range e.figures {
		if f.course == unlinked || f.course == undated {
			timely[i] = timely[i] || moving[e.passage(i)] || len(period.FindSpans(e.doc.Figures[i].Sentence)) > 0
		}
	}
	return timely
}

// reportFiguresMoved names the figures that move although something about them is in doubt.
func (e *Edition) reportFiguresMoved(claims []refresh.Finding) {
	const mend = "mend the words in the new edition"
	var unaccepted []int
	for i, f := range e.figures {
		if f.course != rolled {
			continue
		}
		old := e.doc.Figures[i]
		typed, _ := old.EditedByHand()
		switch verdict := e.doc.Judgements[i].Verdict; {
		case verdict == ties.InStep:
		case old.Tie.Mismatch:
			e.noteOn(i, "mismatch", refresh.ReadFirst, "if that is the wrong cell: tieout unlink "+old.ID,
				"%s never agreed with %s; it becomes %s, from %s", old.Text, old.Tie.Describe(), f.text, f.tie.Describe())
		case typed || old.Tie.Kept != nil:
			e.noteOn(i, "hand_edited", refresh.ReadFirst, "to leave it: tieout roll --keep "+old.ID,
				"%s was set by hand, and that is not carried forward: it becomes %s, from %s", old.Text, f.text, f.tie.Describe())
		case old.Tie.Agreed != nil && old.Tie.Agreed.Words != old.Words:
			e.noteOn(i, "hand_edited", refresh.ReadFirst, "to leave it: tieout roll --keep "+old.ID,
				"the words round %s were edited by hand; it becomes %s, from %s", old.Text, f.text, f.tie.Describe())
		}
		if old.Asked && e.doc.Judgements[i].Lost == nil {
			e.noteOn(i, "unanswered", refresh.ReadFirst, "tieout questions", "a question about %s is unanswered; it becomes %s, from %s", old.Text, f.text, f.tie.Describe())
		}
		if old.Status() == link.Calculated && !old.Tie.Owner && f.text != old.Text {
			unaccepted = append(unaccepted, i)
		}
		isReported := func(claim refresh.Finding) bool { return claim.Figure == old.ID && claim.Severity == refresh.ReadFirst }
		if f.caution != "" && !slices.ContainsFunc(claims, isReported) {
			e.noteOn(i, "words_untrue", refresh.ReadFirst, mend, "%s, which was %s, %s", f.text, old.Text, f.caution)
		}
		for _, c := range f.cells {
			if offset, _ := e.offsetOf(&c); offset == 0 && e.Calendar.Elapsed == 12 && e.Calendar.Step != period.Yearly && c.was().HasPart() &&
				c.Pace != ties.Yearly && len(f.cells) == 1 && speaksOfYearEnd(old.Words) && !e.namesLastYearEnd(i) {
				e.noteOn(i, "words_untrue", refresh.ReadFirst, mend, "%s will be for %s, and its words still speak of the year end", f.text, c.now())
			}
			if c.mayBeYearEnd && e.isFirstOfLine(i, &c) {
				e.noteOn(i, "comparative", refresh.Check, "if it should stay at the year end: tieout roll --keep "+old.ID,
					"%s is for %s, the last year end; it is taken for an ordinary comparative, and moves to %s", old.Text, c.was(), c.now())
			}
			if c.Key.Meaning.Scenario == period.Forecast && c.next.Meaning().Scenario != period.Forecast && e.isFirstOfLine(i, &c) {
				e.noteOn(i, "now_actual", refresh.ReadFirst, mend, "%s was a forecast, and now comes from %s (%s), which is not", old.Text, c.next.Ref(), c.next.Label())
			}
		}
	}
	if len(unaccepted) > 0 {
		e.noteOn(unaccepted[0], "not_accepted", refresh.ReadFirst, "see and accept the calculations: tieout accept --all",
			"%s %s by calculations that you have not accepted", e.list(unaccepted), say.Agree(len(unaccepted), "moves", "move"))
	}
}

// namesLastYearEnd reports whether a figure's sentence or table has another that stays at the year end.
func (e *Edition) namesLastYearEnd(figure int) bool {
	found := false
	e.eachCell(func(i int, c *cell) { found = found || c.Pace == ties.Yearly && e.passage(i) == e.passage(figure) })
	return found
}

// isFirstOfLine reports whether no earlier figure of the same passage draws on the same period of the same table.
func (e *Edition) isFirstOfLine(figure int, c *cell) bool {
	for i := figure - 1; i >= 0 && e.passage(i) == e.passage(figure); i-- {
		if slices.ContainsFunc(e.rolling([]int{i}), func(other *cell) bool { return lineOf(other) == lineOf(c) }) {
			return false
		}
	}
	return true
}

// reportRestated lists the actuals for which the workbook now differs from what the old edition printed.
func (e *Edition) reportRestated() {
	for i, f := range e.figures {
		old := e.doc.Figures[i]
		if typed, _ := old.EditedByHand(); f.course != rolled || typed || old.Tie.Mismatch || old.Tie.Kept != nil {
			continue
		}
		var values []float64
		var at fact.Fact
		for _, c := range f.cells {
			// Where each period has a sheet, the new one has the latest word on the old.
			shift := fact.Shift{Move: unmoved, Edition: e.Calendar.Next}
			if c.floats || c.was().Year == 0 || c.Key.Meaning.Scenario == period.Forecast {
				break
			}
			if found := e.pack.Facts.Shifted(c.Key, shift); found.Outcome == fact.Found {
				if values = append(values, found.Fact.Value); found.Fact.Value != c.Value {
					at = found.Fact
				}
			}
		}
		if len(values) != len(f.cells) || at.Table == nil {
			continue
		}
		if value, ok := old.Tie.Result(values); ok && !match.Agrees(e.doc.Text.Mentions[i].Figure, value, old.Tie.Reading) {
			text, _ := e.doc.Worded(i, value, old.Tie.Reading)
			e.noteOn(i, "restated", refresh.Check, "", "restated: the %s edition printed %s, and %s (%s) now makes it %s",
				e.Calendar.Now, old.Text, at.Ref(), at.Label(), cmp.Or(text, say.Number(value)))
		}
	}
}

// reportCopies warns of a new period that is only a copy of the last, as a duplicated sheet is until it is filled in.
func (e *Edition) reportCopies() {
	const telling = 3
	type count struct {
		first, same, all int
		c                *cell
	}
	var counts []*count
	byLine := map[line]*count{}
	e.eachCell(func(i int, c *cell) {
		if c.floats || c.was() == c.now() || c.Value == 0 || c.Key.Meaning.Scenario == period.Budget {
			return
		}
		n := byLine[lineOf(c)]
		if n == nil {
			n = &count{first: i, c: c}
			byLine[lineOf(c)], counts = n, append(counts, n)
		}
		if n.all++; c.next.Value == c.Value {
			n.same++
		}
	})
	for _, n := range counts {
		if n.same == n.all && n.all >= telling {
			e.noteOn(n.first, "copied_period", refresh.ReadFirst, "make sure that the workbook has been filled in",
				"on sheet %q, every linked number for %s is the same as for %s", n.c.next.Ref().Sheet, n.c.now(), n.c.was())
		}
	}
}

// reportWords lists the period words that were left, and the commentary whose period moved.
func (e *Edition) reportWords() {
	const byHand = "if it should move, change it in the new edition"
	var commentary *word
	sentences := map[[2]int]bool{}
	for _, w := range e.words {
		where := strconv.Quote(w.text)
		if w.before+w.after != "" {
			where += " in “" + say.Clip(e.sentenceOf(w), 160) + "”"
		}
		// Words that still give the old period, or that of a figure which has moved, will mislead.
		offset, placed := e.Calendar.Offset(w.Period)
		grave := placed && offset == 0 || w.length != nil || w.left == unsure && e.isOnlyDate(w) ||
			w.reach == sameSentence && slices.ContainsFunc(e.rolling(w.figures), func(c *cell) bool { return e.names(w, c) && c.was() != c.now() })
		severity := func(otherwise refresh.Severity) refresh.Severity {
			if grave {
				return refresh.ReadFirst
			}
			return otherwise
		}
		switch isContents := e.doc.Text.Paragraphs[w.paragraph].Role == doc.Contents; {
		case w.left == historic && w.reach == sameLine:
			e.note("words_fixed", refresh.Info, e.placeOf(w), byHand, "%s stays, as part of a name", where)
		case w.left == historic:
			e.note("words_fixed", severity(refresh.Info), e.placeOf(w), byHand, "%s stays, as a fixed date or part of a name", where)
		case w.left == heldBack:
			e.note("words_left", refresh.Check, e.placeOf(w), "", "%s stays, because the figures under it do", where)
		case w.left == unsure:
			e.note("words_left", severity(refresh.Check), e.placeOf(w), byHand, "%s stays, because it may not go with the report's period", where)
		case w.left == unwritable && isContents:
			e.note("words_left", refresh.Check, e.placeOf(w), "in Word, select it and press F9", "%s stays until the table of contents is updated", where)
		case w.left == unwritable:
			e.note("words_left", severity(refresh.Check), e.placeOf(w), byHand, "%s cannot be changed: %s", where, w.why)
		case w.twoYears:
			e.note("words_unsure", refresh.ReadFirst, e.placeOf(w), "to give each year its own columns, regroup them in the new edition",
				"the heading %s will stand over two years, and so becomes %q", where, w.next)
		case w.next != "" && w.doubt != "":
			e.note("words_unsure", refresh.ReadFirst, e.placeOf(w), "if that is wrong, correct it in the new edition", "%s becomes %q, but %s", where, w.next, w.doubt)
		case w.next != "" && e.isNoLongerRestated(w):
			e.note("words_untrue", refresh.ReadFirst, e.placeOf(w), "mend the heading in the new edition",
				"%s becomes %q, which the workbook does not call restated", where, w.next)
		case w.next != "" && w.reach < sameLine && isProse(w.before+w.text+w.after):
			commentary, sentences[[2]int{w.paragraph, w.sentence[0]}] = cmp.Or(commentary, w), true
		}
	}
	if n := len(sentences); n > 0 {
		e.note("commentary", refresh.Check, e.placeOf(commentary), "reread the commentary in the new edition",
			"%s with no figure, written for %s, will now speak of %s, starting with “%s”", say.Count(n, "sentence"), e.Calendar.Now, e.Next(), say.Clip(e.sentenceOf(commentary), 160))
	}
	e.reportSpans()
}

// isNoLongerRestated reports whether a heading will call a period restated that its source does not.
func (e *Edition) isNoLongerRestated(w *word) bool {
	ref, cells := e.doc.Text.Paragraphs[w.paragraph].Cell, e.rolling(w.figures)
	if w.reach != sameLine || len(cells) == 0 {
		return false
	}
	isRestated := func(text string) bool { return strings.Contains(strings.ToLower(text), "restated") }
	return isRestated(e.layout.cellText(&e.doc.Text.Tables[ref.Table].Cells[ref.Cell])) && !isRestated(cells[0].next.Label())
}

// isOnlyDate reports whether a word that stays is all that dates some figures that move.
func (e *Edition) isOnlyDate(w *word) bool {
	return w.reach >= sameLine && slices.ContainsFunc(w.figures, func(i int) bool { return e.figures[i].moves() }) &&
		!slices.ContainsFunc(e.words, func(other *word) bool {
			return other.next != "" && other.paragraph == w.paragraph && other.sentence == w.sentence
		})
}

// reportSpans warns where the year so far is called a half or a full year, which it will no longer be.
func (e *Edition) reportSpans() {
	isCumulative := func(i int) bool {
		return slices.ContainsFunc(e.rolling([]int{i}), func(c *cell) bool { return c.Pace == ties.Cumulative })
	}
	for _, group := range e.byPassage(isCumulative) {
		text := e.doc.Figures[group[0]].Words
		for _, s := range period.FindSpans(text) {
			outgrown := s.Span == period.Half && e.Calendar.Elapsed == 6 || s.Span == period.FullYear && e.Calendar.Elapsed == 12
			if words := text[s.Start:s.End]; outgrown && len(period.FindLengths(words)) == 0 {
				e.noteOn(group[0], "words_untrue", refresh.ReadFirst, "mend the words in the new edition",
					"%s will cover %s, and the words still say %q", e.figures[group[0]].text, say.Count(e.Calendar.NextElapsed(), "month"), words)
			}
		}
	}
}

// reportObjects names what cannot be read, and so may still show the old period.
func (e *Edition) reportObjects() {
	for _, o := range e.doc.Text.Objects {
		place, severity := anchor.OfObject(e.doc.Text.Document, o), refresh.ReadFirst
		if o.Kind == doc.MasterText {
			if slices.ContainsFunc(period.Find(o.Name), func(m period.Mention) bool { return e.isRecent(m.Period) && e.Calendar.Next(m.Period) != m.Period }) {
				e.note("words_left", severity, place, "in the new edition, choose View > Slide Master and change it there",
					"%q stays, because it is on a slide master or layout", say.Clip(o.Name, 160))
			}
			continue
		}
		// A letterhead is the same every time.
		if o.Kind == doc.Picture && (strings.HasPrefix(o.Part, "word/header") || strings.HasPrefix(o.Part, "word/footer")) {
			severity = refresh.Info
		}
		name := "a " + string(o.Kind)
		if o.Name != "" {
			name = "the " + string(o.Kind) + " " + strconv.Quote(o.Name)
		}
		e.note("picture", severity, place, "replace it in the new edition if it shows figures", "%s is not rolled, and may still show %s", name, e.Calendar.Now)
	}
}

// reportTotals names the totals that added up and no longer do, as when the workbook has gained a row that the table lacks.
func (e *Edition) reportTotals(after ties.Text) {
	was := ties.Counterparts(e.doc.Text, after)
	for _, fault := range totals.Broken(e.doc.Text.Document, after.Document, func(i int) int { return was[i] }) {
		e.noteOn(was[fault.Mention], "total", refresh.ReadFirst, "the workbook may have a row or column that this table lacks",
			"the total becomes %s, but its parts will come to %s", after.Mentions[fault.Mention].Text, fault.Sum)
	}
}
