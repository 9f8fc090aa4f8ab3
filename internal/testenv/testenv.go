// Package testenv finds the outside programs that some tests need.
//
// On a machine that lacks one, the test is skipped with the reason, so that
// "go test ./..." passes with only Go installed. With TIEOUT_REQUIRE_TOOLS=1,
// as in CI, the test fails instead, so that nothing is skipped unnoticed.
package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// Unavailable ends a test that cannot run here: it skips the test, or fails
// it when TIEOUT_REQUIRE_TOOLS=1.
func Unavailable(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("TIEOUT_REQUIRE_TOOLS") == "1" {
		t.Fatalf("%s, and TIEOUT_REQUIRE_TOOLS=1 forbids skipping", reason)
	}
	t.Skip(reason)
}

// Program returns the path of a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Unavailable(t, name+" is not installed")
	}
	return path
}

// Soffice returns the path of LibreOffice.
func Soffice(t testing.TB) string {
	t.Helper()
	return Program(t, "soffice")
}

// Chromium returns the path of Chromium. Its headless shell is the same engine without the browser's own
// windows, and is preferred because it takes about half of the processor time.
func Chromium(t testing.TB) string {
	t.Helper()
	if path, err := exec.LookPath("chromium-headless-shell"); err == nil {
		return path
	}
	return Program(t, "chromium")
}

// Fonts ends a test that compares a drawing with measured text, unless every one of the font families is installed.
// LibreOffice and Chromium would silently draw with another, of other widths.
func Fonts(t testing.TB, families ...string) {
	t.Helper()
	for _, family := range families {
		if err := exec.CommandContext(t.Context(), Program(t, "fc-list"), "--quiet", family).Run(); err != nil {
			Unavailable(t, "the font "+family+" is not installed")
		}
	}
}

// Python returns the path of a python3 that can import the given modules.
func Python(t testing.TB, modules ...string) string {
	t.Helper()
	python := Program(t, "python3")
	for _, module := range modules {
		if err := exec.CommandContext(t.Context(), python, "-c", "import "+module).Run(); err != nil {
			Unavailable(t, "python3 cannot import "+module)
		}
	}
	return python
}

// Validator returns the path of the Open XML validator: the program that
// TIEOUT_OOXML_VALIDATOR names, or else ooxml-validator on PATH.
func Validator(t testing.TB) string {
	t.Helper()
	if path := os.Getenv("TIEOUT_OOXML_VALIDATOR"); path != "" {
		return Program(t, path)
	}
	return Program(t, "ooxml-validator")
}
