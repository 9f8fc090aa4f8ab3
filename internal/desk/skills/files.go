package skills

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/hermes"
)

const (
	mainFile    = "SKILL.md"
	largestFile = 262_144
)

var (
	errNotEditable = wire.Refuse(http.StatusForbidden, "path_not_editable", "")
	errTooLarge    = wire.Refuse(http.StatusRequestEntityTooLarge, "payload_too_large", "").With("max_bytes", largestFile)
	errNoFile      = wire.NotFound("file_not_found", "")
)

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

// staysInside reports whether a path with slashes names a place in a folder, through no link and nothing hidden.
func staysInside(folder, path string) bool {
	if !fs.ValidPath(path) || !filepath.IsLocal(path) || strings.ContainsAny(path, "\\\x00") {
		return false
	}
	for name := range strings.SplitSeq(path, "/") {
		folder = filepath.Join(folder, name)
		if info, err := os.Lstat(folder); name[0] == '.' || err == nil && disk.IsLink(info) {
			return false
		}
	}
	return true
}

// isEditable is true of a local skill's instructions, references and templates, and never of what it runs.
func (s service) isEditable(profile string, k skill, path string) bool {
	root := s.Hermes.Path(profile, "skills")
	folder, err := filepath.Rel(root, k.Place.Folder)
	return err == nil && k.Source == "local" && staysInside(root, filepath.ToSlash(folder)+"/"+path) &&
		(path == mainFile || strings.HasPrefix(path, "references/") || strings.HasPrefix(path, "templates/"))
}

func (s service) show(r *wire.Request, k skill) (any, error) {
	files := []wire.Object{}
	err := fs.WalkDir(os.DirFS(k.Place.Folder), ".", func(path string, entry fs.DirEntry, err error) error {
		hidden := err == nil && path != "." && entry.Name()[0] == '.'
		switch {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case err != nil || hidden || !entry.Type().IsRegular():
			return nil // one unreadable folder must not hide the rest
		}
		if info, err := entry.Info(); err == nil {
			files = append(files, wire.Object{"path": path, "size": info.Size(), "editable": info.Size() <= largestFile && s.isEditable(r.Profile, k, path)})
		}
		return nil
	})
	about := wire.Object{"name": k.Name, "source": k.Source, "curatorManaged": k.CuratorManaged, "pinned": k.Pinned, "frontmatter": k.Place.Frontmatter}
	return wire.Object{"skill": about, "files": files}, err
}

func (k skill) read(path string) (string, error) {
	if !staysInside(k.Place.Folder, path) {
		return "", errNotEditable
	}
	file := filepath.Join(k.Place.Folder, filepath.FromSlash(path))
	if info, err := os.Lstat(file); err != nil || !disk.IsFile(info) {
		return "", errNoFile
	} else if info.Size() > largestFile {
		return "", errTooLarge
	}
	data, err := os.ReadFile(file)
	if text := string(data); err != nil || utf8.ValidString(text) && !strings.Contains(text, "\x00") {
		return text, err
	}
	return "", wire.Refuse(http.StatusUnsupportedMediaType, "binary_file", path)
}

func (s service) readFile(r *wire.Request, k skill) (any, error) {
	path := r.Query("path")
	text, err := k.read(path)
	return wire.Object{"path": path, "content": text, "hash": hash(text)}, err
}

// content reads the text that a request would write.
func content(f *wire.Fields) string {
	text := wire.Required[string](f, "content")
	if strings.Contains(text, "\x00") {
		f.Invalid("content")
	} else if len(text) > largestFile {
		f.Fail(errTooLarge)
	}
	return text
}

func (s service) create(r *wire.Request) (any, error) {
	f := r.Fields()
	args := hermes.Args{"name": f.Text("name"), "category": wire.OrNull(strings.TrimSpace(wire.Or(f, "category", ""))), "content": content(f)}
	if err := f.Err(); err != nil {
		return nil, err
	}
	var name string
	err := s.call(r, "skills.create", args, &name)
	return wire.Created(wire.Object{"name": name}), err
}

func (s service) writeFile(r *wire.Request, k skill) (any, error) {
	f := r.Fields()
	path, text, base := f.Text("path"), content(f), wire.Optional[string](f, "baseHash")
	if err := f.Err(); err != nil {
		return nil, err
	}
	if !s.isEditable(r.Profile, k, path) {
		return nil, errNotEditable
	}
	switch present, err := k.read(path); {
	case err != nil && !errors.Is(err, errNoFile):
		return nil, err
	case base == nil && err == nil:
		return nil, wire.Conflict("file_exists", path)
	case base != nil && (err != nil || *base != hash(present)):
		return nil, wire.Conflict("skill_changed", path)
	}
	written, err := s.write(r, k, path, text)
	return wire.Object{"path": path, "hash": written}, err
}

// write goes through Hermes, which checks the front matter. It returns the hash of what is then there.
func (s service) write(r *wire.Request, k skill, path, text string) (string, error) {
	err := s.call(r, "skills.write", hermes.Args{"folder": k.Place.Folder, "path": path, "content": text}, nil)
	if _, blocked := hermes.Raised(err, "IsADirectoryError", "NotADirectoryError", "FileExistsError"); blocked {
		return "", errNotEditable
	}
	written, errRead := k.read(path)
	return hash(written), cmp.Or(err, errRead)
}
