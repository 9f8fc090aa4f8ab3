package artifact

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tieout/tieout/internal/problem"
)

// The most characters that are kept of each text. More are cut, not refused.
const (
	mostTitle   = 200
	mostSummary = 600
	mostNote    = 400
)

// Request is the arguments of artifact_save. Its tags describe them to the model.
type Request struct {
	Kind       string `json:"kind" enum:"document,image,media,web,react,data,file,link" help:"What the app shows it as."`
	Summary    string `json:"summary" help:"What it is and what it is for, in a sentence or two."`
	Title      string `json:"title,omitempty" help:"Required, except for a link. The same title again in this conversation adds a version."`
	Path       string `json:"path,omitempty" help:"The absolute path of a file. Give one of path, content or url."`
	Content    string `json:"content,omitempty" help:"The whole text, with filename."`
	Filename   string `json:"filename,omitempty" help:"A name for content, with its extension."`
	URL        string `json:"url,omitempty" help:"The address, for the kind link."`
	Supersedes string `json:"supersedes,omitempty" help:"The id of an earlier artifact of which this is a new version."`
	Note       string `json:"note,omitempty" help:"What changed in this version."`
}

// Draft checks a request, and reads its file.
func (s Settings) Draft(r Request) (d Draft, err error) {
	if err := checkKind(r.Kind); err != nil {
		return d, err
	}
	incomplete := func(lack string) error { return problem.New("artifact_incomplete", "%s", lack) }
	given := 0
	for _, source := range []string{r.Path, r.Content, r.URL} {
		given += min(len(source), 1)
	}
	d = Draft{Kind: r.Kind, Title: cut(strings.TrimSpace(r.Title), mostTitle), Filename: strings.TrimSpace(r.Filename), Data: []byte(r.Content)}
	switch {
	case strings.TrimSpace(r.Summary) == "":
		return d, incomplete("summary is required")
	case given != 1:
		return d, incomplete("give exactly one of path, content with filename, or url")
	case (r.Kind == linkKind) != (r.URL != ""):
		return d, incomplete("url goes with the kind link, and only with that")
	case r.Kind == linkKind:
		address, ok := cleanURL(r.URL)
		if !ok {
			return d, incomplete("url is an http or https address of at most 2048 characters")
		}
		d = linkDraft(address, d.Title)
	case d.Title == "":
		return d, incomplete("title is required")
	case r.Path != "":
		if d.Path, _, err = s.locate(r.Path); err == nil {
			d.Data, err = s.read(d.Path)
		}
		if d.Filename = cmp.Or(d.Filename, filepath.Base(d.Path)); err != nil {
			return Draft{}, err
		}
	case d.Filename == "":
		return d, incomplete("content needs a filename")
	}
	d.Summary, d.Note, d.Supersedes, d.Via = cut(strings.TrimSpace(r.Summary), mostSummary), cut(r.Note, mostNote), r.Supersedes, "tool"
	return d, d.checkComplete()
}
