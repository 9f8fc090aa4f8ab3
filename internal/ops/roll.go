package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/office/scene"
	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/roll"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/store"
	"github.com/tieout/tieout/internal/ties"
)

// RollInput says what to move to the next period, and where to put it.
type RollInput struct {
	// Files, if given, are the only documents. Otherwise they are all the live ones with linked figures.
	Files []string `json:"files,omitempty"`
	// To names the new file, or the folder for several.
	To string `json:"to,omitempty"`
	// InPlace changes the documents themselves.
	InPlace bool `json:"in_place,omitempty"`
	// By is week, month, quarter, half or year. Left out, it is worked out from the documents.
	By period.Step `json:"by,omitempty"`
	// Keep are the ids of figures that stay at their period, each with its sentence or table.
	Keep []string `json:"keep,omitempty"`
	// KeepMissing keeps every figure that has no next value.
	KeepMissing bool `json:"keep_missing,omitempty"`
	// Zeros takes zeros that look like placeholders for real.
	Zeros bool `json:"zeros,omitempty"`
	Tracking
}

// Roll stages the next period's documents.
var Roll = declare("roll", Agent, "Stage next period's edition of the documents, with every linked figure and period word moved on. Nothing is written until the owner approves it.",
	inWorkspace(rollForward))

func rollForward(ctx context.Context, w *workspace, in RollInput) (out Staged, err error) {
	switch {
	case in.InPlace && in.To != "":
		return out, problem.New("usage", "a roll is either in place or to a new name, not both")
	case in.By != "" && !slices.Contains(period.Steps(), in.By):
		return out, problem.New("usage", "a roll goes by week, month, quarter, half or year, not by %q", in.By)
	}
	r, err := w.examine(ctx)
	if err != nil {
		return out, err
	}
	r.track(in.Tracking)
	documents, passedOver, err := r.toRoll(in)
	if err != nil {
		return out, err
	}
	refresh.Remember(r.Pack) // the new links carry on what is known of each claim
	editions, err := r.planEditions(documents, in)
	if err != nil {
		return out, err
	}
	body, err := r.writeEditions(documents, editions, in)
	if err != nil {
		return out, err
	}
	entered, err := r.enteredAfter(ctx, body)
	if err != nil {
		return out, err
	}
	notRedrawn, err := r.redrawPictures(&body)
	if err != nil {
		return out, err
	}
	body.Findings = refresh.BySeverity(slices.Concat(body.Findings, passedOver, refresh.Notices(r.Pack), entered, notRedrawn))
	if err := w.publisher().Check(body.Plan); err != nil && problem.Code(err) != "file_open" {
		return out, err
	}
	out.Problems = r.problems
	err = r.save(ctx, func(tx store.Tx) error {
		if out.Release, err = w.proposeRelease(tx, body.rollSummary(), body); err != nil {
			return err
		}
		return w.supersede(tx, "the roll was staged again", func(p approval.Proposal, waiting releaseBody) bool {
			return p.ID != out.Release.ID && waiting.Purpose == Rolling && waiting.rolls(body.rolledFrom()...)
		})
	})
	return out, err
}

// toRoll returns the documents to roll, and findings for those that are passed over.
func (r *reading) toRoll(in RollInput) (documents []*ties.Current, passedOver []refresh.Finding, err error) {
	if _, err := r.Find(in.Keep...); err != nil {
		return nil, nil, err
	}
	named, err := r.documents(in.Files)
	if err != nil {
		return nil, nil, err
	}
	for _, d := range r.Current {
		why := r.SeemsIssued(d.Document)
		if !slices.ContainsFunc(d.Figures, func(f *ties.Figure) bool { return f.Tie != nil }) {
			why = d.File + " has no linked figure"
		}
		switch {
		case slices.Contains(named, d.File), named == nil && why == "":
			documents = append(documents, d)
		case named == nil:
			message := why + ", so it is not rolled"
			passedOver = append(passedOver, refresh.Finding{
				ID: ties.ShortID("n", message), Kind: "document_not_rolled", Severity: refresh.Info, Message: message,
				Hint: "to roll it all the same: tieout roll " + say.Quote(d.File),
			})
		}
	}
	if documents == nil {
		return nil, nil, problem.New("nothing_to_roll", "no live document has a linked figure").
			WithHint("link this period's documents while the workbook still holds their figures: tieout link")
	}
	return documents, passedOver, nil
}

