package ops

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/ties"
)

// watchMemory is what a good run leaves for the next.
type watchMemory struct {
	// Seen covers all that the run's result depended on. While it holds, nothing need be parsed.
	Seen string `json:"seen"`
	// Told names the news that has been reported and is still true.
	Told []string `json:"told,omitempty"`
	// Gone are the linked files that were missing, and need not be waited for again.
	Gone []string `json:"gone,omitempty"`
}

// watchRun is one run of watch, through all its attempts.
type watchRun struct {
	WatchInput
	// lastAttempt says that there will be no more waiting.
	lastAttempt bool
	// looks are how the files last looked; nil before the first attempt.
	looks map[string]look
	// memory is the last good run's, or nil, until an attempt succeeds and replaces it.
	memory *watchMemory
}

func (run *watchRun) attempt(ctx context.Context, w *workspace, _ None) (out Watched, err error) {
	state, err := readWatchState(w.store.Tx, w.ID)
	if err != nil {
		return out, err
	}
	run.memory = state.Memory
	settings, listed, err := w.list()
	if err != nil {
		return out, err
	}
	contents := w.contents(settings, listed)
	if seen, err := w.seen(contents); err != nil || run.memory != nil && seen == run.memory.Seen {
		return Watched{Receipt: Receipt{Outcome: Quiet, Summary: "nothing has changed"}}, err
	}
	if run.looks == nil {
		run.looks = looksOf(listed)
		// The clock of a file server can be ahead of ours, so a file's age earns it only one pause.
		if !run.lastAttempt && slices.ContainsFunc(listed, func(f project.File) bool { return now().Sub(f.Modified) < settleTime }) {
			return out, unsaved{problem.New("file_changed", "a file has only just been saved")}
		}
	}

	r, err := w.read(ctx)
	if err != nil {
		return out, err
	}
	gone, err := run.checkLinkedFiles(r)
	if err != nil {
		return out, err
	}
	// A new document is best linked now, while it still agrees with its workbook.
	r.Examine()
	r.track(run.Tracking)
	out, known, err := r.stageForWatch(ctx)
	if problem.Code(err) == "file_changed" {
		err = unsaved{err}
	}
	if err != nil {
		return out, err
	}
	told := out.keepNews(run.memory, known)
	seen, err := w.seen(contents)
	run.memory = &watchMemory{Seen: seen, Told: told, Gone: gone}
	return out, err
}

// contents identifies the settings and the bytes of every file.
func (w *workspace) contents(settings project.Settings, listed []project.File) string {
	text := fmt.Appendln(nil, VersionNumber, settings)
	for _, file := range listed {
		hash := ""
		if file.Why == nil {
			hash, _ = blob.HashFile(w.Path(file.Name)) // reading it will say what is wrong
		}
		text = fmt.Appendln(text, file.Name, file.Role, hash)
	}
	return blob.Hash(text)
}

// seen adds to contents the links, and what waits for the owner.
func (w *workspace) seen(contents string) (string, error) {
	text := []byte(contents)
	rows, err := w.store.Links(w.ID)
	if err != nil {
		return "", err
	}
	for _, row := range rows {
		if row.Name != calmRow {
			text = fmt.Appendln(text, row.Name, blob.Hash(row.Body))
		}
	}
	waiting, err := w.store.Proposals(w.ID, string(approval.Waiting))
	for _, p := range waiting {
		text = fmt.Appendln(text, p.ID)
	}
	return blob.Hash(text), err
}

// whileSaving are the faults that a file can have only because it is being saved or synced.
var whileSaving = []string{"cut_short", "empty_file", "damaged", "not_office", "file_open", "not_found", "cloud_placeholder", "disk_error"}

