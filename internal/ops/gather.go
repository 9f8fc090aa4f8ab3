package ops

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/draw"
	"github.com/tieout/tieout/internal/evidence"
	"github.com/tieout/tieout/internal/proof"
	"github.com/tieout/tieout/internal/proof/claims"
	"github.com/tieout/tieout/internal/proof/passage"
	"github.com/tieout/tieout/internal/room"
	"github.com/tieout/tieout/internal/say"
)

// The steps in this file gather a conversation's evidence. Until it comes to a
// project, only what the owner says and what the web gives is kept: research often
// comes before the folder is registered, but other folders are none of tieout's business.

// hearOwner keeps what the owner says.
func hearOwner(_ context.Context, f *follower) error {
	// A sub-agent is instructed by its parent, a schedule may have been written by an agent,
	// and hosts pass on what background work has printed as if the user had said it.
	text := strings.TrimSpace(f.Text[:min(len(f.Text), proof.MaxText)])
	isNotice := func(start string) bool { return strings.HasPrefix(text, start) }
	if f.Platform == "subagent" || slices.ContainsFunc([]string{"[ASYNC", "[IMPORTANT", "<task-notification", "Stop hook"}, isNotice) {
		return f.noteTyped(text)
	}
	turn := evidence.Event{Turn: true}
	if last := text[strings.LastIndex(text, "\n")+1:]; f.project.ID != "" && len(last) <= 200 && !passage.LooksSecret(last) {
		turn.Question = last
	}
	if err := f.note(turn); err != nil || f.Platform == "cron" {
		return err
	}
	return f.keep(passage.Said(text), false)
}

// adoptSubagent pools a sub-agent's evidence with its parent's. What it read counts, and what it only says does not.
func adoptSubagent(_ context.Context, f *follower) error {
	if f.Subagent.ID == "" {
		return nil
	}
	return errors.Join(f.conversation.Adopt(f.Subagent.ID), f.noteTyped(f.Subagent.Goal))
}

func (f *follower) noteTyped(text string) error {
	if f.project.ID == "" {
		return nil
	}
	return f.conversation.NoteTyped(passage.Numbers(text))
}

func (f *follower) keep(passages []passage.Passage, mayEcho bool) error {
	return f.conversation.Keep(passage.Omit(passages, passage.LooksSecret), mayEcho)
}

// keepTold keeps, as the owner's word, what the Room gives the model. The same text is kept once.
func (f *follower) keepTold(contents room.Contents) error {
	var passages []passage.Passage
	add := func(where, text string) {
		passages = append(passages, passage.Cut(passage.Origin{Tool: passage.Owner, Where: where}, text)...)
	}
	for _, in := range contents.Instructions {
		add(in.File+", which you authorised", in.Text)
	}
	for _, m := range contents.Memories {
		if m.InUse() {
			add("a memory that you approved", m.Text)
		}
	}
	for _, s := range contents.Sources {
		if s.Verified && s.Kind == room.Note {
			add("your note in the Room", s.Ref)
		}
	}
	told := blob.Hash(fmt.Appendf(nil, "%#v", passages))
	if len(passages) == 0 || slices.ContainsFunc(f.journal, func(e evidence.Event) bool { return e.Told == told }) {
		return nil
	}
	return errors.Join(f.keep(passages, false), f.note(evidence.Event{Told: told}))
}

// announceCall lets one of tieout's own tools find the conversation that calls it.
func announceCall(ctx context.Context, c *hookCall) error {
	if c.Tool.Kind != OwnTool {
		return nil
	}
	return following(func(_ context.Context, f *follower) error { return f.conversation.BeginCall() })(ctx, c)
}

