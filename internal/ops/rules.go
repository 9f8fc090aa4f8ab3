package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/guard"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/store"
	"github.com/tieout/tieout/internal/tripwire"
)

// rulesKind changes a project's protection rules. Its body is a RulesChange, so two that wait can both be approved.
const rulesKind approval.Kind = "protection"

// watched returns the project as the guard sees it.
func (w *workspace) watched() (tripwire.Watched, error) {
	home, err := w.session.home()
	if err != nil {
		return tripwire.Watched{}, err
	}
	rows, err := w.store.GuardedProjects()
	at := slices.IndexFunc(rows, func(row store.Guarded) bool { return row.ID == w.ID })
	if err != nil || at < 0 {
		return tripwire.Watched{}, cmp.Or(err, noProject(w.Root))
	}
	return watchedOf(home, rows[at], rows)
}

func (w *workspace) guardFolder() string {
	home, _ := w.session.home() // the store could not have been opened without one
	return guardFolder(home, w.ID)
}

// writeAsOwner keeps the tripwire from undoing a write to a protected file that is no release.
func (w *workspace) writeAsOwner(file string, write func() error) error {
	return tripwire.WriteAsOwner(w.guardFolder(), w.Root, file, write)
}

// RuleBook is a project's protection rules, and the files that they come to.
type RuleBook struct {
	Project project.Project `json:"project"`
	guard.Rules
	// Always are the patterns that cannot be taken away.
	Always []string `json:"always"`
	// ManagedFiles and ProtectedFiles are those on the disk now that an agent may not change.
	ManagedFiles   []string `json:"managed_files"`
	ProtectedFiles []string `json:"protected_files"`
	// Limits are those that the tripwire has reached in this project.
	Limits []string `json:"limits"`
}

// ShowRules reads the rules. It also gives the sandbox the files that must stay read-only.
var ShowRules = declare("rules", Reader, "List the project's protection rules, and the managed and protected files that an agent may not change.",
	inWorkspace(func(_ context.Context, w *workspace, _ None) (out RuleBook, err error) {
		watched, err := w.watched()
		if err != nil {
			return out, err
		}
		baseline, err := tripwire.Open(w.guardFolder(), w.Root, policyOf(watched))
		if err != nil {
			return out, err
		}
		defer baseline.Close()
		out = RuleBook{Project: w.Project, Rules: watched.Rules, Always: guard.Always()}
		files := baseline.Files()
		for _, file := range slices.Sorted(maps.Keys(files)) {
			switch files[file] {
			case guard.Managed:
				out.ManagedFiles = append(out.ManagedFiles, file)
			case guard.Protected:
				out.ProtectedFiles = append(out.ProtectedFiles, file)
			default:
			}
		}
		out.Limits = baseline.Limits()
		return out, nil
	}))

// RulesChange is a change to the rules.
type RulesChange struct {
	Protect   []string `json:"protect,omitempty"`
	Unprotect []string `json:"unprotect,omitempty"`
	// AskBeforeBulkRemoval, if given, switches that question on or off.
	AskBeforeBulkRemoval *bool `json:"ask_before_bulk_removal,omitempty"`
}

// ProposeRules puts a change of the rules to the owner.
var ProposeRules = declare("propose_rules", Agent, "Propose to protect files, to stop protecting them, or to switch the question before bulk removals. The owner decides.",
	inWorkspace(func(ctx context.Context, w *workspace, in RulesChange) (out Proposal, err error) {
		watched, err := w.watched()
		if err != nil {
			return out, err
		}
		change, err := in.needed(watched.Rules)
		if err == nil {
			_, err = change.applied(watched.Rules)
		}
		if err != nil {
			return out, err
		}
		return w.proposeMatter(ctx, rulesKind, change.summary(), change)
	}))

