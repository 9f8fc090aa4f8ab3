package checkout

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/board"
	"github.com/tieout/tieout/internal/board/report"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
)

// The limits on a run, beside that on one XML file, which is a setting.
const (
	maxReportFiles = 500
	// runToFile is how much larger than one XML file a whole run may be. The
	// other formats hold every line of output, and one such file may be as large.
	runToFile = 10
)

const raiseTheLimit = "split the run, or raise max_report_mb in syw.toml"

var reportExtensions = []string{".xml", ".trx", ".tap", ".jsonl", ".json"}

// MaxRun returns the most bytes that one run may have.
func MaxRun(maxReportMB int) int64 { return int64(maxReportMB) * MB * runToFile }

// ReportsIn returns the names of the files directly in a folder that may be reports, in order.
// Those that are symbolic links are returned apart.
func (f Folder) ReportsIn(folder string) (names, links []string, err error) {
	entries, err := os.ReadDir(f.path(folder))
	if err != nil {
		return nil, nil, problem.InFile(folder, disk.Explain(err))
	}
	for _, entry := range entries {
		switch name := path.Join(folder, entry.Name()); {
		case entry.IsDir() || !slices.Contains(reportExtensions, strings.ToLower(path.Ext(name))):
		case entry.Type()&os.ModeSymlink != 0:
			links = append(links, name)
		default:
			names = append(names, name)
		}
	}
	return names, links, nil
}

// PossibleReports lists the files at or under a path that may be reports. Under "." it passes over the folders of dependencies.
func (f Folder) PossibleReports(under string) (Listing, error) {
	patterns := []string{under}
	for _, extension := range reportExtensions {
		patterns = append(patterns, path.Join(under, "**/*"+extension))
	}
	return f.list(patterns, []string{"**/node_modules", "**/site-packages", "**/.*cache", "target/debug"}, true)
}

// MayBeReport reports whether a file starts as a report does.
func (f Folder) MayBeReport(name string) bool {
	file, err := os.OpenInRoot(string(f), filepath.FromSlash(name))
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 64<<10)) // what could be read is enough to tell
	return report.Recognises(start)
}

// ReadReports reads the files of one run. Their sizes are checked before any is read.
func (f Folder) ReadReports(names []string, maxReportMB int) ([]board.ReportFile, error) {
	if len(names) > maxReportFiles {
		return nil, problem.New("too_many_files", "%s holds %d reports, and a run may have %d", path.Dir(names[0]), len(names), maxReportFiles).
			WithHint("import them in several parts; the runs add up")
	}
	files, total := make([]board.ReportFile, len(names)), int64(0)
	for i, name := range names {
		info, err := f.Stat(name)
		if err != nil {
			return nil, err
		}
		files[i] = board.ReportFile{Name: name, Modified: info.ModTime()}
		if total += info.Size(); total > MaxRun(maxReportMB) {
			if len(names) > 1 {
				name = path.Dir(name)
			}
			return nil, tooLarge(name, MaxRun(maxReportMB)).WithHint(raiseTheLimit)
		}
	}
	for i, name := range names {
		data, err := f.Read(name, MaxRun(maxReportMB))
		if err != nil {
			return nil, err
		}
		if limit := int64(maxReportMB) * MB; int64(len(data)) > limit && (report.IsXML(data) || strings.EqualFold(path.Ext(name), ".xml")) {
			return nil, tooLarge(name, limit).WithHint(raiseTheLimit)
		}
		files[i].Data = data
	}
	return files, nil
}
