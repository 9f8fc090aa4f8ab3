package board

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/board/fileset"
	"github.com/tieout/tieout/internal/board/report"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
)

// Stamp writes a time as the board's JSON has it. Stamps sort as text.
func Stamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05-07:00") }

// Counts are a run's cases by outcome, repeats included.
type Counts struct {
	Pass    int `json:"pass"`
	Fail    int `json:"fail"`
	Error   int `json:"error"`
	Skipped int `json:"skipped"`
}

// Count counts results.
func Count(results []Result) (c Counts) {
	for _, r := range results {
		switch {
		case r.Inner:
		case r.Outcome == report.Pass:
			c.Pass++
		case r.Outcome == report.Fail:
			c.Fail++
		case r.Outcome == report.Skipped:
			c.Skipped++
		default:
			c.Error++
		}
	}
	return c
}

// Total is the number of cases.
func (c Counts) Total() int { return c.Pass + c.Fail + c.Error + c.Skipped }

func (c Counts) String() string {
	text := fmt.Sprintf("%d passed, %d failed", c.Pass, c.Fail)
	if c.Error > 0 {
		text += ", " + say.Count(c.Error, "error")
	}
	if c.Skipped > 0 {
		text += fmt.Sprintf(", %d skipped", c.Skipped)
	}
	return text
}

// The provenances of a run.
const (
	ByAgent   = "agent-imported"
	ByHuman   = "human-imported"
	Witnessed = "witnessed"
)

// Run is one import of a report or a folder of reports. Its JSON is stored.
type Run struct {
	ID           string `json:"run_id"`
	Project      string `json:"project"`
	ImportedAt   string `json:"imported_at"`
	ReportPath   string `json:"report_path"`
	ReportSHA256 string `json:"report_sha256"`
	Provenance   string `json:"provenance"`
	// CodeDigest sums up the project's tracked files, of which there were TrackedFiles.
	CodeDigest   string `json:"code_digest"`
	TrackedFiles int    `json:"tracked_files"`
	Tests        int    `json:"tests"`
	// OlderReport says that some tracked file was newer than the whole report.
	OlderReport bool   `json:"older_report"`
	Counts      Counts `json:"counts"`
	// Witnessed says that tieout ran Command, that it wrote the report, and that the tracked files held still meanwhile.
	Witnessed bool     `json:"witnessed"`
	Command   []string `json:"command,omitempty"`
	Branch    string   `json:"branch"`
	// Failures are those outside any case. Warnings include them.
	Failures []string `json:"failures"`
	Warnings []string `json:"warnings"`
	// Files is the digest of the stored set of every tracked file. A run from Show Your Work has none.
	Files string `json:"files,omitempty"`
	// Tracking is what [Settings.Tracking] gave at the import.
	Tracking string `json:"tracking,omitempty"`
	// Newer are the tracked files that were newer than some of the report, unless they are too many to list.
	Newer []string `json:"newer_files,omitempty"`
	Extent
}

// Extent is the owner's word on how much of the project's tests a run holds.
type Extent struct {
	// Complete says that it is the whole of its suite. The tests that have vanished
	// from that are forgotten, and its results settle failures in other reports.
	Complete bool `json:"complete,omitempty"`
	// Afresh says that it is all the tests there are, so that no earlier run counts.
	Afresh bool `json:"afresh,omitempty"`
}

// Forgets reports whether the run takes earlier results off the board.
func (e Extent) Forgets() bool { return e.Complete || e.Afresh }

// Lost reports whether the run is of a command that left no report that could be read.
func (r *Run) Lost() bool { return len(r.Command) > 0 && r.ReportSHA256 == "" }

// ReportOf returns where a command writes its report, going by earlier runs: the last of that very command, or else
// the last whose report it names or lies under a path, which is "." if none was given.
func ReportOf(runs []Run, command []string, under string) (report string, known bool) {
	line := strings.Join(command, " ")
	for _, run := range slices.Backward(runs) {
		switch {
		case run.Lost():
		case slices.Equal(run.Command, command):
			return run.ReportPath, true
		case !known && (run.ReportPath == under && under != "." || strings.HasPrefix(run.ReportPath, under+"/") || names(line, run.ReportPath)):
			report, known = run.ReportPath, true
		}
	}
	return report, known
}

// names reports whether a path is a word of a command line, or the value of one of its options.
func names(line, file string) bool {
	return file != "." && slices.ContainsFunc(strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(` ='">;`, r) }), func(word string) bool {
		return path.Clean(word) == file
	})
}

// sameFiles reports whether a run is known to have tested the files that another was imported with.
func (r *Run) sameFiles(other *Run) bool {
	return r.Files == other.Files && r.CodeDigest == other.CodeDigest && !r.OlderReport
}

func byID(runs []Run) map[string]*Run {
	found := make(map[string]*Run, len(runs))
	for i := range runs {
		found[runs[i].ID] = &runs[i]
	}
	return found
}

// MaxNewer is the most files that Run.Newer lists.
const MaxNewer = 100

