package ops

import (
	"cmp"
	"context"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/textfile"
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
	examining(func(_ context.Context, r *reading, in LinksFile) (out Exported, err error) {
		data, links, err := r.Export()
		if err != nil {
			return out, err
		}
		ours := func(existing []byte) bool { return ties.IsExport(textfile.Decode(existing)) }
		return Exported{cmp.Or(in.File, linksFile), links}, writeReport(in.path(r.workspace), data, ours)
	}))

// ImportLinks proposes the links of a file.
var ImportLinks = declare("import_links", Owner, "Propose the links in an exported file, each checked again against the files here.",
	func(ctx context.Context, s *Session, in LinksFile) (Proposal, error) {
		if _, err := Link.Call(ctx, s, LinkInput{}); err != nil { // the folder may be new here
			return Proposal{}, err
		}
		return ruling(draftImport)(ctx, s, in)
	})

func draftImport(r *reading, in LinksFile) (summary string, body linksBody, err error) {
	name := cmp.Or(in.File, linksFile)
	data, err := disk.Read(in.path(r.workspace))
	if err == nil {
		body.Rulings, body.Misses, err = r.Import(textfile.Decode(data))
	}
	if err != nil {
		return "", body, problem.InFile(name, err)
	}
	return "import " + say.Count(len(body.Rulings), "link") + " from " + name, body, nil
}