// needed returns the part of a change that would make a difference, with its patterns as they are stored.
func (c RulesChange) needed(rules guard.Rules) (needed RulesChange, err error) {
	if len(c.Protect)+len(c.Unprotect) > guard.MaxPatterns {
		return needed, errTooManyPatterns()
	}
	for _, typed := range c.Protect {
		pattern, err := guard.CleanPattern(typed)
		if err != nil {
			return needed, err
		}
		if !hasPattern(slices.Concat(rules.Protected, guard.Always(), needed.Protect), pattern) {
			needed.Protect = append(needed.Protect, pattern)
		}
	}
	for _, typed := range c.Unprotect {
		pattern, _ := guard.CleanPattern(typed) // one that is no pattern is not among the rules
		if !hasPattern(rules.Protected, pattern) {
			return needed, problem.New("not_found", "%q is not among the rules that can be taken away", typed).WithHint("see them with: tieout rules")
		}
		needed.Unprotect = append(needed.Unprotect, pattern)
	}
	if c.AskBeforeBulkRemoval != nil && *c.AskBeforeBulkRemoval != rules.AskBeforeBulkRemoval {
		needed.AskBeforeBulkRemoval = c.AskBeforeBulkRemoval
	}
	if needed.summary() == "" {
		return needed, problem.New("nothing_to_do", "the rules say that already").WithHint("see them with: tieout rules")
	}
	return needed, nil
}

func hasPattern(patterns []string, pattern string) bool {
	return slices.ContainsFunc(patterns, func(other string) bool { return project.SameName(other, pattern) })
}

func errTooManyPatterns() error {
	return problem.New("too_many_rules", "a project may have %d patterns", guard.MaxPatterns).WithHint("protect a folder, such as contracts/, in place of its files")
}

func (c RulesChange) applied(rules guard.Rules) (guard.Rules, error) {
	rules.Protected = slices.DeleteFunc(slices.Clone(rules.Protected), func(pattern string) bool {
		return hasPattern(slices.Concat(c.Unprotect, c.Protect), pattern)
	})
	if rules.Protected = append(rules.Protected, c.Protect...); len(rules.Protected) > guard.MaxPatterns {
		return rules, errTooManyPatterns()
	}
	if c.AskBeforeBulkRemoval != nil {
		rules.AskBeforeBulkRemoval = *c.AskBeforeBulkRemoval
	}
	return rules, nil
}

func (c RulesChange) summary() string {
	var parts []string
	if len(c.Protect) > 0 {
		parts = append(parts, "protect "+say.List(c.Protect))
	}
	if len(c.Unprotect) > 0 {
		parts = append(parts, "stop protecting "+say.List(c.Unprotect))
	}
	if ask := c.AskBeforeBulkRemoval; ask != nil {
		parts = append(parts, map[bool]string{true: "ask", false: "stop asking"}[*ask]+" before bulk removals")
	}
	return strings.Join(parts, "; ")
}

func rulesMatter() matterKind { return declareMatter(rulesKind, showRulesChange, prepareRulesChange) }

func showRulesChange(c RulesChange) (sections []Section) {
	if len(c.Protect) > 0 {
		sections = append(sections, Section{"Agents may no longer change", strings.Join(c.Protect, "\n"), Verbatim})
	}
	if len(c.Unprotect) > 0 {
		sections = append(sections, Section{"Agents may change, without asking you", strings.Join(c.Unprotect, "\n"), Warning})
	}
	if ask := c.AskBeforeBulkRemoval; ask != nil && *ask {
		sections = append(sections, Section{"Bulk removals", "You are asked before an agent removes a folder, or five or more files.", Prose})
	} else if ask != nil {
		sections = append(sections, Section{"Bulk removals", "An agent may remove folders without asking you. Before-images are still kept.", Warning})
	}
	return sections
}

func prepareRulesChange(_ context.Context, w *workspace, c RulesChange) (effect, error) {
	watched, err := w.watched()
	if err != nil {
		return nil, err
	}
	rules, err := c.applied(watched.Rules)
	if err != nil {
		return nil, err
	}
	body, err := json.Marshal(withLists(rules))
	return func(tx store.Tx, _ approval.Proposal) error { return tx.PutRules(w.ID, body) }, err
}
