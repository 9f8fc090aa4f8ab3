package artifact

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
)

var (
	secretFolders = strings.Fields("mcp-tokens pairing .ssh .gnupg .aws")
	secretFiles   = strings.Fields(`.env* *.env auth.json* auth.lock config.yaml* .anthropic_oauth.json *credentials* *_token.json *client_secret* google_oauth*.json
		webhook_subscriptions.json bws_cache* .netrc .npmrc .pypirc .pgpass id_rsa* id_ecdsa* id_ed25519* *.pem *.key *.p12 *.pfx
		*.db *.db-* *.sqlite *.sqlite-* *.sqlite3 *.sqlite3-* memory_deleted.jsonl *.before.yaml *.after.yaml`)
	projectFiles = strings.Fields(`package.json package-lock.json tsconfig*.json jsconfig.json composer.json deno.json biome.json .* requirements*.txt cmakelists.txt`)
)

func nameMatches(patterns []string, path string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := filepath.Match(pattern, strings.ToLower(filepath.Base(path))) // the patterns are valid
		return matched
	})
}

// locate returns the real path of a file that may be saved, and the source root that it is in.
func (s Settings) locate(given string) (path, root string, err error) {
	if given = expandHome(given); !filepath.IsAbs(given) {
		return "", "", problem.New("artifact_path_outside_root", "the path must be absolute")
	}
	path = disk.FollowLinks(given)
	for _, candidate := range s.SourceRoots {
		if candidate = disk.FollowLinks(candidate); disk.IsWithin(path, candidate) && len(candidate) > len(root) {
			root = candidate
		}
	}
	inSecretFolder := slices.ContainsFunc(strings.Split(strings.ToLower(filepath.ToSlash(path)), "/"), func(name string) bool { return slices.Contains(secretFolders, name) })
	switch info, err := os.Stat(path); {
	case root == "":
		return "", "", problem.New("artifact_path_outside_root", "files are saved only from %s; copy it there, or send its content", strings.Join(s.SourceRoots, ", "))
	case inSecretFolder || nameMatches(secretFiles, path) || disk.IsWithin(path, disk.FollowLinks(s.Root)):
		return "", "", errSensitive()
	case err != nil || !disk.IsFile(info):
		return "", "", problem.New("artifact_incomplete", "there is no file at %s", given)
	}
	return path, root, nil
}

func errSensitive() error {
	return problem.New("artifact_path_sensitive", "that file may hold credentials or Hermes' own state, so it is not saved")
}

// read returns the contents of a located file.
func (s Settings) read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, problem.New("artifact_incomplete", "the file cannot be read: %w", err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > s.MaxBytes {
		return nil, s.errTooLarge()
	}
	data, err := io.ReadAll(io.LimitReader(file, s.MaxBytes+1))
	if bytes.HasPrefix(data, []byte("SQLite format 3\x00")) {
		return nil, errSensitive()
	}
	return data, err
}

// isWorkInProgress tells a project's settings and the files of a checkout below root, which are saved only on request.
func isWorkInProgress(root, path string) bool {
	for folder := filepath.Dir(path); len(folder) > len(root); folder = filepath.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return true
		}
	}
	return nameMatches(projectFiles, path)
}
