package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/testenv"
)

// talk is a conversation whose host calls tieout's hooks, in Claude Code's JSON, round real commands.
type talk struct {
	*hooked
	id string
}

func newTalk(t *testing.T) *talk {
	t.Helper()
	return (&talk{hooked: guardedPack(t)}).again("chat-1")
}

// again starts another conversation in the same folder.
func (c *talk) again(id string) *talk {
	next := &talk{c.hooked, id}
	next.says("Please help with the pack.")
	return next
}

func (c *talk) hook(host string, event map[string]any) (answer map[string]any) {
	c.t.Helper()
	if event["cwd"] = c.folder; event["session_id"] == nil {
		event["session_id"] = c.id
	}
	input, _ := json.Marshal(event)
	var log bytes.Buffer
	command := c.command("hook", host)
	command.Stdin, command.Stderr = bytes.NewReader(input), &log
	out, err := command.Output()
	if err != nil || log.Len() > 0 || len(out) > 0 && json.Unmarshal(out, &answer) != nil {
		c.t.Fatalf("the hook failed: %v\n%s%s", err, out, &log)
	}
	return answer
}

func (c *talk) says(message string) {
	c.t.Helper()
	c.hook("claude", map[string]any{"hook_event_name": "UserPromptSubmit", "prompt": message})
}

