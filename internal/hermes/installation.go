package hermes

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tieout/tieout/internal/problem"
)

// Installation is a Hermes that can be run. It is safe for concurrent use, and must be closed.
type Installation struct {
	Homes
	// Program is the hermes command, and Python the interpreter that runs it.
	Program, Python string

	mutex   sync.Mutex
	bridges map[string]*bridge
}

// Find finds the program for some homes. For "" it tries HERMES_BIN, PATH, and where Hermes' installer puts it.
func Find(homes Homes, program string) (*Installation, error) {
	if !homes.Has(homes.Own) {
		return nil, problem.New("no_hermes", "there is no Hermes home at %s", homes.Path(homes.Own)).
			WithHint("run hermes once, or name its folder with --hermes-home")
	}
	candidates := []string{cmp.Or(program, os.Getenv("HERMES_BIN"))}
	if candidates[0] == "" {
		venv := filepath.Join(homes.Root, "hermes-agent", "venv")
		candidates = []string{"hermes", filepath.Join(venv, "bin", "hermes"), filepath.Join(venv, "Scripts", "hermes")}
	}
	found := firstProgram(candidates)
	if found == "" {
		return nil, problem.New("no_hermes", "the program %s was not found", candidates[0]).
			WithHint("install Hermes Agent, or name its program with --hermes")
	}
	python := firstProgram(interpreters(found))
	if python == "" {
		return nil, problem.New("no_hermes", "the Python that runs %s was not found", found).
			WithHint("name the hermes program inside Hermes' virtual environment with --hermes")
	}
	return &Installation{Homes: homes, Program: found, Python: python, bridges: map[string]*bridge{}}, nil
}

func firstProgram(candidates []string) string {
	for _, candidate := range candidates {
		if found, err := exec.LookPath(candidate); err == nil {
			if found, err = filepath.Abs(found); err == nil {
				return found
			}
		}
	}
	return ""
}

// launched finds the Python or the real program in a launcher: pip's first line, or a shell script's exec.
var launched = pattern(`(?m)^(?:#!|'*exec'? +)["']?(/[^"'\n]*/)(python[0-9.]*|hermes)(?:["'\s]|$)`)

// interpreters lists where the Python of a hermes program may be, likeliest first.
func interpreters(program string) []string {
	var candidates []string
	if file, err := os.Open(program); err == nil {
		head, _ := io.ReadAll(io.LimitReader(file, 4096))
		file.Close()
		if found := launched().FindStringSubmatch(string(head)); found != nil {
			candidates = append(candidates, found[1]+strings.Replace(found[2], "hermes", "python", 1))
		}
	}
	if target, err := filepath.EvalSymlinks(program); err == nil {
		program = target
	}
	folder := filepath.Dir(program)
	return append(candidates, filepath.Join(folder, "python3"), filepath.Join(folder, "python"), filepath.Join(folder, "..", "python"))
}

// environment is what a process of a profile starts with. Only the gateway's own profile inherits secrets.
func (i *Installation) environment(profile string) []string {
	inherited := os.Environ()
	if profile != i.Own {
		inherited = slices.DeleteFunc(inherited, func(variable string) bool {
			name, _, _ := strings.Cut(variable, "=")
			return IsSecretName(name)
		})
	}
	return append(inherited, "HERMES_HOME="+i.Path(profile), "HERMES_BIN="+i.Program, "PYTHONUTF8=1", "NO_COLOR=1")
}

// Command prepares "hermes -p profile args".
func (i *Installation) Command(ctx context.Context, profile string, args ...string) *exec.Cmd {
	c := exec.CommandContext(ctx, i.Program, append([]string{"-p", profile}, args...)...)
	c.Dir, c.Env = i.Root, i.environment(profile)
	return c
}

// Run runs a command to its end and returns what it printed. A start takes about a second, so prefer Call for
// whatever happens often.
func (i *Installation) Run(ctx context.Context, profile string, args ...string) ([]byte, error) {
	c := i.Command(ctx, profile, args...)
	var said bytes.Buffer
	c.Stderr = &said
	out, err := c.Output()
	if err != nil {
		return out, fmt.Errorf("hermes %s: %w: %s", args[0], err, i.Mask(profile, cmp.Or(said.String(), string(out))))
	}
	return out, nil
}

// Survey is what an installation is, and what it can do.
type Survey struct {
	Version string `json:"version"`
	// Missing are those of the names asked about that this version lacks.
	Missing []string `json:"missing"`
}

// Survey asks which Python names, each "module" or "module:name", this version has.
func (i *Installation) Survey(ctx context.Context, names ...string) (Survey, error) {
	var survey Survey
	err := i.Call(ctx, Default, "survey.survey", Args{"names": append([]string{}, names...)}, &survey)
	return survey, err
}
