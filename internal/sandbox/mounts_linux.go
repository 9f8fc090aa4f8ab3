package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/disk"
)

// mount is one thing that bubblewrap puts at a path.
type mount struct {
	kind         kind
	path, source string
}

// kind is what a mount is. Of two at one path, the later kind is the one that counts.
type kind int

const (
	// symlink leads to its source.
	symlink kind = iota
	// scratch is an empty folder in memory.
	scratch
	// readOnly shows its source, if that exists.
	readOnly
	// copied is a file in memory that starts as its source.
	copied
	writable
	// pinned is read-only within something writable.
	pinned
	// hidden is an empty folder that cannot be written.
	hidden
	// blanked is a file that cannot be opened.
	blanked
)

// The paths that a sandbox has of its own.
const (
	ownFolder    = "/run/tieout"
	brokerSocket = ownFolder + "/broker"
)

// confinement are bubblewrap's options for both sandboxes. A user namespace of
// its own would let a program rename what is pinned, so it can make none.
func confinement() []string {
	return []string{"--unshare-user", "--disable-userns", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL", "--die-with-parent"}
}

// system shows the whole machine read-only, with devices and processes of the sandbox's own.
// The kernel's settings are the files that root could write without any capability.
func system() []string {
	return []string{"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--ro-bind", "/proc/sys", "/proc/sys"}
}

// arguments puts each folder before what is within it. The files are for bubblewrap to inherit, in order.
func arguments(mounts []mount) (args []string, files []*os.File, err error) {
	slices.SortFunc(mounts, func(a, b mount) int { return cmp.Or(cmp.Compare(a.path, b.path), cmp.Compare(a.kind, b.kind)) })
	var last []string
	for i, m := range mounts {
		if i+1 < len(mounts) && mounts[i+1].path == m.path {
			continue
		}
		switch m.kind {
		case symlink:
			args = append(args, "--symlink", m.source, m.path)
		case scratch:
			args = append(args, "--tmpfs", m.path)
		case readOnly:
			args = append(args, "--ro-bind-try", m.source, m.path)
		case copied:
			file, err := os.Open(m.source)
			if err != nil {
				return nil, files, err
			}
			const firstInherited = 3
			args, files = append(args, "--bind-data", strconv.Itoa(firstInherited+len(files)), m.path), append(files, file)
		case writable:
			args = append(args, "--bind", m.source, m.path)
		case pinned:
			args = append(args, "--ro-bind", m.path, m.path)
		case hidden:
			args, last = append(args, "--perms", "0700", "--tmpfs", m.path), append(last, "--remount-ro", m.path)
		case blanked:
			args = append(args, "--ro-bind", os.DevNull, m.path)
		}
	}
	return append(args, last...), files, nil
}

// workMounts makes the work folders writable but for what is pinned. Each folder
// above a pin is a mount too, because a mount point cannot be renamed or removed.
func (p *Plan) workMounts() (mounts []mount) {
	for _, folder := range p.Work {
		mounts = append(mounts, mount{writable, folder, folder})
	}
	return append(mounts, pins(p.Pinned, p.Work)...)
}

func pins(paths, within []string) (mounts []mount) {
	for _, path := range paths {
		if !disk.IsWithin(path, within...) {
			continue
		}
		mounts = append(mounts, mount{pinned, path, path})
		for parent := filepath.Dir(path); disk.IsWithin(parent, within...); parent = filepath.Dir(parent) {
			mounts = append(mounts, mount{writable, parent, parent})
		}
	}
	return mounts
}

// privateFolders are where programs keep their sockets and passing files. The sandbox has its own.
func privateFolders() (folders []string) {
	for _, path := range []string{"/tmp", "/var/tmp", "/run", "/var/run", os.Getenv("XDG_RUNTIME_DIR")} {
		if path, err := filepath.EvalSymlinks(path); err == nil && filepath.IsAbs(path) {
			folders = append(folders, path)
		}
	}
	return folders
}

// agentMounts is all that the command sees besides the system. The broker listens in the given folder.
func (p *Plan) agentMounts(brokerFolder string) ([]mount, error) {
	mounts := append(p.workMounts(), mount{hidden, p.State, ""}, mount{readOnly, ownFolder, brokerFolder})
	private := privateFolders()
	for _, folder := range private {
		mounts = append(mounts, mount{scratch, folder, ""})
	}
	user, _ := os.UserHomeDir() // without one there is none to show
	// Name resolution and, on NixOS, every program are reached through /run.
	for _, path := range append([]string{p.Project, p.Dir, p.program, user, "/etc/resolv.conf", "/run/current-system"}, p.Read...) {
		source := resolved(path)
		if !disk.IsWithin(source, private...) && disk.IsWithin(path, private...) && !disk.IsWithin(filepath.Dir(path), p.Work...) {
			mounts = append(mounts, mount{symlink, path, source})
		} else if disk.IsWithin(source, append(private, p.State)...) && !disk.IsWithin(source, p.Work...) && !slices.Contains(private, source) {
			mounts = append(mounts, mount{readOnly, source, source})
		}
	}
	for _, h := range p.homes {
		own, err := h.mounts()
		if err != nil {
			return nil, err
		}
		mounts = slices.Concat(mounts, own, pins(p.Pinned, h.kept()))
	}
	listing, err := os.ReadFile("/proc/net/unix")
	for _, socket := range socketPaths(string(listing)) {
		socket = resolved(socket)
		if info, err := os.Stat(socket); err == nil && info.Mode().Type() == os.ModeSocket && shows(mounts, socket) {
			mounts = append(mounts, mount{blanked, socket, ""})
		}
	}
	return mounts, err
}

// shows reports whether the real file at a path can be seen through some mounts.
func shows(mounts []mount, path string) bool {
	nearest := mount{readOnly, "/", "/"}
	for _, m := range mounts {
		if disk.IsWithin(path, m.path) && cmp.Or(cmp.Compare(m.path, nearest.path), cmp.Compare(m.kind, nearest.kind)) > 0 {
			nearest = m
		}
	}
	return nearest.source == nearest.path && !disk.IsWithin(path, "/dev")
}

// socketPaths reads /proc/net/unix. A read-only mount does not keep a program from connecting to a socket.
func socketPaths(listing string) (paths []string) {
	for line := range strings.Lines(listing) {
		if numbers, path, found := strings.Cut(strings.TrimSuffix(line, "\n"), " /"); found && !strings.Contains(numbers, "@") {
			paths = append(paths, "/"+path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