func (r *reading) planEditions(documents []*ties.Current, in RollInput) ([]*roll.Edition, error) {
	calendars, err := roll.Calendars(r.Pack, documents, in.By)
	if err != nil {
		return nil, err
	}
	editions := make([]*roll.Edition, len(documents))
	for i, d := range documents {
		r.session.progress("finding the next period for " + d.File)
		editions[i] = roll.Plan(r.Pack, d, calendars[i], roll.Options{Keep: in.Keep, KeepMissing: in.KeepMissing, Zeros: in.Zeros})
	}
	if err := r.refuseObstacles(editions); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(editions, (*roll.Edition).Moves) && slices.ContainsFunc(editions, (*roll.Edition).HasLinks) {
		why := ""
		if in.KeepMissing {
			why = ", since one that has no value for it keeps its whole table or sentence back"
		}
		return nil, problem.New("no_next_period", "no linked figure would move on to %s%s", editions[0].Next(), why).
			WithHint("%s", r.waysOut("add that period to the workbook, and roll again"))
	}
	return editions, nil
}

// refuseObstacles names each thing that stands in the way, under its cause.
func (r *reading) refuseObstacles(editions []*roll.Edition) error {
	var reasons, lines []string
	places := map[string][]string{}
	var first *roll.Edition
	example, count := "", 0
	for _, e := range editions {
		for _, o := range e.Obstacles {
			if places[o.Reason] == nil {
				reasons = append(reasons, o.Reason)
			}
			places[o.Reason] = append(places[o.Reason], strings.TrimRight(fmt.Sprintf("    %s in %s, %s  %s", o.Text, o.File, o.Where, o.Figure), " "))
			first, example, count = cmp.Or(first, e), cmp.Or(example, o.Figure), count+1
		}
	}
	for _, reason := range reasons {
		lines = append(append(lines, "  "+reason+":"), places[reason]...)
	}
	if first == nil {
		return nil
	}
	hint := "change those words in the document, and roll again"
	if example != "" {
		hint = r.waysOut("put the numbers in the workbook (a dash for nil), and roll again") +
			"\n  to leave a figure's sentence or table at " + first.Calendar.Now.String() + ": tieout roll --keep " + example +
			"\n  to leave all of these: tieout roll --keep-missing" +
			"\n  if the zeros are real, add --zeros; if the step is not a " + string(first.Calendar.Step) + ", add --by"
	}
	return problem.New("no_next_period", "%s cannot move on to %s, so nothing was staged\n%s", say.Count(count, "place"), first.Next(), strings.Join(lines, "\n")).
		WithHint("%s", hint)
}

// waysOut puts first the likeliest cause of a missing period: that it is in a newer workbook.
func (r *reading) waysOut(otherwise string) string {
	tied := r.TiesTo()
	for _, versions := range r.Versions {
		for _, older := range versions[1:] {
			if tied[older.Name] > 0 {
				return fmt.Sprintf("if it is in %s: tieout source replace %s %s\n  or %s", versions[0].Name, say.Quote(older.Name), say.Quote(versions[0].Name), otherwise)
			}
		}
	}
	return otherwise + "\n  if they are in another workbook: tieout source replace OLD NEW"
}

