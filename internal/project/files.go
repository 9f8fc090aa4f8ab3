package project

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/source"
)

// CopiesFolder receives earlier versions that are restored to a copy. It is
// not searched, or those copies would be brought up to date again.
const CopiesFolder = "Restored by tieout"

// MaxFiles is the most documents and sources that one project may hold.
const MaxFiles = 2000

// Role is what a file is to the project.
type Role string

// The roles of a file.
const (
	Document Role = "document"
	Source   Role = "source"
	// Excluded is a document or source that the settings leave out.
	Excluded Role = "excluded"
	// Unusable is a file or folder that looks like part of the work and cannot be read.
	Unusable Role = "unusable"
)

// File is a file that matters to the project.
type File struct {
	// Name is relative to the root, with /.
	Name     string
	Role     Role
	Modified time.Time
	Size     int64
	// Why says why the file is Excluded or Unusable.
	Why *problem.Error
}

// Files lists the project's files in order of name, without opening them. It
// passes over hidden folders, projects inside this one and stateHome.
func (p Project) Files(s Settings, stateHome string) ([]File, error) {
	var files []File
	usable := 0
	// With the separator, the walk enters a root that is itself a Windows junction.
	top := strings.TrimSuffix(p.Root, string(filepath.Separator)) + string(filepath.Separator)
	err := filepath.WalkDir(top, func(full string, entry fs.DirEntry, err error) error {
		if full == top {
			return err
		}
		name := filepath.ToSlash(strings.TrimPrefix(full, top))
		switch {
		case err != nil:
			files = append(files, File{Name: name, Role: Unusable, Why: problem.New("no_permission", "this folder cannot be opened: %w", err)})
			return nil
		case entry.IsDir() && (skipsFolder(entry.Name()) || isRoot(full) || sameFolder(full, stateHome)):
			return filepath.SkipDir
		case entry.IsDir():
			return nil
		case !entry.Type().IsRegular() && !skipsFolder(entry.Name()) && !matches(s.Ignore, name) && p.leadsToAnotherFolder(name):
			files = append(files, File{Name: name, Role: Excluded, Why: problem.New("excluded", "it is a link to a folder outside the project, which tieout does not follow")})
			return nil
		}
		file, matters := s.classify(name)
		if !matters {
			return nil
		}
		if info, err := os.Stat(full); err == nil { // reading the file will say what is wrong with it
			file.Modified, file.Size = info.ModTime(), info.Size()
		}
		files = append(files, file)
		if file.Role == Document || file.Role == Source {
			usable++
		}
		if usable > MaxFiles {
			return problem.New("too_many_files", "%s holds more than %d documents and workbooks", p.Root, MaxFiles).
				WithHint("choose a narrower folder, or list folders under ignore in %s", settingsFile)
		}
		return nil
	})
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	return files, err
}

// leadsToAnotherFolder reports whether a name is a link to a folder whose files the project does not hold anyway.
func (p Project) leadsToAnotherFolder(name string) bool {
	info, err := os.Stat(p.Path(name))
	return err == nil && info.IsDir() && disk.LinkOut(p.Root, name) != ""
}

func skipsFolder(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains([]string{CopiesFolder, "node_modules", "site-packages", "__MACOSX", "$RECYCLE.BIN"}, name)
}

// Reads reports whether a file of this name would be one of the project's documents.
func (s Settings) Reads(name string) bool { return s.RoleOf(name) == Document }

// RoleOf returns what a file of this name would be to the project, or "" if it would be nothing.
func (s Settings) RoleOf(name string) Role {
	file, matters := s.classify(name)
	if folders := strings.Split(name, "/"); !matters || slices.ContainsFunc(folders[:len(folders)-1], skipsFolder) {
		return ""
	}
	return file.Role
}

// classify tells a file's role from its name.
func (s Settings) classify(name string) (File, bool) {
	base := path.Base(name)
	// iCloud stands ".report.docx.icloud" in for a file that it has taken off the disk.
	if evicted, ok := strings.CutSuffix(base, ".icloud"); ok && strings.HasPrefix(base, ".") {
		file, matters := s.classify(path.Join(path.Dir(name), evicted[min(1, len(evicted)):]))
		if file.Role != Excluded {
			file.Role, file.Why = Unusable, problem.New("cloud_placeholder", "it is in iCloud and not on this disk").
				WithHint("choose Download Now in Finder")
		}
		return file, matters
	}
	if SameName(name, settingsFile+".txt") { // Notepad adds the ending, and Explorer hides it
		why := problem.New("bad_settings", "settings are not read from a file of this name").WithHint("rename it to %s", settingsFile)
		return File{Name: name, Role: Unusable, Why: why}, true
	}
	if strings.HasPrefix(base, ".") || disk.IsScratch(base) {
		return File{}, false
	}
	modern, foreign := modernFormats[strings.ToLower(path.Ext(base))]
	excluded := func(why string) (File, bool) {
		return File{Name: name, Role: Excluded, Why: problem.New("excluded", "%s", why)}, true
	}
	switch {
	case !foreign && !office.IsDocument(name) && !source.IsSource(name):
		return File{}, false
	case matches(s.Ignore, name):
		return excluded("it is under ignore in " + settingsFile)
	case foreign:
		why := problem.New("legacy_format", "tieout cannot read %s files", path.Ext(base)).
			WithHint("open it and use Save As to make a %s file, or list it under ignore in %s", modern, settingsFile)
		return File{Name: name, Role: Unusable, Why: why}, true
	case office.IsDocument(name) && len(s.Targets) > 0 && !matches(s.Targets, name):
		return excluded("it is not among the targets in " + settingsFile)
	case office.IsDocument(name):
		return File{Name: name, Role: Document}, true
	case s.isTarget(name) && office.IsWorkbook(name):
		return File{Name: name, Role: Document}, true
	case s.isTarget(name):
		return excluded("it is a target, and tieout keeps only Word, PowerPoint and Excel files in step")
	case len(s.Sources) > 0 && !matches(s.Sources, name):
		return excluded("it is not among the sources in " + settingsFile)
	}
	return File{Name: name, Role: Source}, true
}

// isTarget reports whether a workbook or CSV file is to be kept in step, and so
// is no source. One that both lists match is a source, unless only the targets spell out its name.
func (s Settings) isTarget(name string) bool {
	targets := slices.Concat(s.Targets, s.targetWorkbooks)
	spelled := func(patterns []string) bool {
		return slices.ContainsFunc(patterns, func(p string) bool {
			return SameName(strings.TrimPrefix(fold(p), "./"), name) || SameName(p, path.Base(name))
		})
	}
	return matches(targets, name) && (!matches(s.Sources, name) || spelled(targets) && !spelled(s.Sources))
}

// modernFormats gives, for each format that tieout cannot read, the one to save it as.
var modernFormats = map[string]string{
	".doc": ".docx", ".dot": ".dotx", ".odt": ".docx",
	".ppt": ".pptx", ".pps": ".pptx", ".odp": ".pptx",
	".xls": ".xlsx", ".xlsb": ".xlsx", ".ods": ".xlsx",
}
