package testenv

import (
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Validate returns the errors that the Open XML validator finds in a file.
func Validate(t testing.TB, path string) []string {
	t.Helper()
	// The validator exits with 1 for an invalid file, so its report is what tells.
	out, runErr := exec.CommandContext(t.Context(), Validator(t), path).Output()
	var report struct {
		OK     bool              `json:"ok"`
		Errors []json.RawMessage `json:"errors"`
	}
	if err := json.Unmarshal(out, &report); err != nil || report.OK != (len(report.Errors) == 0) {
		t.Fatalf("the validator gave no report on %s (%v): %s", path, runErr, out)
	}
	faults := make([]string, len(report.Errors))
	for i, e := range report.Errors {
		faults[i] = string(e)
	}
	return faults
}

// LibreOffice runs soffice with a profile of its own, so that it neither
// hands its work to a copy that is already open nor changes anyone's settings.
// It converts one file at a time.
type LibreOffice struct {
	program, profile string
}

// NewLibreOffice returns a LibreOffice whose profile lasts as long as the test.
func NewLibreOffice(t testing.TB) LibreOffice {
	t.Helper()
	profile := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(t.TempDir()), "/")}
	return LibreOffice{Soffice(t), profile.String()}
}

// Convert opens a file, saves it in the format that an extension such as
// "docx" or "fodp" names, and returns the result.
func (l LibreOffice) Convert(t testing.TB, path, extension string) []byte {
	t.Helper()
	dir := t.TempDir()
	out, runErr := exec.CommandContext(t.Context(), l.program, "-env:UserInstallation="+l.profile,
		"--headless", "--convert-to", extension, "--outdir", dir, path).CombinedOutput()
	// soffice exits with 0 even when it could not open the file.
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) + "." + extension
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatalf("LibreOffice did not convert %s (%v): %s", path, runErr, out)
	}
	return data
}