// gatherEvidence keeps what a tool call typed, read and wrote.
func gatherEvidence(ctx context.Context, f *follower) error {
	if f.Tool.Kind == OwnTool {
		if err := f.conversation.EndCall(); err != nil {
			return err
		}
	}
	typed := textsOf(f.Tool.Input)
	if isWebTool(f.Tool.Name) {
		return errors.Join(f.keepWeb(typed), f.noteResearch())
	}
	if f.project.ID == "" {
		return nil
	}
	in := f.inputsOf(typed)
	return errors.Join(f.keepTyped(ctx, in, typed), f.keepResult(ctx, in, typed), f.noteChanges(in), f.checkChanged(ctx, in))
}

// keepTyped notes the numbers of a call, and of the agent's programs that it runs. Those meant for a protected file are its contents.
func (f *follower) keepTyped(ctx context.Context, in inputs, typed string) error {
	if f.Tool.Kind == ReadingTool && !repeatsAgent(f.Tool.Name) && !isPrompted(f.Tool.Name) {
		return nil
	}
	if f.Tool.Kind == FileTool {
		if err := f.loadRules(ctx); err != nil || slices.ContainsFunc(in.named, func(path string) bool { return protects(f.watched, path) }) {
			return err
		}
	}
	return f.noteTyped(typed + "\n" + in.programs)
}

// keepResult keeps a result that draws on something which the agent did not make up. The text of a program is the source of no figure.
func (f *follower) keepResult(ctx context.Context, in inputs, typed string) error {
	isProgram := len(in.files) > 0 && !in.wide && !slices.ContainsFunc(in.files, func(path string) bool { return !isProgramFile(path) })
	if !in.grounded || isProgram || f.Tool.Failed || repeatsAgent(f.Tool.Name) {
		return nil
	}
	passages := passage.Cut(passage.Origin{Tool: f.Tool.Name, Where: in.where}, f.resultText(ctx, in))
	if !in.mayEcho && f.Tool.Kind != ReadingTool {
		passages = blanked(passages, typed)
	}
	if len(passages) == 0 {
		return nil
	}
	if err := f.loadRules(ctx); err != nil {
		return err
	}
	err := f.keep(f.withoutProtected(in, passages), in.mayEcho)
	if in.fetches && !in.wide || f.Tool.Kind == OwnTool || f.Tool.Kind == UnknownTool || slices.ContainsFunc(in.files, isData) {
		err = errors.Join(err, f.noteResearch())
	}
	return err
}

// resultText returns what a tool showed the model. Claude Code shows it a PDF file as the file itself.
func (f *follower) resultText(ctx context.Context, in inputs) string {
	text := f.Tool.Result
	if f.Tool.Name == "Read" && len(in.files) == 1 && claims.KindOf(in.files[0]) == claims.PDF {
		data, _ := disk.Read(in.files[0]) // what cannot be read is no evidence
		text, _ = draw.Open(f.home).TextOfPDF(ctx, data)
	}
	return text[:min(len(text), evidence.MaxResult)]
}

func (f *follower) noteResearch() error {
	if f.hasResearched() {
		return nil
	}
	return f.note(evidence.Event{Research: true})
}

func isData(path string) bool {
	kind := claims.KindOf(path)
	return kind != claims.Other && kind != claims.Document
}

func blanked(passages []passage.Passage, typed string) []passage.Passage {
	numbers := passage.Typed{}
	numbers.Add(passage.Numbers(typed), 0)
	return numbers.Blank(passages, 0)
}

// textsOf returns all that a tool's input holds, but for the numbers that only page a result.
func textsOf(input json.RawMessage) string {
	var texts strings.Builder
	var add func(value any)
	add = func(value any) {
		switch value := value.(type) {
		case string:
			texts.WriteString(value + "\n")
		case json.Number:
			add(value.String())
		case []any:
			for _, item := range value {
				add(item)
			}
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				if !slices.Contains([]string{"limit", "offset", "timeout", "char_limit", "paragraph", "project", "workdir"}, key) {
					add(value[key])
				}
			}
		}
	}
	var all any
	decoder := json.NewDecoder(strings.NewReader(string(input)))
	decoder.UseNumber()
	_ = decoder.Decode(&all) // no input has no text
	add(all)
	return texts.String()
}

