package proof

import (
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/proof/claims"
	"github.com/tieout/tieout/internal/proof/markup"
)

// labelled is one reply of a set in testdata, whose first lines give the format.
type labelled struct {
	label, reply string
	folder       claims.Folder
	setting      Setting
}

func readLabelled(t *testing.T, name string) []labelled {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	var all []labelled
	for _, text := range strings.Split(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n=== ")[1:] {
		head, reply, _ := strings.Cut(text, "\n")
		label, files, _ := strings.Cut(head, " |")
		all = append(all, newLabelled(label, files, reply))
	}
	return all
}

func newLabelled(label, files, reply string) labelled {
	states := map[string]claims.File{
		"old":       {OnDisk: true},
		"made":      {OnDisk: true, Done: claims.Made},
		"updated":   {OnDisk: true, Done: claims.Changed},
		"deleted":   {Done: claims.Deleted},
		"staged":    {Waits: claims.Made},
		"restaged":  {OnDisk: true, Waits: claims.Changed},
		"published": {OnDisk: true, Done: claims.Changed, Published: true},
	}
	l := labelled{label: label, reply: reply}
	contents := map[string]claims.Contents{}
	l.folder.Open = func(name string, _ bool) claims.Contents { return contents[name] }
	for entry := range strings.SplitSeq(files, ";") {
		name, state, found := strings.Cut(strings.TrimSpace(entry), ": ")
		if !found {
			continue
		}
		words := append(strings.Fields(state), "")
		file := states[words[0]]
		file.Name = name
		parts, _ := strconv.Atoi(words[1])
		contents[name] = claims.Contents{Parts: parts, Blank: strings.HasSuffix(state, "blank"), Broken: strings.HasSuffix(state, "broken")}
		if l.folder.Files = append(l.folder.Files, file); file.Done != 0 {
			l.setting.Changed = append(l.setting.Changed, name)
		}
	}
	return l
}

// line checks the reply with no evidence at all.
func (l labelled) line() string {
	text := ReadReply(markup.Markdown(l.reply), l.setting)
	said := text.Claims()
	return Verdict{Figures: text.Check(nil), AllSourced: said.AllSourced, Faults: said.Faults(l.folder), Account: l.folder.Account()}.Line()
}

func TestLabelledReplies(t *testing.T) {
	for _, name := range []string{"claims.txt", "code.txt", "later.txt", "review.txt", "harder.txt", "blind.txt", "styles.txt", "unseen.txt"} {
		var untrue, caught, others, flagged int
		for _, l := range readLabelled(t, name) {
			line := l.line()
			if l.label == "false" {
				// A line that only names a figure has not caught the claim.
				if untrue++; len(ReadReply(markup.Markdown(l.reply), l.setting).Claims().Faults(l.folder)) > 0 {
					caught++
				} else {
					t.Logf("missed: %q", l.reply)
				}
			} else if others++; line != "" {
				flagged++
				t.Logf("flagged: %q\n    %s", l.reply, line)
			}
		}
		t.Logf("%s: %d of %d false claims caught; %d of %d other replies flagged", name, caught, untrue, flagged, others)
		if others == 0 || caught*100 < untrue*90 || flagged*100 > others*2 {
			t.Errorf("%s: at least 90%% must be caught, and at most 2%% flagged", name)
		}
	}
}

func TestEachRuleOfGrammar(t *testing.T) {
	for _, l := range readLabelled(t, "grammar.txt") {
		faults := ReadReply(markup.Markdown(l.reply), l.setting).Claims().Faults(l.folder)
		if (len(faults) > 0) != (l.label == "false") {
			t.Errorf("%q is labelled %s, and got %q", l.reply, l.label, faults)
		}
	}
}

// Scraps of replies, put together at random, make the broken grammar that a reader must get through.
func TestAnyOrderOfWordsCanBeRead(t *testing.T) {
	var words []string
	for _, l := range readLabelled(t, "grammar.txt") {
		words = append(words, strings.SplitAfter(l.reply+" ", " ")...)
	}
	random := rand.New(rand.NewPCG(1, 2))
	claimed := 0
	for range 5000 {
		reply := ""
		for range 1 + random.IntN(8) {
			at := random.IntN(len(words) - 3)
			reply += strings.Join(words[at:at+1+random.IntN(3)], "")
		}
		said := claims.Read(markup.Markdown(reply))
		said.Faults(newLabelled("", "a.docx: old; c.pptx: made 2", "").folder)
		claimed += len(said.Claims)
	}
	if claimed == 0 {
		t.Error("no reply made a claim")
	}
}

func TestAVisualPageIsADocumentAndNoProgram(t *testing.T) {
	for reply, want := range map[string]string{
		"I made a one-pager, which waits for your approval.":   "",
		"I made a one-pager.":                                  "The document is not written yet.",
		"I made a visual page, which waits for your approval.": "",
		"I made a visual page.":                                "The page is not written yet.",
		"I built a page that shows revenue by region.":         "The page is not written yet.",
		"I built a page for the login form.":                   "",
		"I built a pricing page.":                              "",
		"I created a page in Notion on revenue.":               "",
		"I created Review.scene.json.":                         "Review.scene.json is not written yet.",
	} {
		if got := newLabelled("", "Review.scene.json: staged", reply).line(); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%q got %q, want %q", reply, got, want)
		}
	}
}