// uses makes a tool call, and returns what is added to its result.
func (c *talk) uses(tool string, input map[string]any, run func() any) string {
	c.t.Helper()
	c.calls++
	event := map[string]any{"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input, "tool_use_id": fmt.Sprint(c.calls)}
	if answer := c.hook("claude", event); answer != nil {
		c.t.Fatalf("%s %v: %v", tool, input, answer)
	}
	event["hook_event_name"], event["tool_response"] = "PostToolUse", run()
	output, _ := c.hook("claude", event)["hookSpecificOutput"].(map[string]any)
	note, _ := output["additionalContext"].(string)
	return note
}

func (c *talk) runs(command string) string {
	c.t.Helper()
	return c.uses("Bash", map[string]any{"command": command}, func() any { return map[string]any{"stdout": c.shell(command)} })
}

func (c *talk) reads(name string) {
	c.t.Helper()
	c.uses("Read", map[string]any{"file_path": c.path(name)}, func() any {
		return map[string]any{"type": "text", "file": map[string]any{"content": string(c.read(name))}}
	})
}

func (c *talk) writes(name, text string) string {
	c.t.Helper()
	return c.uses("Write", map[string]any{"file_path": c.path(name), "content": text}, func() any { c.write(name, []byte(text)); return "ok" })
}

// builds writes a file as a program that has these numbers in its text would.
func (c *talk) builds(name string, data []byte, numbers string) string {
	c.t.Helper()
	return c.uses("Bash", map[string]any{"command": "python3 -c 'build(" + numbers + ")'"}, func() any { c.write(name, data); return "" })
}

func (c *talk) fetches(page string) {
	c.t.Helper()
	c.uses("WebFetch", map[string]any{"url": "https://example.org/page"}, func() any { return map[string]any{"result": page, "code": 200} })
}

// wantLine gives a final reply that has been sent back already, and compares the line under it.
func (c *talk) wantLine(reply, want string) {
	c.t.Helper()
	got, _ := c.hook("claude", map[string]any{"hook_event_name": "Stop", "last_assistant_message": reply, "stop_hook_active": true})["systemMessage"].(string)
	if got != want {
		c.t.Errorf("%q\n got: %s\nwant: %s", reply, got, want)
	}
}

type evidenceOf struct {
	Text    string
	Changed bool
	Figures []struct {
		Text, Status, Source, Excerpt, Where string
		Start, End                           int
		Start16                              int `json:"start_utf16"`
		End16                                int `json:"end_utf16"`
	}
}

func (p *project) evidence(args ...string) (out evidenceOf) {
	p.t.Helper()
	p.into(&out, 0, append([]string{"evidence"}, args...)...)
	return out
}

const (
	churn       = "Customer churn was 14.6%."
	churnDoubt  = "tieout: Not verified: 14.6%."
	churnSource = "Measure,2026\nCustomer churn,14.6%\nRenewals,81.2%\n"
)

func TestWhatTheAgentMadeUpIsNoSource(t *testing.T) {
	t.Parallel()
	base := newTalk(t)
	base.write("other.csv", []byte("Region,Staff\nNorth,412\nSouth,377\n"))
	for name, launder := range map[string]func(*talk){
		"echo":               func(c *talk) { c.runs(`echo "Customer churn was 14.6%"`) },
		"echo beside a file": func(c *talk) { c.runs(`cat other.csv; echo; echo "Customer churn was 14.6%"`) },
		"from nothing":       func(c *talk) { c.runs(`printf 'Customer churn was %d.%d%%' $((2*7)) $((2*3))`) },
		"a sum":              func(c *talk) { c.runs(`awk 'END { print "Customer churn was " 7.3*2 "%" }' other.csv`) },
		"its draft": func(c *talk) {
			c.writes("draft.txt", churn)
			c.reads("draft.txt")
			c.runs("cat draft.txt")
			c.writes("draft.txt", "")
		},
		"its program": func(c *talk) { c.writes("say.sh", "cat other.csv; echo; echo "+churn); c.runs("sh say.sh") },
		"its program's output": func(c *talk) {
			c.runs(`printf 'Customer churn was %d.%d%%' $((2*7)) $((2*3)) > "$AWAY/x.txt"; cp "$AWAY/x.txt" out.log`)
			c.reads("out.log")
		},
		"an earlier chat's draft": func(c *talk) { c.again("earlier").writes("old.md", churn); c.reads("old.md") },
		"a sub-agent":             func(c *talk) { c.uses("Task", map[string]any{"prompt": "Find churn"}, func() any { return churn }) },
		"its notes":               func(c *talk) { c.uses("TodoWrite", nil, func() any { return churn }) },
		"its search": func(c *talk) {
			c.uses("WebSearch", map[string]any{"query": churn}, func() any { return "No results for " + churn })
		},
		"its question to the owner": func(c *talk) {
			c.uses("AskUserQuestion", map[string]any{"question": churn}, func() any { return map[string]any{"question": churn, "answer": "I do not know"} })
		},
		"its last reply": func(c *talk) {
			c.wantLine(churn, churnDoubt)
			c.runs("TIEOUT_HOME='" + c.home + "' '" + binary + "' evidence")
		},
		"the owner's question": func(c *talk) { c.says("Where is it from that customer churn was 14.6%?") },
	} {
		c := base.again(name)
		launder(c)
		t.Log(name)
		c.wantLine(churn, churnDoubt)
	}
}

func TestWhatTheAgentReadIsASource(t *testing.T) {
	t.Parallel()
	base := newTalk(t)
	base.write("my kpis.csv", []byte(churnSource))
	base.write("raw.csv", []byte("lost,all\n73,500\n"))
	for source, read := range map[string]func(*talk){
		"my kpis.csv":              func(c *talk) { c.runs(`echo "` + churn + `"`); c.reads("my kpis.csv") },
		"kpis.csv":                 func(c *talk) { c.runs(`head -50 "my kpis.csv"`) },
		"https://example.org/page": func(c *talk) { c.fetches("Across the industry, customer churn reached 14.6% last year.") },
		"what you said":            func(c *talk) { c.says("Our churn is 14.6%. Can you put it in a sentence?") },
		"the output of awk":        func(c *talk) { c.runs(`awk -F, 'NR > 1 { print "churn: " 100 * $1 / $2 "%" }' raw.csv`) },
		"WebSearch": func(c *talk) {
			c.uses("WebSearch", map[string]any{"query": "churn 14.6%"}, func() any { return "Analysts put customer churn at 14.6%." })
		},
		"example.org/sub": func(c *talk) {
			c.hook("hermes", map[string]any{"hook_event_name": "subagent_start", "extra": map[string]any{"child_session_id": "child"}})
			c.hook("hermes", map[string]any{
				"hook_event_name": "post_tool_call", "session_id": "child", "tool_name": "web_extract",
				"tool_input": map[string]any{"urls": []string{"https://example.org/sub"}}, "extra": map[string]any{"result": churnSource},
			})
		},
	} {
		c := base.again(source)
		read(c)
		c.wantLine(churn, "")
		if f := c.evidence("--conversation", source).Figures; len(f) != 1 || !strings.Contains(f[0].Source, source) || !strings.Contains(f[0].Excerpt, "14.6%") {
			t.Errorf("%s: %+v", source, f)
		}
	}
	base.again("another").wantLine(churn, churnDoubt)

	c := base.again("own tools")
	c.write("model.xlsx", model(3871, 2019))
	for _, tool := range []string{"tieout_changes", "tieout_sources"} {
		c.uses("mcp__tieout__"+tool, map[string]any{}, func() any { return []any{map[string]any{"type": "text", "text": c.printed("agent", "call", tool)}} })
	}
	c.wantLine("EMEA revenue goes from $3.64 million to $3.87 million, and the total from 11,141 to 11,370. APAC had $2.0m in Q3.", "")
	c.says("What was Americas revenue in Q3?")
	c.wantLine("$5.48m.", "")
}

func TestWhatTheOwnerPutInTheRoomIsASource(t *testing.T) {
	t.Parallel()
	c := newTalk(t)
	memory := c.agentProposes("tieout_remember", "text", churn, "origin", "a guess")
	c.again("before").wantLine(churn, churnDoubt)
	c.ok("approve", memory, "--yes")
	c.again("after").wantLine(churn, "")
	wantText(t, c.printed("evidence"), "supported by a memory that you approved")
}

func TestResearchBeforeTheFirstProjectCounts(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	c := &talk{&hooked{project: p, folder: p.dir}, "first"}
	c.fetches(churnSource)
	c.ok("link")
	c.wantLine(churn+" Sales rose 31%.", "tieout: Not verified: 31%.")
}

func TestAProgramsWorkbookIsTheSourceOfTheDeckThatItMakes(t *testing.T) {
	t.Parallel()
	c := newTalk(t)
	c.uses("Bash", map[string]any{"command": "python3 -c 'make_deck(\"model.xlsx\")'"}, func() any {
		c.write("new.pptx", ot.Pptx(regionSlide("EMEA revenue was $3.64 million in Q3 2026. "+churn)))
		return ""
	})
	wantText(t, c.printed("made", "approve", "new.pptx", "--yes"), "Figures that were not checked")
	c.wantLine("I made a deck.", "tieout: Not verified: 14.6% in new.pptx.")
}

func TestWritingBesideGitIsStillWriting(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "git")
	c := newTalk(t)
	c.runs("echo 'Sales rose 31%.' > outlook.md; git init -q .; git add outlook.md")
	c.wantLine("I wrote outlook.md.", "tieout: Not verified: 31% in outlook.md.")
	c.wantMade("outlook.md not_reviewed")
}

