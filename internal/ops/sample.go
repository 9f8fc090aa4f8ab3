package ops

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/sample"
	"github.com/tieout/tieout/internal/store"
)

// Sample is a sample project.
type Sample struct {
	Path  string   `json:"path"`
	Files []string `json:"files"`
	// Story says what happened to the workbook, once it has been revised.
	Story string `json:"story,omitempty"`
}

func (s *Session) samplesFolder() (string, error) {
	home, err := s.home()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(home, "samples")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", problem.InFile(folder, disk.Explain(err))
	}
	return project.Folder(folder)
}

const samplePrefix = "board-pack-"

func samplePath(folder string, n int) string {
	return filepath.Join(folder, samplePrefix+strconv.Itoa(n))
}

// sampleNumbers returns the numbers of the samples in a folder, oldest first.
func sampleNumbers(folder string) (numbers []int) {
	entries, _ := os.ReadDir(folder) // making a sample says so if it cannot be used
	for _, entry := range entries {
		digits, isSample := strings.CutPrefix(entry.Name(), samplePrefix)
		if n, err := strconv.Atoi(digits); isSample && err == nil && entry.IsDir() {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	return numbers
}

// HomeForSamples returns a home of their own for samples, in which no key guards a decision.
func HomeForSamples() (string, error) {
	home, err := store.Home()
	return filepath.Join(home, "samples", "state"), err
}

// MakeSample makes a sample project.
var MakeSample = declare("make_sample", Agent, "Make a sample workbook, report and deck in tieout's own storage.",
	func(ctx context.Context, s *Session, _ None) (out Sample, err error) {
		files, err := sample.Files()
		if err != nil {
			return out, err
		}
		folder, err := s.samplesFolder()
		if err != nil {
			return out, err
		}
		earlier := sampleNumbers(folder)
		s.removeSpentSamples(ctx, folder, earlier)
		// An earlier sample is never reused, since someone may have worked in it.
		for n := slices.Max(append(earlier, 0)) + 1; out.Path == "" || errors.Is(err, fs.ErrExist); n++ {
			out.Path = samplePath(folder, n)
			err = os.Mkdir(out.Path, 0o700)
		}
		for _, file := range files {
			if err == nil {
				err = disk.Write(filepath.Join(out.Path, file.Name), file.Data, 0o644)
			}
			out.Files = append(out.Files, file.Name)
		}
		return out, err
	})

// Revision says how to change a sample's workbook.
type Revision struct {
	// NextQuarter adds the next quarter's results, as well as the late adjustment.
	NextQuarter bool `json:"next_quarter,omitempty"`
}

// ReviseSample changes a sample's workbook, as a late adjustment or a new quarter would.
var ReviseSample = declare("revise_sample", Owner, "Give the sample project's workbook a late adjustment, or the next quarter. It works on nothing but a sample.",
	inWorkspace(func(_ context.Context, w *workspace, in Revision) (out Sample, err error) {
		folder, err := w.session.samplesFolder()
		if err != nil {
			return out, err
		}
		if filepath.Dir(w.Root) != folder {
			return out, problem.New("not_a_sample", "%s is not a sample project", w.Root).WithHint("make one with: tieout demo")
		}
		revised := sample.Revised
		if in.NextQuarter {
			revised = sample.NextQuarter
		}
		workbook, story, err := revised()
		if err != nil {
			return out, err
		}
		return Sample{w.Root, []string{workbook.Name}, story}, disk.Write(w.Path(workbook.Name), workbook.Data, 0o644)
	}))
