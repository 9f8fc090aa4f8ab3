package disk

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// NameWithin names path from a folder that holds it, with /. The folder itself is ".".
//
// It goes by spelling alone, in which letter case counts except on Windows. To
// go by where links lead, give it what [FollowLinks] makes of both.
func NameWithin(path, folder string) (name string, inside bool) {
	relative, err := filepath.Rel(folder, path)
	if err != nil || !filepath.IsLocal(relative) {
		return "", false
	}
	return filepath.ToSlash(relative), true
}

// IsWithin reports whether path is one of the folders or lies below one, as [NameWithin] sees it.
func IsWithin(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		_, inside := NameWithin(path, folder)
		return inside
	})
}

// FollowLinks follows the links in as much of a path as exists, and keeps the
// rest as it is. A link that leads nowhere belongs to the rest.
func FollowLinks(path string) string {
	if followed, err := filepath.EvalSymlinks(path); err == nil {
		return followed
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(FollowLinks(parent), filepath.Base(path))
	}
	return path
}

// LinkOut returns the first link on the way to a name, with /, that leads out of its folder
// or nowhere; or "". A Windows junction always counts, since package filepath does not follow one.
// Only links are resolved, so it works on a drive on which resolving fails, as [Resolve] does.
func LinkOut(folder, name string) (link string) {
	for element := range strings.SplitSeq(name, "/") {
		link = path.Join(link, element)
		reached := filepath.Join(folder, filepath.FromSlash(link))
		info, err := os.Lstat(reached)
		if err != nil || link == "." {
			break
		}
		if !IsLink(info) {
			continue
		}
		if target, err := filepath.EvalSymlinks(reached); err != nil || isJunction(info) || !IsWithin(target, FollowLinks(folder)) {
			return link
		}
	}
	return ""
}

// URL writes an absolute path as a file: address, in which ?, # and % stay part of the name.
func URL(path, query string) string {
	rooted := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/") // a drive letter has no slash before it
	return (&url.URL{Scheme: "file", Path: rooted, RawQuery: query}).String()
}

// Resolve returns an existing path made absolute and without links, and what is there. Its error is the system's.
//
// On Windows, links cannot be resolved below a junction or on some virtual
// drives, such as a sync client's. The absolute path is then returned as it is.
func Resolve(path string) (string, fs.FileInfo, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", nil, err
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return path, info, nil
}