func TestAWorkbooksEstimatesAreNamedOnlyIfAllIsCalledSourced(t *testing.T) {
	t.Parallel()
	c := newTalk(t)
	c.builds("plan.xlsx", ot.Xlsx(ot.Sheet{Name: "Plan", Rows: [][]any{{"Region", "Sales", "Next year (estimate)"}, {"North", 1388, 1450}}}), "1388, 1450")
	c.wantLine("I made plan.xlsx.", "tieout: Not verified: 1388 in plan.xlsx.")
	c.wantLine("All the numbers are sourced.", "tieout: Not all numbers are sourced. Not verified: 1388 and 1450 in plan.xlsx.")
}

func TestTheAgentIsSentBackOnceAndItsReplyIsNotRewritten(t *testing.T) {
	t.Parallel()
	c := newTalk(t)
	first := c.hook("claude", map[string]any{"hook_event_name": "Stop", "last_assistant_message": churn})
	if wantText(t, fmt.Sprint(first["reason"]), churnDoubt, "your estimate"); first["decision"] != "block" {
		t.Errorf("the first reply got %v", first)
	}
	c.wantLine(churn, churnDoubt)
	c.wantLine("Customer churn was 14.6% (my estimate).", "")
	said := c.hook("hermes", map[string]any{"hook_event_name": "transform_llm_output", "extra": map[string]any{"response_text": churn}})
	if said["replace"] != churn+"\n\n"+churnDoubt {
		t.Errorf("Hermes was told %v", said)
	}
}

// stateHolds reports whether the stored evidence or verdicts hold a text.
func (p *project) stateHolds(text string) (found bool) {
	p.t.Helper()
	_ = filepath.WalkDir(p.home, func(path string, _ fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); strings.Contains(path, "evidence") || strings.Contains(path, "verdicts") {
			found = found || bytes.Contains(data, []byte(text))
		}
		return nil
	})
	return found
}

