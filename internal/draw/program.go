package draw

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/say"
)

// Program is an office program that can save a document as PDF.
type Program struct {
	Name string
	// Command returns the command that writes NAME.pdf beside each NAME.ext of a job.
	Command func(context.Context, Job) (*exec.Cmd, error)
}

// Job is some documents in a folder that nothing else uses.
type Job struct {
	Folder string
	Files  []string
	// Slides says that they are decks.
	Slides bool
}

func (p Program) run(ctx context.Context, job Job, patience time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	command, err := p.Command(ctx, job)
	if err != nil {
		return err
	}
	command.Dir, command.WaitDelay = job.Folder, time.Second
	endWithChildren(command)
	output, err := command.CombinedOutput()
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Errorf("it had not finished after %s, and was stopped", patience)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		lines := strings.Split(strings.TrimSpace(string(output)), "\n")
		return fmt.Errorf("%w %s", err, say.Clip(lines[len(lines)-1], 200))
	}
	return nil
}

// Installed returns the programs that this machine has, the most faithful first.
func Installed() []Program {
	var programs []Program
	if shell, err := exec.LookPath("powershell"); err == nil && hasMicrosoftOffice() {
		programs = append(programs, microsoftOffice(shell))
	}
	if path := FindLibreOffice(); path != "" {
		programs = append(programs, LibreOffice(path))
	}
	return programs
}

// FindLibreOffice returns the path of LibreOffice, or "". Its installers for Windows and macOS do not put it on PATH.
func FindLibreOffice() string {
	places := []string{"soffice", "libreoffice"}
	switch runtime.GOOS {
	case "windows":
		for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)"} {
			if folder := os.Getenv(variable); folder != "" {
				places = append(places, filepath.Join(folder, "LibreOffice", "program", "soffice.exe"))
			}
		}
	case "darwin":
		places = append(places, "/Applications/LibreOffice.app/Contents/MacOS/soffice")
	}
	for _, place := range places {
		if path, err := exec.LookPath(place); err == nil {
			return path
		}
	}
	return ""
}

//go:embed profile.xcu
var profile []byte

// LibreOffice returns the program at a path. Each job has a new profile, so the
// user's own settings, extensions and open windows play no part.
func LibreOffice(path string) Program {
	return Program{"LibreOffice", func(ctx context.Context, job Job) (*exec.Cmd, error) {
		folder, err := filepath.Abs(filepath.Join(job.Folder, "profile"))
		if err != nil {
			return nil, err
		}
		settings := filepath.Join(folder, "user", "registrymodifications.xcu")
		if err := errors.Join(os.MkdirAll(filepath.Dir(settings), 0o700), os.WriteFile(settings, profile, 0o600)); err != nil {
			return nil, err
		}
		address := disk.URL(folder, "")
		// LibreOffice expands a $ in this setting.
		installation := "-env:UserInstallation=" + strings.ReplaceAll(address, "$", "%24")
		arguments := []string{installation, "--headless", "--norestore", "--nolockcheck", "--convert-to", "pdf"}
		return exec.CommandContext(ctx, path, append(arguments, job.Files...)...), nil
	}}
}

//go:embed office.ps1
var officeScript []byte

// microsoftOffice drives Word or PowerPoint through PowerShell. It has never been run.
func microsoftOffice(shell string) Program {
	return Program{"Microsoft Office", func(ctx context.Context, job Job) (*exec.Cmd, error) {
		application := "Word"
		if job.Slides {
			application = "PowerPoint"
		}
		arguments := []string{"-NoProfile", "-NonInteractive", "-ExecutionPolicy", "RemoteSigned", "-File", "office.ps1", application}
		return exec.CommandContext(ctx, shell, append(arguments, job.Files...)...), os.WriteFile(filepath.Join(job.Folder, "office.ps1"), officeScript, 0o600)
	}}
}