func isWebTool(name string) bool {
	return slices.Contains([]string{"web_search", "web_extract", "x_search", "WebSearch", "WebFetch", "browser_navigate"}, name)
}

// repeatsAgent tells the tools that give back what an agent has said, or that say nothing of the world.
func repeatsAgent(name string) bool {
	return slices.Contains([]string{"todo", "memory", "session_search", "read_terminal", "TodoWrite", "ExitPlanMode", "Glob", "LS", "ToolSearch", "Skill"}, name) ||
		slices.ContainsFunc([]string{"Task", "kanban_", "skill", "tool_", "cronjob"}, func(family string) bool { return strings.HasPrefix(name, family) })
}

// isPrompted tells the reading tools whose results repeat what the agent asked them.
func isPrompted(name string) bool {
	return slices.Contains([]string{"clarify", "AskUserQuestion", "vision_analyze", "video_analyze", "browser_vision"}, name)
}

// keepWeb keeps a page or the results of a search. A number that was searched
// for counts if a result has it, but not in a line that only repeats the search.
func (f *follower) keepWeb(typed string) error {
	if f.Tool.Failed {
		return nil
	}
	address := passage.ReadScript(typed).Address
	passages := passage.Cut(passage.Origin{Tool: f.Tool.Name, Where: say.Clip(address, 200)}, f.Tool.Result[:min(len(f.Tool.Result), evidence.MaxResult)])
	if strings.Contains(strings.ToLower(f.Tool.Name), "search") {
		query, _, _ := strings.Cut(strings.ToLower(typed), "\n")
		repeats := func(line string) bool {
			line = strings.ToLower(line)
			return query != "" && strings.Contains(line, query) && (strings.Contains(line, "search") || strings.Contains(line, "result"))
		}
		return f.keep(passage.Omit(passages, repeats), false)
	}
	if unescaped, err := url.PathUnescape(typed); err == nil {
		typed = unescaped
	}
	// A page on this machine may be the agent's own, and is no more tieout's business than a file is.
	isLocal := address == "" || strings.Contains(address, "//localhost") || strings.Contains(address, "//127.") || strings.Contains(address, "//0.0.0.0")
	if isLocal && f.project.ID == "" {
		return nil
	}
	return f.keep(blanked(passages, typed), isLocal)
}

// noteChanges adds the files that a call changed to the journal.
func (f *follower) noteChanges(in inputs) error {
	// A build or a checkout may change thousands, and every later call reads the journal.
	const mostOthers = 50
	var events []evidence.Event
	others := 0
	for _, c := range f.changed {
		if isHousekeeping(c.File) {
			continue
		}
		e := evidence.Event{Project: c.Project, File: c.File, Change: c.Change, PutBack: c.PutBack, Before: c.Before, After: c.After, Fetched: in.fetches}
		// All that a file tool adds to a file is typed, and so is known for what it is.
		e.Invented = !in.grounded && (c.Change == "created" || f.Tool.Kind != FileTool) && c.Change != "deleted"
		if e.Change == "created" && isCopy(e.Path(), in.files) {
			e.Change = "copied"
		}
		if claims.KindOf(c.File) == claims.Other {
			if others++; others > mostOthers {
				continue
			}
		}
		events = append(events, e)
	}
	for _, path := range in.fresh {
		if _, err := f.project.Relative(path); err != nil && f.Tool.Kind.CanWrite() && !slices.ContainsFunc(f.journal, func(e evidence.Event) bool { return e.File == path }) {
			events = append(events, evidence.Event{File: path, Change: "created", Invented: !in.grounded})
		}
	}
	return f.note(events...)
}

// isCopy reports whether a file has just the contents of one of some others.
func isCopy(path string, others []string) bool {
	info, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(others, func(other string) bool {
		if theirs, err := os.Stat(other); err != nil || theirs.Size() != info.Size() {
			return false
		}
		a, errA := disk.Read(path)
		b, errB := disk.Read(other)
		return errA == nil && errB == nil && slices.Equal(a, b)
	})
}