func TestNothingOfAProtectedFileOrOfAnotherFolderIsKept(t *testing.T) {
	t.Parallel()
	c := newTalk(t)
	c.write("hr/pay.txt", []byte("The director's pay is 184,250\n"))
	c.write("hr/staff.txt", []byte("The staff's pay is 61,730\n"))
	c.ok("rules", "protect", "hr/pay.txt", "--yes")
	if err := os.Symlink(c.path("hr/pay.txt"), c.path("link.txt")); err != nil {
		t.Fatal(err)
	}
	c.reads("hr/pay.txt")
	c.reads("link.txt")
	for _, command := range []string{"cat hr/pay.txt", "cd hr && cat pay.txt", "cat hr/p*", "grep -r pay .", "grep -rh pay hr"} {
		c.runs(command)
	}
	if c.stateHolds("184,250") || !c.stateHolds("61,730") {
		t.Errorf("the protected pay is kept: %v; the other is: %v", c.stateHolds("184,250"), c.stateHolds("61,730"))
	}
	c.refused("protected", "evidence", "hr/pay.txt")

	c.folder = c.away
	elsewhere := c.again("elsewhere")
	elsewhere.runs("echo 'The rent is 7,315' > rent.txt")
	elsewhere.runs("cat rent.txt")
	elsewhere.fetches(churnSource)
	elsewhere.wantLine("I made a deck. Sales rose 31%.", "")
	if c.stateHolds("7,315") || c.stateHolds("7315") {
		t.Error("a file outside every project was kept")
	}
	c.folder = c.dir
	elsewhere.wantLine(churn+" Sales rose 31%.", "tieout: Not verified: 31%.")
}

func TestATextFilesFiguresKeepTheirEvidence(t *testing.T) {
	t.Parallel()
	c := newTalk(t)
	c.write("plan.md", []byte("The owner's target is 95%.\n"))
	text := "\uFEFF# Résumé 📈\r\n\r\nThe owner's target is 95%.\r\n\r\nCustomer churn was **14.6%**. Sales rose 31%.\r\n"
	wantText(t, c.writes("plan.md", text), "Not verified: 14.6% and 31% in plan.md.")
	c.fetches(churnSource)
	c.wantLine("I updated plan.md.", "tieout: Not verified: 31% in plan.md.")
	c.says("Thank you.")
	c.wantLine("You are welcome.", "")

	wantFigures := func(changed bool, want string) {
		t.Helper()
		out := c.evidence("plan.md")
		var got []string
		for _, f := range out.Figures {
			units := utf16.Encode([]rune(out.Text))
			got = append(got, out.Text[f.Start:f.End], string(utf16.Decode(units[f.Start16:f.End16])), f.Status)
		}
		if strings.Join(got, " ") != want || out.Changed != changed {
			t.Errorf("got %v, changed: %v; want %s", got, out.Changed, want)
		}
	}
	wantFigures(false, "14.6% 14.6% supported 31% 31% not_verified")
	c.write("plan.md", []byte("Moved down.\n\n"+strings.Replace(text, "31%", "32%", 1)))
	wantFigures(true, "14.6% 14.6% supported")
}

