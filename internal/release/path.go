package release

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
)

func errBadPath(name, why string) *problem.Error {
	return problem.New("bad_path", "%s: %s", name, why).
		WithHint("use an ordinary name inside the project's folder")
}

// checkSpelling refuses a name that is not a plain path below the project.
func checkSpelling(name string) error {
	if _, err := filepath.Localize(name); err != nil || name == "." {
		return errBadPath(name, "this is not a path inside the project")
	}
	return nil
}

// checkPortable refuses a new file or folder that Windows could not hold. The
// rule is the same everywhere, because folders are synced between systems.
func checkPortable(name, element string) error {
	if why := disk.WhyNotOnWindows(element); why != "" {
		return errBadPath(name, why)
	}
	return nil
}

// CheckName refuses the name of a new file that some system could not hold.
func CheckName(name string) error {
	const longest = 255
	err := checkSpelling(name)
	for element := range strings.SplitSeq(name, "/") {
		if err == nil && len(element) > longest {
			err = errBadPath(name, "the name is too long")
		}
		err = cmp.Or(err, checkPortable(name, element))
	}
	return err
}

// fold gives one spelling to all the names that Windows or macOS takes for the
// same file.
func fold(name string) string { return strings.ToLower(strings.ToUpper(norm.NFC.String(name))) }

// locate returns the real path of name below root, which is itself a real path,
// and the folders on the way that do not exist yet, outermost first. A folder
// may be a link to another one inside root. The file itself is not looked at.
func locate(root, name string) (located string, missing []string, err error) {
	elements := strings.Split(name, "/")
	located = root
	for i, element := range elements[:len(elements)-1] {
		located = filepath.Join(located, element)
		folder := path.Join(elements[:i+1]...)
		info, err := os.Lstat(located)
		if errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, folder)
			continue
		}
		if err != nil {
			return "", nil, problem.InFile(name, disk.Explain(err))
		}
		if info.Mode()&fs.ModeSymlink != 0 {
			if located, err = filepath.EvalSymlinks(located); err != nil || !disk.IsWithin(located, root) {
				return "", nil, errBadPath(name, folder+" is a link that leads out of the project")
			}
			info, err = os.Lstat(located)
		}
		// To Lstat, a Windows junction is not a folder.
		if err != nil || !info.IsDir() {
			return "", nil, errBadPath(name, folder+" is not an ordinary folder").WithHint("move %s out of the way, or use another name", folder)
		}
	}
	return filepath.Join(located, elements[len(elements)-1]), missing, nil
}

// realRoot returns the project's folder as an absolute path without links.
func (p Publisher) realRoot() (string, error) {
	root, _, err := disk.Resolve(p.Root)
	if err != nil {
		return "", problem.InFile(p.Root, disk.Explain(err))
	}
	return root, nil
}

// WithFolders returns plan with the folders that it would have to make added to
// its Folders. Store that plan, so that recovery and restoring take them away
// again; otherwise they stay behind, empty.
func (p Publisher) WithFolders(plan Plan) Plan {
	// Whatever is wrong with the plan is left for Check to report.
	root, err := p.realRoot()
	if err != nil {
		return plan
	}
	folders := slices.Clone(plan.Folders)
	for _, step := range plan.Steps {
		name := cmp.Or(step.To, step.Path)
		if checkSpelling(name) == nil {
			_, missing, _ := locate(root, name)
			folders = append(folders, missing...)
		}
	}
	slices.Sort(folders)
	plan.Folders = slices.Compact(folders)
	return plan
}
