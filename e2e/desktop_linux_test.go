package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A desktop is played by a script that notes what it is asked to open.
func TestADoubleClickOpensTheInterface(t *testing.T) {
	t.Parallel()
	p := linkedPack(t)
	tools := t.TempDir()
	noted := filepath.Join(tools, "opened")
	if err := os.WriteFile(filepath.Join(tools, "xdg-open"), []byte("#!/bin/sh\necho \"$1\" >\"$0.new\" && mv \"$0.new\" \"${0%/*}/opened\"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	opened := func() string {
		for range patience / (10 * time.Millisecond) {
			if text, err := os.ReadFile(noted); err == nil && os.Remove(noted) == nil {
				return strings.TrimSpace(string(text))
			}
			time.Sleep(10 * time.Millisecond)
		}
		return "nothing"
	}
	c := p.command()
	c.Env = append(c.Env, "DISPLAY=none", "PATH="+tools+":"+os.Getenv("PATH"))
	script := p.command()
	script.Env = c.Env
	if help, err := script.Output(); err != nil || !strings.Contains(string(help), "Usage:") {
		t.Fatalf("a script that reads its output got %q (%v)", help, err)
	}
	c.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // which leaves any terminal behind
	log, err := os.Create(filepath.Join(tools, "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	c.Stdout = log
	if err := c.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = c.Process.Kill(), c.Wait() })
	address := opened()
	origin, _, _ := strings.Cut(address, "/#")
	s := &server{t, c, address, origin}
	s.wants(200, "", "POST", "/api/v1/reveal", `{"file": "report.docx"}`, "Authorization", s.signIn())
	if shown := opened(); shown != p.dir {
		t.Errorf("it showed %s, want the folder %s", shown, p.dir)
	}
	if printed, _ := os.ReadFile(log.Name()); len(printed) > 0 {
		t.Errorf("whoever reads its output was told %q", printed)
	}
}