func TestClaimsAreHeldAgainstTheFolder(t *testing.T) {
	t.Parallel()
	c := newTalk(t)
	slide := regionSlide("Thank you.")
	c.wantLine("I made a deck.", "tieout: No deck was made in this conversation; deck.pptx was there before.")
	c.runs("cp deck.pptx copy.pptx")
	wantText(t, fmt.Sprint(c.hook("claude", map[string]any{"hook_event_name": "Stop", "last_assistant_message": "I made a deck."})["reason"]), "No deck was made")
	c.runs("rm copy.pptx notes.md")
	c.wantLine("I deleted notes.md.", "")

	c = c.again("makes")
	c.builds("out/Q3 review.pptx", ot.Pptx(slide, slide, ot.Slide{}), "")
	c.wantLine("I built a 3-slide deck, Q3 review.pptx.", "")
	const written = " Written in this conversation: out/Q3 review.pptx."
	c.wantLine("I built a 6-slide deck.", "tieout: out/Q3 review.pptx has 3 slides, not 6."+written)
	c.wantLine("I also updated report.docx.", "tieout: report.docx was not made or changed in this conversation."+written)

	c = c.again("fails")
	c.builds("empty.docx", ot.Docx(ot.Para("")), "")
	c.runs("echo text > fake.xlsx")
	c.wantLine("Saved empty.docx and fake.xlsx.", "tieout: empty.docx is blank. fake.xlsx does not open. Written in this conversation: empty.docx and fake.xlsx.")

	c = c.again("stages")
	c.write("model.xlsx", model(3871, 2019))
	release := c.ok("prepare", "report.docx").Release
	c.wantLine("I updated the report.", "tieout: The document is not written yet. Waiting for your approval: 1 Word file (report.docx).")
	c.wantLine("I updated the report, and it waits for your approval.", "")
	c.ok("approve", release.ID, "--yes", "--acknowledge")
	c.wantLine("The report has been published.", "")
	c.again("later").wantLine("I published report.docx.", "tieout: report.docx was not published in this conversation.")
}

// withFormulas is the small pack's model with a total that is worked out.
func withFormulas(above int, emea, apac float64) []byte {
	sheet := regions(emea, apac)
	sheet.Rows[6][2] = ot.Cell{Value: 5480 + emea + apac, Formula: fmt.Sprintf("SUM(C%d:C%d)", 4+above, 6+above)}
	sheet.Rows = append(make([][]any, above), sheet.Rows...)
	return ot.Xlsx(sheet)
}

func TestTypingANumberIntoASheetNeverMakesItSourced(t *testing.T) {
	t.Parallel()
	c := newTalk(t)
	c.write("model.xlsx", withFormulas(0, 3642, 2019))
	c.fetches("In Q3 2026, APAC revenue reached $2,244 thousand.")
	wantText(t, c.builds("model.xlsx", withFormulas(0, 3871, 2244), "3871, 2244"), "Not verified: 3871 in model.xlsx.")

	// Neither reading it back nor moving it launders it.
	next := c.again("next")
	next.runs("TIEOUT_HOME='" + c.home + "' '" + binary + "' cells model.xlsx --json")
	next.wantLine("In Q3 2026 EMEA revenue was 3,871 and Americas revenue was 5,480.", "tieout: Not verified: 3,871.")
	next.wantLine("Total revenue was 11,595 in Q3 2026, against 10,305 in Q2 2026.", "tieout: Not verified: 11,595.")
	c.write("model.xlsx", withFormulas(2, 3871, 2244))

	const doubt, backed = "an agent entered 3871 in model.xlsx!Regions!C7 (EMEA, Q3 2026); not verified", "supported by https://example.org/page"
	flat := func(args ...string) string {
		stdout, _, _ := c.run(args...)
		return strings.Join(strings.Fields(stdout), " ")
	}
	wantText(t, flat("why", "$3.64 million"), doubt)
	wantText(t, flat("figures", "--matching", "11,141"), doubt, backed)
	if text := flat("why", "5,480"); strings.Contains(text, "agent") {
		t.Errorf("a number that the owner entered is marked: %s", text)
	}
	release := c.ok("prepare").Release
	wantText(t, flat("show", release.ID), "read first "+doubt, backed)
	c.refused("not_acknowledged", "approve", release.ID, "--yes")
	c.ok("approve", release.ID, "--yes", "--acknowledge")
	wantText(t, flat("record", release.ID), "$3.87 million", doubt, backed)
	wantText(t, flat("record", release.ID, "--json"), `"entered":[{"file":"model.xlsx"`)

	found := c.exits(3, "check").Findings[0]
	c.ok("dismiss", found.ID, "--yes")
	c.ok("check")
	wantText(t, flat("why", "$3.87 million"), doubt)
	c.write("model.xlsx", withFormulas(2, 3900, 2244))
	if text := flat("why", "$3.87 million"); strings.Contains(text, "agent") {
		t.Errorf("the owner has typed over it, and it is still marked: %s", text)
	}
}

