package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	ot "github.com/tieout/tieout/internal/office/officetest"
)

// wantMade compares the made files, in any order, as "file status".
func (p *project) wantMade(want ...string) {
	p.t.Helper()
	var made struct {
		Files []struct{ File, Status string }
	}
	p.into(&made, 0, "made")
	var got []string
	for _, f := range made.Files {
		got = append(got, f.File+" "+f.Status)
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		p.t.Fatalf("made has %q, want %q", got, want)
	}
}

// writes plays a file tool, and returns what is added to its result.
func (h *hooked) writes(file, text string) string {
	h.t.Helper()
	use := h.begin("Write", map[string]any{"file_path": h.path(file), "content": text})
	h.write(file, []byte(text))
	return use.end()
}

func TestApprovalOfAMadeFileIsOfItsExactBytes(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	h.writes("Résumé Q3.md", "Revenue was £48.2 million.\n")
	h.unseen("echo third >> notes.md; echo x > scratch.csv; echo 'print(1)' > tool.py; echo x >> deck.pptx")
	h.unseen("rm scratch.csv")
	h.wantMade("Résumé Q3.md not_reviewed", "notes.md not_reviewed", "tool.py not_reviewed")
	wantText(t, h.printed("inbox"), "1 file that an agent made waits for review: Résumé Q3.md")

	wantText(t, h.printed("made", "approve", "Résumé Q3.md", "tool.py", "--yes"), "Figures that are not verified\n  Résumé Q3.md: £48.2 million")
	h.refused("nothing_to_do", "made", "approve", "tool.py", "--yes")
	h.refused("not_found", "made", "approve", "model.xlsx", "--yes")
	h.wantMade("Résumé Q3.md approved", "notes.md not_reviewed", "tool.py approved")

	// Its size and time stay the same, and no before-image is left to compare with.
	before, _ := os.Stat(h.path("Résumé Q3.md"))
	h.write("Résumé Q3.md", []byte("Revenue was £84.2 million.\n"))
	guard, _ := filepath.Glob(filepath.Join(h.home, "projects", "*", "guard"))
	if os.Chtimes(h.path("Résumé Q3.md"), before.ModTime(), before.ModTime()) != nil || os.RemoveAll(guard[0]) != nil || os.Remove(h.path("tool.py")) != nil {
		t.Fatal("the files could not be changed")
	}
	h.wantMade("Résumé Q3.md changed_since_approval", "tool.py missing")
	wantText(t, h.printed("made", "diff", "Résumé Q3.md"), "-Revenue was £48.2 million.\n  +Revenue was £84.2 million.")
	wantText(t, h.printed("made", "diff", "tool.py"), "-print(1)")

	h.refused("needs_confirmation", "made", "approve", "Résumé Q3.md")
	items := h.ok("inbox").Items
	waiting := items[slices.IndexFunc(items, func(i struct{ Kind, ID, State, Summary string }) bool { return i.Kind == "deliverable" })]
	h.write("Résumé Q3.md", []byte("Revenue was £99.9 million.\n"))
	h.refused("file_changed", "approve", waiting.ID, "--yes")
	h.ok("made", "dismiss", "tool.py", "--yes")
	h.wantMade("Résumé Q3.md changed_since_approval")
}

func TestAnyVersionOfADocumentComparesWithThePresent(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	for _, words := range []string{"First draft", "Second draft", "Final words"} {
		h.during(func() { h.write("memo.docx", ot.Docx(ot.Para(words))) })
	}
	var memo struct{ Versions []struct{ SHA256 string } }
	h.into(&memo, 0, "made", "show", "memo.docx")
	if len(memo.Versions) != 3 {
		t.Fatalf("%+v", memo)
	}
	wantText(t, h.printed("made", "diff", "memo.docx"), "-Second draft\n  +Final words")
	wantText(t, h.printed("made", "diff", "memo.docx", memo.Versions[2].SHA256[:12]), "-First draft\n  +Final words")
	h.write("memo.docx", ot.Docx(ot.Para("The owner's words")))
	wantText(t, h.printed("made", "diff", "memo.docx"), "-Final words\n  +The owner's words")
	h.bash("echo more >> notes.md")
	h.refused("not_found", "made", "diff", "notes.md", memo.Versions[2].SHA256)

	id := toolResult[struct{ Release struct{ ID string } }](t, h.asAgent("tieout_edit", "file", "report.docx", "old", "Revenue by region", "new", "Revenue by area")).Release.ID
	h.ok("approve", id, "--yes", "--acknowledge")
	h.wantMade("memo.docx not_reviewed", "notes.md not_reviewed", "report.docx approved")
	wantText(t, h.printed("made", "diff", "report.docx"), "+Revenue by area")
}

func TestMadeShowsNoSecretAndNothingOutsideTheProject(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	outside := h.outside("private.txt", "PRIVATE\n")
	h.bash("echo one > a.txt; echo one > b.txt")
	if os.Remove(h.path("a.txt")) != nil || os.Remove(h.path("b.txt")) != nil || os.Symlink(".env", h.path("a.txt")) != nil || os.Symlink(outside, h.path("b.txt")) != nil {
		t.Skip("symbolic links cannot be made here")
	}
	for file, code := range map[string]string{".env": "protected", "a.txt": "protected", "b.txt": "outside_project", outside: "outside_project", "absent.md": "not_found", ".": "bad_input"} {
		wantText(t, h.asAgent("tieout_register", "file", file), `"code":"`+code)
	}
	if stdout, stderr, status := h.run("made", "diff", "a.txt"); status != 1 || strings.Contains(stdout+stderr, strings.TrimSpace(string(h.read(".env")))) {
		t.Errorf("exit %d: %s%s", status, stdout, stderr)
	}
	if diff := h.printed("made", "diff", "b.txt"); strings.Contains(diff, "PRIVATE") {
		t.Error(diff)
	}
}
