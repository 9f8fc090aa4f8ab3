package release

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
)

// checkNoLockFile refuses a file that Office or LibreOffice has marked as open.
// The next save there would write the old contents over the new.
func checkNoLockFile(name, located string) error {
	folder, base := filepath.Split(located)
	refuse := func(lock, program, alternative string) error {
		lock = path.Join(path.Dir(name), lock)
		return problem.New("file_open", "%s%s is open in %s, going by the lock file %s", name, alternative, program, lock).
			WithHint("close it and try again; if nobody has it open, the lock is left from a crash: delete the hidden file %s", lock)
	}
	exists := func(file string) bool {
		_, err := os.Lstat(folder + file)
		return err == nil
	}

	if lock := libreOfficeLock(base); exists(lock) {
		return refuse(lock, "LibreOffice", "")
	}
	if lock := "~$" + base; exists(lock) {
		return refuse(lock, "Office", "")
	}
	// A shortened name that is the full name of another file is that file's, and
	// so is any lock while this file is yet to be created.
	short := wordLockName(base)
	if !exists("~$"+short) || exists(short) || !exists(base) {
		return nil
	}
	// Word's lock does not say which of "Q3 report" and "Q4 report" it is for.
	// LibreOffice makes the same lock, but also one of its own that does say.
	siblings, _ := os.ReadDir(folder) // without them, the lock counts as this file's
	var alternative strings.Builder
	for _, sibling := range siblings {
		other := sibling.Name()
		if other == base || disk.IsScratch(other) || wordLockName(other) != short {
			continue
		}
		if exists(libreOfficeLock(other)) {
			return nil
		}
		alternative.WriteString(" or " + path.Join(path.Dir(name), other))
	}
	return refuse("~$"+short, "Word", alternative.String())
}

func libreOfficeLock(base string) string { return ".~lock." + base + "#" }

// wordLockName returns what follows "~$" in the name of a file's lock. Word
// drops one character from a name of seven, not counting the extension, and
// two from a longer one. Excel and PowerPoint drop none.
func wordLockName(base string) string {
	extension := filepath.Ext(base)
	if !slices.Contains([]string{".docx", ".docm", ".dotx", ".dotm", ".doc", ".dot", ".rtf", ".odt"}, strings.ToLower(extension)) {
		return base
	}
	stem := []rune(strings.TrimSuffix(base, extension))
	return string(stem[min(max(len(stem)-6, 0), 2):]) + extension
}
