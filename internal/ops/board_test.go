package ops

import (
	"os"
	"path/filepath"
	"testing"
)

// addBoard gives a session's project a board with one run, and adds to values what its operations take.
func addBoard(t *testing.T, owner *Session, values map[string]any) {
	t.Helper()
	for name, text := range map[string]string{"syw.toml": "", "criteria.md": "- [R1] It adds up\n", "report.tap": "1..1\nok 1 - adds\n"} {
		if err := os.WriteFile(filepath.Join(owner.Dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := BoardImport.Call(t.Context(), owner, ReportInput{Report: "report.tap"}); err != nil {
		t.Fatal(err)
	}
	values["requirement"], values["test_ids"], values["test_id"], values["report"], values["decision"] = "R1", []string{"adds"}, "adds", "report.tap", "accepted"
}
