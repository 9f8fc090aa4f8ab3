package ops

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/evidence"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/proof"
	"github.com/tieout/tieout/internal/proof/markup"
	"github.com/tieout/tieout/internal/proof/passage"
	"github.com/tieout/tieout/internal/source"
	"github.com/tieout/tieout/internal/textfile"
)

// holdsFigures reports whether the figures of a file of this name can be checked.
func holdsFigures(name string) bool {
	return markup.Reads(name) || office.IsDocument(name) || office.IsWorkbook(name)
}

// isChecked leaves out the files that are a program's, whose numbers are made up on purpose.
func isChecked(name string) bool {
	return holdsFigures(name) && !strings.HasPrefix(path.Base(name), "requirements") && !slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(folder string) bool {
		return slices.Contains([]string{"test", "tests", "testdata", "fixtures", "__tests__", "__snapshots__", "node_modules", "htmlcov", "coverage"}, folder)
	})
}

func readFigures(name string, data []byte) (*proof.Text, error) {
	if !office.IsDocument(name) {
		return proof.Read(markup.File(name, textfile.Decode(data[:min(len(data), proof.MaxText)]))), nil
	}
	d, err := office.ReadDocument(data)
	if err != nil {
		return nil, err
	}
	return proof.ReadOffice(d), nil
}

// examiner checks what an agent wrote against a conversation's evidence.
type examiner struct {
	*follower
	opened *evidence.Library
}

func (x *examiner) library() *evidence.Library {
	if x.opened == nil {
		x.opened = x.conversation.Library(x.inherited)
	}
	return x.opened
}

// inherited returns the unverified numbers that agents wrote into the project's files in other
// conversations, and what formulas have made of such numbers.
func (x *examiner) inherited() []string {
	written, _ := writtenIn(x.verdicts()) // a damaged verdict is reported by whatever stores the next
	var texts strings.Builder
	for _, w := range written {
		for _, f := range w.Figures {
			if f.Status == fact.NotVerified && w.Conversation != x.conversation.ID {
				texts.WriteString(f.Text + "\n")
			}
		}
	}
	workbooks, _ := x.verdicts().Workbooks.All()
	for _, workbook := range workbooks {
		for _, value := range workbook.Derived { // no conversation typed these, this one included
			texts.WriteString(strconv.FormatFloat(value, 'f', -1, 64) + "\n")
		}
		for _, cell := range workbook.Cells {
			if cell.Status == fact.NotVerified && cell.Conversation != x.conversation.ID {
				texts.WriteString(strconv.FormatFloat(cell.Value, 'f', -1, 64) + "\n")
			}
		}
	}
	return passage.Numbers(texts.String())
}

func (x *examiner) check(text *proof.Text) []proof.Figure {
	if !text.HasFigures() {
		return nil
	}
	return text.Check(x.library().Find(text.Wants(), text.Appetite()))
}

// checkChanged checks at once the workbooks that a call changed, because a release
// may be staged from them in this very turn, and the text that a file tool wrote.
// The other files wait for the end of the turn, which keeps a shell call cheap.
func (f *follower) checkChanged(ctx context.Context, in inputs) error {
	var due []evidence.Event
	wrote := false
	for _, c := range f.changed {
		if c.Project != f.project || c.Change == "deleted" || !isChecked(c.File) {
			continue
		}
		if wrote = true; source.IsSource(c.File) || f.Tool.Kind == FileTool {
			due = append(due, evidence.Event{Project: c.Project, File: c.File, PutBack: c.PutBack, Before: c.Before, After: c.After, Fetched: in.fetches})
		}
	}
	if !wrote {
		return nil
	}
	if err := f.loadRules(ctx); err != nil {
		return err
	}
	failures := []error{f.keepInputs(in)}
	x := &examiner{follower: f}
	var verdict proof.Verdict
	for _, e := range due {
		written, err := x.checkFile(e.Before, e)
		verdict.Files, failures = append(verdict.Files, written), append(failures, err)
	}
	if request := verdict.Request(); request != "" {
		f.Notes = append(f.Notes, request)
	}
	return errors.Join(failures...)
}

// keepInputs keeps as evidence the workbooks that a program read to make another file. It will not have printed them.
func (f *follower) keepInputs(in inputs) error {
	const most = 4
	if f.Tool.Kind == FileTool {
		return nil
	}
	var failures []error
	for _, file := range in.files[:min(len(in.files), most)] {
		if !source.IsSource(file) || protects(f.watched, file) || slices.ContainsFunc(f.changed, func(c ChangedFile) bool { return c.Project.Path(c.File) == file && !c.PutBack }) {
			continue
		}
		data, _ := disk.Read(file) // what cannot be read is no evidence
		if workbook, err := source.Read(file, data, source.Options{DecimalMark: '.'}); err == nil {
			var own inputs
			f.look(&own, []string{file}, false)
			origin := passage.Origin{Tool: f.Tool.Name, Where: f.nameOf([]string{file})}
			failures = append(failures, f.keep(proof.Passages(origin, workbook, evidence.MaxResult), own.mayEcho))
		}
	}
	return errors.Join(failures...)
}

