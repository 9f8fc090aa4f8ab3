package hermes

import (
	"context"
	"strings"
	"sync"
	"time"
)

// Process is a hermes command that runs in the background.
type Process struct {
	// Ended is closed when it has.
	Ended <-chan struct{}

	mask     func(string) string
	mutex    sync.Mutex
	output   []byte
	exitCode int
}

// keptOutput is how many bytes of the end of its output are kept.
const keptOutput = 64 << 10

var colourCode = pattern("\x1b\\[[0-9;?]*[A-Za-z]")

// Start starts a command with some text as its input. Ending the context kills it.
func (i *Installation) Start(ctx context.Context, profile, input string, args ...string) (*Process, error) {
	ended := make(chan struct{})
	p := &Process{Ended: ended, mask: func(text string) string { return i.Mask(profile, text) }}
	c := i.Command(ctx, profile, args...)
	// Wide, so that no secret is folded over two lines, where masking would miss it.
	c.Env = append(c.Env, "PYTHONUNBUFFERED=1", "COLUMNS=240")
	c.Stdin, c.Stdout, c.Stderr, c.WaitDelay = strings.NewReader(input), (*tail)(p), (*tail)(p), 5*time.Second
	if err := c.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = c.Wait() // the exit code says it
		p.exitCode = c.ProcessState.ExitCode()
		close(ended)
	}()
	return p, nil
}

type tail Process

func (t *tail) Write(data []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.output = append(t.output, data...)
	t.output = t.output[max(0, len(t.output)-keptOutput):]
	return len(data), nil
}

// Output is the end of what it has printed so far, with secrets masked.
func (p *Process) Output() string {
	p.mutex.Lock()
	text := string(p.output)
	p.mutex.Unlock()
	return p.mask(colourCode().ReplaceAllString(text, ""))
}

// ExitCode waits for the end. It is -1 if the process was killed.
func (p *Process) ExitCode() int {
	<-p.Ended
	return p.exitCode
}
