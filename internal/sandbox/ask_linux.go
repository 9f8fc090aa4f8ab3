package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"

	"golang.org/x/sys/unix"

	"github.com/tieout/tieout/internal/problem"
)

// question is what is sent to the broker, after one byte that carries the three
// standard streams. The answer is one byte: the exit status.
type question struct {
	// Starting says that the sender is about to become the command.
	Starting bool
	Args     []string
	Dir      string
	Colour   bool
}

// Inside reports whether this process is in a sandbox. It does not go by the
// environment, because hosts start their MCP servers and hooks without it.
func Inside() bool { return exists(brokerSocket) }

// IsReadOnly reports whether a file is on a read-only mount.
func IsReadOnly(path string) bool {
	var status unix.Statfs_t
	return unix.Statfs(path, &status) == nil && status.Flags&unix.ST_RDONLY != 0
}

// Ask has the broker run a tieout command on some streams, and returns its exit status.
func Ask(ctx context.Context, args []string, stdin, stdout, stderr *os.File) (int, error) {
	dir, _ := unix.Getwd() // a folder that has gone is in no project
	return send(ctx, question{Args: args, Dir: dir, Colour: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}, stdin, stdout, stderr)
}

func send(ctx context.Context, q question, streams ...*os.File) (int, error) {
	failed := func(err error) (int, error) {
		return 0, problem.New("no_broker", "the sandbox's broker did not answer: %w", err).WithHint("ask the owner to start the sandbox again")
	}
	connection, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: brokerSocket})
	if err != nil {
		return failed(err)
	}
	defer func() { _ = connection.Close() }()
	defer context.AfterFunc(ctx, func() { _ = connection.Close() })()
	var descriptors []int
	for _, stream := range streams {
		descriptors = append(descriptors, int(stream.Fd()))
	}
	status := []byte{0}
	_, _, errStreams := connection.WriteMsgUnix(status, unix.UnixRights(descriptors...), nil)
	if err := errors.Join(errStreams, json.NewEncoder(connection).Encode(q)); err != nil {
		return failed(err)
	}
	if _, err := io.ReadFull(connection, status); err != nil {
		return failed(err)
	}
	return int(status[0]), nil
}
