package hermes

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"
)

//go:embed tieout_bridge/*.py
var bridgeSource embed.FS

// bootstrap takes the bridge's source from the first line of input, so that nothing is installed or left on disk.
const bootstrap = `import json, os, sys, types
requests = os.fdopen(os.dup(0), "rb")
sources = json.loads(requests.readline())
bridge = sys.modules["tieout_bridge"] = types.ModuleType("tieout_bridge")
exec(compile(sources["__init__"], "tieout_bridge/__init__.py", "exec"), bridge.__dict__)
bridge.serve(sources, requests)`

// bridgeIdle is how long a bridge outlives its last call.
const bridgeIdle = 20 * time.Minute

// Args are the keyword arguments of a call.
type Args = map[string]any

// Error is an exception that a call raised.
type Error struct {
	// Types names the exception's class, and then those it derives from.
	Types   []string `json:"types"`
	Message string   `json:"message"`
	// Code is set by the bridge's own Refusal.
	Code string `json:"code"`
}

func (e *Error) Error() string { return e.Types[0] + ": " + e.Message }

// Raised returns the exception in err, if it has one of some Python classes or Refusal codes.
func Raised(err error, classesOrCodes ...string) (*Error, bool) {
	raised, ok := errors.AsType[*Error](err)
	return raised, ok && slices.ContainsFunc(classesOrCodes, func(name string) bool {
		return raised.Code == name || slices.Contains(raised.Types, name)
	})
}

// Call runs "module.function" of tieout_bridge in a profile's home, and decodes what it returns into result, unless
// that is nil. Ending the context stops the wait, but not the function.
//
// Each profile has its own process, because Hermes fixes many paths, and reads its keys, as it is imported.
func (i *Installation) Call(ctx context.Context, profile, function string, args, result any) error {
	request, err := json.Marshal(args)
	if err != nil {
		return err
	}
	b, err := i.takeBridge(profile)
	if err != nil {
		return fmt.Errorf("starting Hermes' Python: %w", err)
	}
	defer i.releaseBridge(profile, b)
	answer, err := b.ask(ctx, function, request)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", function, err)
	case answer.Error != nil:
		answer.Error.Message = i.Mask(profile, answer.Error.Message)
		return answer.Error
	case result == nil:
		return nil
	}
	return json.Unmarshal(answer.Result, result)
}

// Stop ends a profile's bridge once the calls in it are done. The next call starts another.
func (i *Installation) Stop(profile string) {
	i.mutex.Lock()
	b := i.bridges[profile]
	delete(i.bridges, profile)
	i.mutex.Unlock()
	if b != nil {
		b.stop()
	}
}

// Close ends every bridge.
func (i *Installation) Close() {
	i.mutex.Lock()
	bridges := i.bridges
	i.bridges = map[string]*bridge{}
	i.mutex.Unlock()
	var stopping sync.WaitGroup
	for _, b := range bridges {
		stopping.Go(b.stop)
	}
	stopping.Wait()
}

func (i *Installation) takeBridge(profile string) (*bridge, error) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	b := i.bridges[profile]
	if b == nil || b.hasEnded() {
		// Hermes would make the home that it is pointed at.
		if !i.Has(profile) {
			return nil, fmt.Errorf("there is no profile %q", profile)
		}
		c := exec.Command(i.Python, "-P", "-c", bootstrap)
		c.Dir, c.Env = i.Root, i.environment(profile)
		var err error
		if b, err = startBridge(c); err != nil {
			return nil, err
		}
		i.bridges[profile] = b
	}
	if b.users++; b.idle != nil {
		b.idle.Stop()
	}
	return b, nil
}

func (i *Installation) releaseBridge(profile string, b *bridge) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	if b.users--; b.users > 0 {
		return
	}
	b.idle = time.AfterFunc(bridgeIdle, func() {
		i.mutex.Lock()
		unused := b.users == 0 && i.bridges[profile] == b
		if unused {
			delete(i.bridges, profile)
		}
		i.mutex.Unlock()
		if unused {
			b.stop()
		}
	})
}

// bridge is one Python process. Requests and answers are lines of JSON, paired by id.
type bridge struct {
	command *exec.Cmd
	input   io.WriteCloser
	ended   chan struct{}
	// users and idle are guarded by the Installation's mutex.
	users int
	idle  *time.Timer

	sending sync.Mutex
	lastID  int
	waiting sync.Map // of id to chan answer
}

type answer struct {
	ID     int             `json:"id"`
	Result json.RawMessage `json:"result"`
	Error  *Error          `json:"error"`
}

func startBridge(c *exec.Cmd) (*bridge, error) {
	sources := map[string]string{}
	files, _ := fs.ReadDir(bridgeSource, "tieout_bridge") // embedded, so these reads cannot fail
	for _, file := range files {
		text, _ := bridgeSource.ReadFile("tieout_bridge/" + file.Name())
		sources[strings.TrimSuffix(file.Name(), ".py")] = string(text)
	}
	input, errIn := c.StdinPipe()
	output, errOut := c.StdoutPipe()
	if err := errors.Join(errIn, errOut); err != nil {
		return nil, err
	}
	if err := c.Start(); err != nil {
		return nil, err
	}
	b := &bridge{command: c, input: input, ended: make(chan struct{})}
	go b.deliver(output)
	// A failure here means that the process has ended, which the first call reports.
	_ = json.NewEncoder(input).Encode(sources)
	return b, nil
}

func (b *bridge) deliver(output io.Reader) {
	defer close(b.ended)
	for answers := json.NewDecoder(output); ; {
		var a answer
		if answers.Decode(&a) != nil {
			break
		}
		if asker, ok := b.waiting.Load(a.ID); ok {
			asker.(chan answer) <- a
		}
	}
	_, _ = b.input.Close(), b.command.Wait()
}

func (b *bridge) ask(ctx context.Context, function string, args json.RawMessage) (answer, error) {
	answered := make(chan answer, 1)
	b.sending.Lock()
	b.lastID++
	id := b.lastID
	b.waiting.Store(id, answered)
	err := json.NewEncoder(b.input).Encode(map[string]any{"id": id, "call": function, "args": args})
	b.sending.Unlock()
	defer b.waiting.Delete(id)
	if err != nil {
		return answer{}, errBridgeEnded
	}
	select {
	case a := <-answered:
		return a, nil
	case <-ctx.Done():
		return answer{}, ctx.Err()
	case <-b.ended:
		if len(answered) > 0 {
			return <-answered, nil
		}
		return answer{}, errBridgeEnded
	}
}

var errBridgeEnded = errors.New("the Python process of Hermes ended before it answered")

func (b *bridge) hasEnded() bool {
	select {
	case <-b.ended:
		return true
	default:
		return false
	}
}

func (b *bridge) stop() {
	b.input.Close()
	select {
	case <-b.ended:
	case <-time.After(10 * time.Second):
		_ = b.command.Process.Kill()
		<-b.ended
	}
}
