package artifact

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tieout/tieout/internal/problem"
)

func newStore(t *testing.T, files map[string]string) (s *Store, home string) {
	t.Helper()
	home = t.TempDir()
	for name, text := range files {
		path := filepath.Join(home, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	s, err := Open(ReadSettings(home, func(string) string { return "" }))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s, home
}

func titles(c Capture) string {
	var all []string
	for _, d := range c.Drafts {
		all = append(all, d.Kind+":"+d.Title)
	}
	return strings.Join(all, ", ")
}

func TestAnEditedLinkIsNotUndoneByItsOldAddress(t *testing.T) {
	s, _ := newStore(t, nil)
	mention := func(address string) Saved {
		t.Helper()
		saved, err := s.Save(Origin{Profile: "ada", Source: FromChat, Session: "one"}, linkDraft(address, "Plan"))
		if err != nil {
			t.Fatal(err)
		}
		return saved
	}
	first := mention("https://example.com/old")
	if _, err := s.Edit(first.ID, "human:u1", "", "", []byte("https://example.com/new")); err != nil {
		t.Fatal(err)
	}
	if old, edited := mention("https://example.com/old"), mention("https://example.com/new"); old.ID == first.ID || edited.ID != first.ID || !edited.Deduped {
		t.Errorf("after editing %s, the old address gave %+v and the new %+v", first.ID, old, edited)
	}
}

func TestRequestsAreChecked(t *testing.T) {
	s, home := newStore(t, map[string]string{"a.png": "x", ".env.local": "x", "config.yaml.bak-1": "x", ".ssh/notes.txt": "x", "renamed.txt": "SQLite format 3\x00"})
	outside := filepath.Join(t.TempDir(), "b.png")
	if err := os.WriteFile(outside, []byte("x"), 0o600); err != nil {
		t.Fatal(err)
	}
	in := func(name string) string { return filepath.Join(home, name) }
	cases := map[Request]string{
		{Kind: "image", Path: in("a.png")}:                           "",
		{Kind: "image", Path: outside}:                               "artifact_path_outside_root",
		{Kind: "image", Path: "a.png"}:                               "artifact_path_outside_root",
		{Kind: "image", Path: in("none.png")}:                        "artifact_incomplete",
		{Kind: "image", Content: "x", Filename: "a.png"}:             "artifact_incomplete",
		{Kind: "file", Path: in(".env.local")}:                       "artifact_path_sensitive",
		{Kind: "file", Path: in("config.yaml.bak-1")}:                "artifact_path_sensitive",
		{Kind: "file", Path: in("ada.before.yaml")}:                  "artifact_path_sensitive", // a migration's copy of config.yaml
		{Kind: "file", Path: in(".ssh/notes.txt")}:                   "artifact_path_sensitive",
		{Kind: "file", Path: in("renamed.txt")}:                      "artifact_path_sensitive",
		{Kind: "file", Path: in("deskrpg/artifacts/blobs/a.txt")}:    "artifact_path_sensitive",
		{Kind: "file", Path: in("a.png"), Content: "x"}:              "artifact_incomplete",
		{Kind: "file", Content: "x"}:                                 "artifact_incomplete",
		{Kind: "web", Content: "<p>x</p>", Filename: "a.html"}:       "artifact_incomplete",
		{Kind: "web", Content: "<!DOCTYPE html>", Filename: "a.htm"}: "",
		{Kind: "react", Content: "const A = 1", Filename: "a.tsx"}:   "artifact_incomplete",
		{Kind: "data", Content: "x", Filename: "a.txt"}:              "artifact_incomplete",
		{Kind: "document", Content: "x", Filename: "a.py"}:           "artifact_incomplete",
		{Kind: "link", URL: "ftp://example.com"}:                     "artifact_incomplete",
		{Kind: "file", URL: "https://example.com"}:                   "artifact_incomplete",
	}
	if os.Symlink(outside, in("link.png")) == nil {
		cases[Request{Kind: "image", Path: in("link.png")}] = "artifact_path_outside_root"
	}
	for r, want := range cases {
		r.Title, r.Summary = "Title", "Summary"
		if _, err := s.Draft(r); problem.Code(err) != want {
			t.Errorf("%+v gave %v, want %q", r, err, want)
		}
	}
}

func TestSavesAtOnceMakeOneHistory(t *testing.T) {
	s, _ := newStore(t, nil)
	const savers = 6
	var saving sync.WaitGroup
	for i := range savers {
		saving.Go(func() {
			own, err := Open(s.Settings)
			if err == nil {
				_, err = own.Save(Origin{Session: "s"}, Draft{Kind: "file", Title: "Same", Filename: "a.txt", Data: fmt.Append(nil, i)})
				own.Close()
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	saving.Wait()
	page, err := s.List(Filter{Limit: 10})
	if err != nil || len(page.Artifacts) != 1 || page.Artifacts[0].Version != savers || len(page.Artifacts[0].ID) != 26 {
		t.Fatalf("%+v, %v", page, err)
	}
	link := linkDraft("https://example.com", "Same")
	link.Supersedes = page.Artifacts[0].ID
	if saved, err := s.Save(Origin{Session: "s"}, link); err != nil || saved.Version != 1 {
		t.Errorf("a link joined a file's history: %+v, %v", saved, err)
	}
}

func TestCaptureFromTools(t *testing.T) {
	s, home := newStore(t, map[string]string{"a.png": "x", "b.md": "x", "c.py": "x", "package.json": "x", "repo/.git/HEAD": "x", "repo/d.md": "x"})
	for _, c := range []struct{ tool, result, want string }{
		{"write_file", `{"resolved_path": "@b.md", "files_modified": ["@b.md"]}`, "document:b.md"},
		{"image_generate", `{"images": [{"where": "@a.png", "type": "image/png"}, "https://u:p@example.com/a.png?x=1"]}`, "image:a.png, link:example.com/a.png"},
		{"text_to_speech", `{"media_tag": "[[voice]]\nMEDIA:@a.png"} and a note`, "image:a.png"},
		{"write_file", `{"files_created": ["@c.py", "@package.json", "@repo/d.md"]}`, ""},
		{"read_file", `{"path": "@b.md", "output_path": "@a.png", "result_url": "https://example.com/r"}`, "link:example.com/r"},
		{"rewrite_notes", `{"path": "@b.md"}`, ""},
		{"artifact_save", `{"path": "@b.md"}`, ""},
		{"write_file", `saved to @b.md`, ""},
	} {
		folder, _ := json.Marshal(home + string(filepath.Separator))
		result := strings.NewReplacer("p@", "p@", "@", strings.Trim(string(folder), `"`)).Replace(c.result)
		if got := titles(s.FromTool(c.tool, result)); got != c.want {
			t.Errorf("%s %s gave %q, want %q", c.tool, c.result, got, c.want)
		}
	}
}

func TestCaptureFromReplies(t *testing.T) {
	s := Settings{CaptureResponses: true, CaptureLinks: true}
	block := func(language, first string, lines int) string {
		return "```" + language + "\n" + first + "\n" + strings.Repeat(strings.Repeat("x", 49)+"\n", lines) + "```\n"
	}
	for reply, want := range map[string]string{
		block("html", "<html><title>A &amp; B</title>", 3):                               "web:A & B",
		block("html", "<html>", 1) + block("html", "<h1>Part</h1>", 20):                  "",
		block("html", "<h1>Part</h1>", 24):                                               "web:Part",
		block("svg", "<svg><title>Logo</title>", 40):                                     "image:Logo",
		block("python", "def total():", 47):                                              "file:total",
		block("python", "def total():", 46):                                              "",
		block("tsx", "export default function App() {", 50):                              "react:App",
		block("", "https://example.com/in-code", 99) + block("diff", "", 99):             "",
		strings.TrimSuffix(block("go", "func open() {", 99), "```\n"):                    "",
		"(See https://example.com/a_(b).) Or `https://example.com/code`.":                "link:example.com/a_(b)",
		"[Docs](https://example.com/d \"title\"), and again: **https://example.com/d**.": "link:Docs",
	} {
		if got := titles(s.FromReply(reply)); got != want {
			t.Errorf("%.60q gave %q, want %q", reply, got, want)
		}
	}
}

func FuzzCapture(f *testing.F) {
	f.Add("```html\n<html><title>../a</title>" + strings.Repeat("x", 200) + "\n```\n[a](HTTP://u@h/(x))).")
	f.Add(`{"result_url": ["https://example.com/?a@b"]}`)
	s := Settings{CaptureResponses: true, CaptureLinks: true}
	f.Fuzz(func(t *testing.T, text string) {
		for _, d := range append(s.FromReply(text).Drafts, append(s.FromTool("render", text).Drafts, Draft{Filename: text})...) {
			if name := safeName(d.Filename); !filepath.IsLocal(name) || filepath.Base(name) != name || len(name) > 181 {
				t.Errorf("%q is kept as %q", d.Filename, name)
			}
		}
	})
}