// checkFile checks the figures that are in a file after a change and were not in
// an earlier version, and stores the verdict. A file that does not open has none.
func (x *examiner) checkFile(before string, last evidence.Event) (proof.Written, error) {
	written := proof.Written{File: last.File}
	var data []byte
	if last.PutBack {
		data = x.version(last.After)
	} else {
		data, _ = disk.Read(last.Path())
	}
	if len(data) == 0 || protects(x.watched, last.Path()) {
		return written, nil
	}
	var errText, errCells error
	if !office.IsWorkbook(last.File) && !last.Fetched {
		written.Figures, errText = x.checkText(last.File, x.version(before), data)
	}
	if source.IsSource(last.File) {
		var entries []fact.Entry
		entries, errCells = x.checkCells(stagedWorkbook{File: last.File, Before: x.version(before), After: data}, last.Fetched)
		written.Figures = figuresIn(evidence.Workbook{Present: entries})
	}
	if err := errors.Join(errText, errCells); err != nil {
		return written, fmt.Errorf("%s: %w", last.File, err)
	}
	return written, nil
}

func (x *examiner) checkText(name string, before, data []byte) ([]proof.Figure, error) {
	text, unreadable := readFigures(name, data)
	shelf := x.verdicts().Texts
	earlier, err := shelf.Get(name)
	if unreadable != nil || err != nil {
		return nil, err
	}
	var old *proof.Text
	if before != nil {
		old, _ = readFigures(name, before) // if it did not open, all that is here now is new
	}
	figures := proof.Revised(x.check(text), old, earlier.Figures)
	if !text.HasFigures() && earlier.File == "" {
		return nil, nil
	}
	return figures, shelf.Put(name, evidence.Text{File: name, SHA256: blob.Hash(data), Conversation: x.conversation.ID, At: now(), Figures: figures})
}

// checkCells returns the numbers that this conversation has entered in a workbook.
// Of one that was only fetched, those are the ones that the agent has also typed.
func (x *examiner) checkCells(change stagedWorkbook, fetched bool) ([]fact.Entry, error) {
	settings, _ := project.ReadSettings(x.project.Root) // linking says what is wrong with them
	read := func(data []byte) *fact.Source {
		facts, _, _ := readSource(change.File, data, settings.DecimalMark) // one that does not open has no numbers
		return facts
	}
	after := read(change.After)
	entered, err := enteredIn(x.verdicts())
	if after == nil || err != nil {
		return nil, err
	}
	fresh := map[fact.Fact]bool{}
	tracer, tied := proof.NewTracer(after, entered), setOf(change.Tied)
	for _, cell := range proof.Entered(read(change.Before), after) {
		if tied[cell.Ref()] {
			fresh[cell] = tracer.Doubts(cell.Value) // copying a number does not make it sourced
		} else {
			fresh[cell] = !fetched || x.library().WasTyped(cell.Value)
		}
	}
	// What it entered earlier without a source may have one by now.
	var due []fact.Fact
	for _, table := range after.Tables {
		for cell := range table.Facts() {
			if e, found := tracer.Own(cell); fresh[cell] || found && e.Status == fact.NotVerified && e.Conversation == x.conversation.ID {
				due = append(due, cell)
			}
		}
	}
	if len(due) == 0 && !x.verdicts().Workbooks.Has(change.File) {
		return nil, nil
	}
	cells := proof.ReadCells(due)
	judged := cells.Judge(x.library().Find(cells.Wants(), cells.Appetite()), x.conversation.ID)
	estimates := setOf(change.Estimates)
	for i, e := range judged.Cells {
		if estimates[e.Ref] && e.Status == fact.NotVerified {
			judged.Cells[i].Backing = fact.Backing{Status: fact.NotVerified, Reason: proof.CalledEstimate}
		}
	}
	entered[change.File] = judged.With(entered[change.File])
	tracer = proof.NewTracer(after, entered)
	workbook := evidence.Workbook{
		File: change.File, SHA256: blob.Hash(change.After), Conversation: x.conversation.ID, At: now(),
		Entries: entered[change.File], Present: tracer.All(), Derived: tracer.Derived(),
	}
	own := slices.DeleteFunc(slices.Clone(workbook.Present), func(e fact.Entry) bool { return e.Conversation != x.conversation.ID && e.Conversation != "" })
	return own, x.verdicts().Workbooks.Put(change.File, workbook)
}

func setOf(cells []fact.Ref) map[fact.Ref]bool {
	set := make(map[fact.Ref]bool, len(cells))
	for _, cell := range cells {
		set[cell] = true
	}
	return set
}