// checkLinkedFiles fails if a file that links depend on is still growing or cannot be read, since a
// release would then leave figures behind. One that is missing is waited for, as
// Office removes a file while saving it; after that it is news, and is returned.
func (run *watchRun) checkLinkedFiles(r *reading) (gone []string, err error) {
	_, listed, err := r.list()
	if err != nil {
		return nil, err
	}
	before := run.looks
	run.looks = looksOf(listed)
	for _, name := range r.linkedFiles() {
		if at := slices.IndexFunc(r.problems, func(p FileProblem) bool { return p.File == name }); at >= 0 {
			if fault := r.problems[at].Error; !slices.Contains(whileSaving, fault.Code) {
				return nil, fault
			}
			return nil, unsaved{r.problems[at].Error}
		}
		if run.looks[name] != before[name] {
			return nil, unsaved{problem.New("file_changed", "%s keeps changing", name).WithHint("if it takes long to save, allow more time with --wait")}
		}
		if r.Has(name) {
			continue
		}
		if !run.lastAttempt && (run.memory == nil || !slices.Contains(run.memory.Gone, name)) {
			return nil, unsaved{problem.New("not_found", "%s is missing", name)}
		}
		gone = append(gone, name)
	}
	return gone, nil
}

// linkedFiles lists the live documents that have links, and their sources.
func (r *reading) linkedFiles() []string {
	var names []string
	for _, d := range r.Documents {
		if d.Standing == ties.Issued || d.Missed && !r.Has(d.File) {
			continue
		}
		for _, f := range d.Figures {
			for i := 0; f.Tie != nil && i < len(f.Tie.Cells); i++ {
				for _, name := range []string{f.Tie.Cells[i].Key.Ref.File, d.File} {
					if !slices.Contains(names, name) {
						names = append(names, name)
					}
				}
			}
		}
	}
	return names
}

// newsOf names each thing that could be reported, in the order of the arguments.
func newsOf(changes []refresh.Change, findings []refresh.Finding, problems []FileProblem) []string {
	var names []string
	for _, c := range changes {
		names = append(names, ties.ShortID("c", c.Figure, string(c.Action), c.Old, c.New))
	}
	for _, f := range findings {
		names = append(names, f.ID)
	}
	for _, p := range problems {
		names = append(names, ties.ShortID("p", p.File, p.Code))
	}
	return names
}

// keepNews drops from a run's result what the owner knows already, from an
// earlier run or from a release, and completes its receipt. It returns what has now been told.
func (out *Watched) keepNews(memory *watchMemory, known []*Release) (told []string) {
	out.Changes = slices.DeleteFunc(out.Changes, func(c refresh.Change) bool { return c.Action == refresh.Update })
	told = newsOf(out.Changes, out.Findings, out.Problems)
	stale := map[string]bool{}
	for _, release := range known {
		for _, name := range newsOf(release.Changes, release.Findings, nil) {
			stale[name] = true
		}
	}
	for i := 0; memory != nil && i < len(memory.Told); i++ {
		stale[memory.Told[i]] = true
	}
	// What link has shown is not news merely because this is the first run.
	first := memory == nil
	out.Changes = slices.DeleteFunc(out.Changes, func(c refresh.Change) bool { return stale[newsOf([]refresh.Change{c}, nil, nil)[0]] })
	out.Findings = slices.DeleteFunc(out.Findings, func(f refresh.Finding) bool {
		return stale[f.ID] || f.Severity == refresh.Info || first && f.Severity != refresh.ReadFirst
	})
	out.Problems = slices.DeleteFunc(out.Problems, func(p FileProblem) bool { return first || stale[newsOf(nil, nil, []FileProblem{p})[0]] })

	var news []string
	for _, f := range out.Findings {
		news = append(news, f.Message)
	}
	for _, action := range []refresh.Action{refresh.Held, refresh.Blocked} {
		if n := refresh.Count(out.Changes, action); n > 0 {
			news = append(news, say.Count(n, "figure")+" "+string(action))
		}
	}
	for _, p := range out.Problems {
		news = append(news, p.Message)
	}
	if out.Release == nil && len(news) > 0 {
		out.Receipt.Outcome, out.Receipt.Summary = News, say.Clip(strings.Join(news, "; "), 400)
	}
	return told
}
