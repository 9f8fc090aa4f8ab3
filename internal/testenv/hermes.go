package testenv

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"
)

// Hermes returns the path of Hermes: the program that TIEOUT_HERMES names, or else hermes on PATH.
func Hermes(t testing.TB) string {
	t.Helper()
	return Program(t, cmp.Or(os.Getenv("TIEOUT_HERMES"), "hermes"))
}

// HermesPython returns the Python of Hermes' virtual environment, which can import Hermes itself.
func HermesPython(t testing.TB) string {
	t.Helper()
	program, err := filepath.EvalSymlinks(Hermes(t))
	if err != nil {
		t.Fatal(err)
	}
	return Program(t, filepath.Join(filepath.Dir(program), "python"))
}
