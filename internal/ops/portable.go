package ops

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/ties"
)

// linksFile is where links are exported to, and imported from, unless another file is named.
const linksFile = "tieout.links.json"

// LinksFile names a file of exported links; by default tieout.links.json in the project.
type LinksFile struct {
	File string `json:"file,omitempty"`
}

func (in LinksFile) path(w *workspace) string {
	if in.File == "" {
		return w.Path(linksFile)
	}
	return w.session.path(in.File)
}

// Exported says what was written.
type Exported struct {
	File  string `json:"file"`
	Links int    `json:"links"`
}

// ExportLinks writes the links to a file.
var ExportLinks = declare("export_links", Owner, "Write the project's links to a readable file, one to a line, for a colleague or for CI.",
	inWorkspace(func(ctx context.Context, w *workspace, in LinksFile) (out Exported, err error) {
		r, err := w.examine(ctx)
		if err != nil {
			return out, err
		}
		data, links, err := r.Export()
		if err != nil {
			return out, err
		}
		ours := func(existing []byte) bool { return ties.IsExport(project.DecodeText(existing)) }
		return Exported{cmp.Or(in.File, linksFile), links}, writeReport(in.path(w), data, ours)
	}))

// writeReport writes a file that tieout makes for people. It replaces only an
// earlier one of the same kind, never a file of the user's own.
func writeReport(path string, data []byte, ours func(existing []byte) bool) error {
	if err := checkPlace(path, ours); err != nil {
		return err
	}
	if err := disk.Write(path, data, 0o644); err != nil {
		return problem.InFile(path, disk.Explain(err))
	}
	return nil
}

// checkPlace says why a file cannot be written at path. With ours nil, nothing may be there.
func checkPlace(path string, ours func(existing []byte) bool) error {
	// There "Q3: final.xlsx" would be a hidden stream of a file called Q3, and "con.xlsx" the console.
	if why := disk.WhyNotOnWindows(filepath.Base(path)); why != "" && runtime.GOOS == "windows" {
		return problem.New("bad_path", "%s: %s", path, why).WithHint("choose another name")
	}
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		if existing, err := disk.Read(path); err != nil || ours == nil || !ours(existing) {
			return problem.New("file_exists", "%s exists and is not as tieout wrote it, so it will not be replaced", path).WithHint("choose another name")
		}
	}
	if _, err := os.Stat(filepath.Dir(path)); errors.Is(err, fs.ErrNotExist) {
		return problem.New("no_folder", "%s: there is no such folder", filepath.Dir(path)).WithHint("make it, or choose another name")
	}
	return nil
}

// ImportLinks proposes the links of a file.
var ImportLinks = declare("import_links", Owner, "Propose the links in an exported file, each checked again against the files here.",
	ruling(func(r *reading, in LinksFile) (summary string, body linksBody, err error) {
		name := cmp.Or(in.File, linksFile)
		data, err := disk.Read(in.path(r.workspace))
		if err == nil {
			body.Rulings, body.Misses, err = r.Import(project.DecodeText(data))
		}
		if err != nil {
			return "", body, problem.InFile(name, err)
		}
		return "import " + say.Count(len(body.Rulings), "link") + " from " + name, body, nil
	}))