// writeEditions makes the body of the release.
func (r *reading) writeEditions(documents []*ties.Current, editions []*roll.Edition, in RollInput) (body releaseBody, err error) {
	body.Purpose = Rolling
	var sources, names []string
	for i, d := range documents {
		name, err := r.editionName(d, editions[i], in, len(documents), names)
		if err != nil {
			return body, err
		}
		names = append(names, name)
		r.session.progress("working out " + name)
		o, err := r.original(d)
		if err != nil {
			return body, err
		}
		written, err := editions[i].Write(o, name)
		if err != nil {
			return body, problem.InFile(d.File, err)
		}
		if written == nil {
			continue
		}
		if err := r.addEdition(&body, o, editions[i], written); err != nil {
			return body, err
		}
		sources = append(sources, editions[i].Sources()...)
	}
	if err := r.refuseObstacles(editions); err != nil {
		return body, err
	}
	slices.Sort(sources)
	for _, name := range slices.Compact(sources) {
		body.Plan.Requires = append(body.Plan.Requires, release.Precondition{Path: name, Hash: r.hash(name)})
	}
	body.Plan = r.publisher().WithFolders(body.Plan)
	r.noteTracking(&body)
	body.nameEditions()
	return body, nil
}

// editionName returns where a document's next edition goes. It is never over a file that is there.
func (r *reading) editionName(d *ties.Current, e *roll.Edition, in RollInput, of int, taken []string) (string, error) {
	if in.InPlace {
		return d.File, nil
	}
	name := e.Name()
	if in.To != "" {
		to, err := r.newPath(in.To)
		if err != nil {
			return "", err
		}
		info, errStat := os.Stat(r.Path(to))
		extension := strings.ToLower(office.Extension(to))
		isFile := slices.Contains([]string{".docx", ".docm", ".pptx", ".pptm", ".xlsx", ".xlsm", scene.Extension}, extension)
		switch isFolder := errStat == nil && info.IsDir() || strings.HasSuffix(in.To, "/") || strings.HasSuffix(in.To, string(os.PathSeparator)); {
		case isFolder, of > 1 && !isFile:
			name = path.Join(to, path.Base(name))
		case of > 1:
			return "", problem.New("bad_name", "%s names one file, and there are %d documents to roll", in.To, of).WithHint("name a folder, or roll one document at a time")
		case !isFile:
			name = to + office.Extension(d.File)
		case extension != strings.ToLower(office.Extension(d.File)):
			return "", problem.New("bad_name", "%s is not the same kind of file as %s", in.To, d.File).WithHint("end the name with %s", office.Extension(d.File))
		default:
			name = to
		}
	}
	if name == d.File && in.To == "" {
		return "", problem.New("file_exists", "%s is already named for %s, though it still reports on %s", d.File, e.Next(), e.Calendar.Now).
			WithHint("if it is a copy to work on: tieout roll %s --in-place", say.Quote(d.File))
	}
	_, err := os.Lstat(r.Path(name))
	if !errors.Is(err, fs.ErrNotExist) || slices.ContainsFunc(taken, func(other string) bool { return project.SameName(other, name) }) {
		return "", problem.New("file_exists", "%s: the name for the next edition of %s is taken", name, d.File).
			WithHint("move that file away, or choose another name: tieout roll %s --to NAME", say.Quote(d.File))
	}
	// A workbook that is a target by its own mark passes that on.
	if role := r.settings.RoleOf(name); role != project.Document && role != r.settings.RoleOf(d.File) {
		return "", problem.New("bad_name", "%s would not be one of the project's documents, so its figures could not be kept in step", name).
			WithHint("add that name to the targets in tieout.toml; or choose, with --to, one that it does not exclude, outside hidden folders")
	}
	return name, nil
}

// newPath turns the path of a file that is yet to be made into its name in the project.
func (r *reading) newPath(given string) (string, error) {
	folder, err := project.Folder(r.session.path("."))
	if err != nil {
		return "", err
	}
	here := *r.session
	here.Dir = folder
	return r.Relative(here.path(given))
}