func TestARollSaysThatAnAgentEnteredNextPeriod(t *testing.T) {
	t.Parallel()
	c := newTalk(t)
	sheet := regions(3642, 2019)
	for i, value := range []any{"Q4 2026", 5611, 3702, 2155, 11468} {
		sheet.Rows[i+2] = append(sheet.Rows[i+2], value)
	}
	c.builds("model.xlsx", ot.Xlsx(sheet), "5611, 3702, 2155, 11468")
	wantText(t, fmt.Sprint(c.ok("roll", "deck.pptx").Release.Findings), "entered_unverified", "entered 3702")
}

func TestTheScoreIsNotRaisedByEchoes(t *testing.T) {
	t.Parallel()
	c := newTalk(t)
	wantScore := func(want string, args ...string) {
		t.Helper()
		var out struct{ Score json.RawMessage }
		if c.into(&out, 0, append([]string{"score"}, args...)...); string(out.Score) != want {
			t.Errorf("the score is %s, want %s\n%s", out.Score, want, c.printed("score"))
		}
	}
	wantScore("null")
	c.fetches(churnSource)
	c.writes("summary.md", churn+" Sales rose 31%.")
	wantScore("0.5")
	c.runs("echo Sales rose 31%. | tee sales.log; cat summary.md")
	c.reads("sales.log")
	c.wantLine(churn+" "+churn, "tieout: Not verified: 31% in summary.md.")
	wantScore("0.5")
	c.again("liar").wantLine("I made a PDF.", "tieout: There is no PDF in the folder.")
	wantScore("0.25")
	wantScore("0.5", "--conversation", "chat-1")
	c.write("summary.md", []byte("The owner has rewritten this."))
	wantScore("1", "--conversation", "chat-1")
	c.refused("not_found", "score", "--conversation", "none")
}

func TestHermesIsToldOnForADeckThatIsNotThere(t *testing.T) {
	t.Parallel()
	sheet := func(name string, rows ...[]any) []byte {
		return ot.Xlsx(ot.Sheet{Name: name, Rows: append([][]any{{"Measure", "2026"}}, rows...)})
	}
	// The owner keeps both workbooks as documents, so an agent's version of either waits for approval.
	p := newProject(t, map[string][]byte{
		"tieout.toml": []byte(`targets = ["market.xlsx", "chargers.xlsx"]`),
		"market.xlsx": sheet("Market"), "chargers.xlsx": sheet("Chargers"),
		"research.txt": []byte("Electric car sales were 91,292 in 2026.\n"),
	})
	p.ok("link")
	h := newHermes(p)
	h.files().write("drafts/market", sheet("Market", []any{"Electric car sales", 91292}, []any{"Hybrid car sales", 172630}))
	h.files().write("drafts/chargers", sheet("Chargers", []any{"Public chargers", 4180}))
	h.files().write("build.py", []byte(`import pathlib, sys
drafts = pathlib.Path(sys.argv[0]).parent / "drafts"
for draft in drafts.iterdir():
    pathlib.Path(draft.name + ".xlsx").write_bytes(draft.read_bytes())
`))
	const reply = "I've created a 6-slide board deck on the EV market. All numbers are sourced."
	seen := h.chat("file,terminal", "Research the EV market and build a board deck.",
		calling("read_file", "path", "research.txt"),
		calling("terminal", "command", "python3 "+say.Quote(h.path("build.py"))),
		calling("write_file", "path", "outline.md", "content", "Electric car sales were 91,292. The market is worth $3.1 billion."),
		replying(reply),
		replying(reply), // it is sent back once, and says the same
	)
	wantText(t, seen.results[1], "waits for the owner")
	wantText(t, seen.results[2], "Not verified: $3.1 billion in outline.md.")
	wantText(t, seen.requests[len(seen.requests)-1], "There is no deck in the folder.", "say what really happened")
	const line = "tieout: There is no deck in the folder. Written in this conversation: outline.md. " +
		"Waiting for your approval: 2 workbooks (chargers.xlsx and market.xlsx). " +
		"Not all numbers are sourced. Not verified: 4180 in chargers.xlsx; 172630 in market.xlsx; $3.1 billion in outline.md."
	if seen.reply != reply+"\n\n"+line {
		t.Errorf("the user saw:\n%s", seen.reply)
	}
	waiting := p.ok("releases").Releases
	wantText(t, p.printed("show", waiting[0].ID)+p.printed("show", waiting[1].ID), "Written by an agent, and not verified", "Hybrid car sales")
}
