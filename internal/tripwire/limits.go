package tripwire

import (
	"bufio"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tieout/tieout/internal/say"
)

// The limits on what is watched and kept in one project. Reaching one is always reported.
const (
	// MaxFiles is how many files are looked at. Folders deeper than those that hold them are not.
	MaxFiles = 300_000
	// maxOrdinary and maxGuarded are the largest files that are copied. A source that tieout has read counts as guarded.
	maxOrdinary = 32 << 20
	maxGuarded  = 512 << 20
	// maxCopies is the most bytes of copies, past which ordinary files get none.
	maxCopies = 1 << 30
	// ordinaryTime and guardedTime are how long into a look such files are still copied. A look
	// that outlasted its hook would save nothing, and so would every look after it.
	ordinaryTime = 5 * time.Second
	guardedTime  = 12 * time.Second
)

func (g Gap) String() string {
	switch g {
	case tooLarge:
		return fmt.Sprintf("over the limit of %d MB for a file (%d MB for a managed, protected or source file)", maxOrdinary>>20, maxGuarded>>20)
	case noRoom:
		return fmt.Sprintf("past the limit of %d GB of copies in a project", maxCopies>>30)
	case noTime:
		return "not copied yet; the next tool calls will go on with it"
	case unreadable:
		return "not readable, or not on this disk"
	default:
		return ""
	}
}

// Limits says, of the baseline that is kept in dir, which limits it has reached.
func Limits(dir string) []string {
	file, err := os.Open(filepath.Join(dir, indexFile))
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	var h header
	line, _ := bufio.NewReader(file).ReadBytes('\n')
	_ = json.Unmarshal(line, &h) // the next look reports an index that is damaged
	return h.Limits()
}

// Limits says which limits had been reached when the index was last saved.
func (h header) Limits() []string {
	var reached []string
	if h.Cut {
		reached = append(reached, "the project has more than "+say.Count(MaxFiles, "file")+", so its deeper folders are not watched")
	}
	for _, gap := range slices.Sorted(maps.Keys(h.Gaps)) {
		n := h.Gaps[gap]
		reached = append(reached, fmt.Sprintf("%s %s no copy to restore from: %s", say.Count(n, "file"), say.Agree(n, "has", "have"), gap))
	}
	return reached
}