// Result is a case of a run. Its JSON is stored.
type Result struct {
	report.Case
	// Early says that its report was written before some tracked file was.
	Early bool `json:"early,omitempty"`
}

// ReportFile is a report as it was found.
type ReportFile struct {
	// Name is from the project's root.
	Name     string
	Data     []byte
	Modified time.Time
}

// Reading is what the reports of one run hold.
type Reading struct {
	Results            []Result
	SHA256             string
	Failures, Warnings []string
	// Dated says that the same bytes cannot come from two runs.
	Dated bool
	// Oldest and Newest are when the reports were written.
	Oldest, Newest time.Time
}

// ReadReports reads the files of one run. In a folder, XML or JSON that is no
// report is passed over; any other fault fails the run. edited is when a tracked
// file last changed.
func ReadReports(files []ReportFile, folder bool, edited time.Time) (Reading, error) {
	var r Reading
	reports := map[string]report.Report{}
	var read []ReportFile
	for _, file := range files {
		parsed, err := report.Read(file.Data)
		switch {
		case folder && problem.Code(err) == report.NotAReport && (report.IsXML(file.Data) || strings.HasPrefix(strings.ToLower(path.Ext(file.Name)), ".json")):
			r.Warnings = append(r.Warnings, "skipped "+file.Name+": "+err.Error())
		case err != nil:
			return r, problem.InFile(file.Name, err)
		default:
			reports[file.Name], read = parsed, append(read, file)
		}
	}
	var hashes fileset.Set
	var early []string
	for _, file := range read {
		hashes = append(hashes, fileset.File{Name: path.Base(file.Name), Hash: sha256.Sum256(file.Data)})
		if isAggregate(file.Name, reports) {
			r.Warnings = append(r.Warnings, "skipped "+file.Name+": it only repeats the other reports")
			continue
		}
		r.add(file, reports[file.Name], folder, edited)
		if file.Modified.Before(edited) {
			early = append(early, path.Base(file.Name))
		}
	}
	if r.SHA256 = hashes.Digest(); !folder && len(hashes) == 1 {
		r.SHA256 = hashes[0].Hex()
	}
	if len(early) > 0 && !r.Newest.Before(edited) {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%s may be left over from an earlier run: a tracked file is newer, so the freshness of those results is unknown", say.List(early)))
	}
	r.Warnings = slices.Concat(r.Failures, r.Warnings, oddities(r.Results))
	return r, nil
}

func (r *Reading) add(file ReportFile, parsed report.Report, folder bool, edited time.Time) {
	for _, c := range parsed.Cases {
		r.Results = append(r.Results, Result{c, file.Modified.Before(edited)})
	}
	where := ""
	if folder {
		where = path.Base(file.Name) + ": "
	}
	for _, failure := range parsed.Failures {
		r.Failures = append(r.Failures, where+failure)
	}
	for _, note := range parsed.Notes {
		r.Warnings = append(r.Warnings, where+note)
	}
	r.Dated = r.Dated || parsed.Dated
	if r.Oldest.IsZero() || file.Modified.Before(r.Oldest) {
		r.Oldest = file.Modified
	}
	if file.Modified.After(r.Newest) {
		r.Newest = file.Modified
	}
}

// isAggregate recognises the file in which Ant repeats the reports beside it.
func isAggregate(name string, reports map[string]report.Report) bool {
	aggregates := func(name string) bool { return strings.HasPrefix(path.Base(name), "TESTS-") }
	if !aggregates(name) || len(reports[name].Failures) > 0 || len(reports) == 1 {
		return false
	}
	elsewhere := map[[2]string]bool{}
	for other, r := range reports {
		for _, c := range r.Cases {
			elsewhere[[2]string{c.ID, string(c.Outcome)}] = elsewhere[[2]string{c.ID, string(c.Outcome)}] || !aggregates(other)
		}
	}
	return !slices.ContainsFunc(reports[name].Cases, func(c report.Case) bool { return !elsewhere[[2]string{c.ID, string(c.Outcome)}] })
}

// oddities words the passes that were not plain ones.
func oddities(results []Result) (warnings []string) {
	var flaky, mixed []string
	failing := make(map[string]bool, len(results))
	for _, r := range results {
		if r.Flaky {
			flaky = append(flaky, r.ID)
		}
		if was, repeated := failing[r.ID]; repeated && was != r.Outcome.Failing() {
			mixed = append(mixed, r.ID)
		}
		failing[r.ID] = failing[r.ID] || r.Outcome.Failing()
	}
	if len(flaky) > 0 {
		warnings = append(warnings, say.Count(len(flaky), "flaky test")+" passed only on a retry: "+say.List(flaky))
	}
	if slices.Sort(mixed); len(mixed) > 0 {
		mixed = slices.Compact(mixed)
		warnings = append(warnings, say.Count(len(mixed), "test id")+" occurred more than once with different outcomes, and the failure counts: "+say.List(mixed))
	}
	return warnings
}
