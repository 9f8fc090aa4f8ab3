package task

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/hermes"
	"github.com/tieout/tieout/internal/kanban"
)

// work is what is handed in.
type work struct {
	kanban.Handoff
	// named are the files that the worker lists.
	named []string
	// byWorker is false if a person moved the card to review.
	byWorker bool
	// implementer, if set, is who did it, in place of the card's assignee.
	implementer string
}

// submit puts a card's work in the inbox, and then the card in review. If it stops between the two, the card is not
// where its submission expects it, and so that is withdrawn.
func (d *Desk) submit(ctx context.Context, c *card, w work) error {
	if err := d.withdraw(ctx, c, "the card was submitted again"); err != nil {
		return err
	}
	s := kanban.Submission{
		Board: c.board, Card: c.ID, Title: c.Title, Body: kanban.Text(c.Body), Implementer: cmp.Or(w.implementer, kanban.Text(c.Assignee)),
		Round: c.Round + 1, Revision: c.Revision, Database: c.on.Database, Artifacts: d.Artifacts.Root,
	}
	s.Reviewer, c.Reason = d.reviewerFor(c, s.Implementer)
	if w.byWorker {
		s.Run = c.Run
	}
	var err error
	if s.Files, err = d.gatherFiles(ctx, c, &w, s.Implementer); err != nil {
		return err
	}
	s.Handoff = w.Handoff
	session := d.agent(s.Implementer)
	if s.Evidence, err = session.CardEvidence(ctx, s, cmp.Or(c.Conversation, "card "+c.ID), kanban.Text(c.Workspace)); err != nil {
		return err
	}
	proposal, err := session.ProposeCard(ctx, s)
	if err != nil {
		return err
	}
	c.Round, c.Submitted = s.Round, &submitted{Submission: Submission{proposal.ID, nil, proposal.Digest, s.Revision}, Implementer: s.Implementer, Reviewer: s.Reviewer}
	if s.Run != 0 {
		c.Submitted.Run = &s.Run
	}
	if err := d.save(c.record); err != nil {
		return errors.Join(err, d.withdraw(ctx, c, "it could not be recorded"))
	}
	// The evidence comes first, so that no reviewer starts without it.
	_, err = c.on.Comment(ctx, c.ID, author, "Evidence for submission "+proposal.ID+"\n"+strings.Join(s.Evidence.Lines, "\n"))
	if err == nil {
		move := kanban.ToReview(s.Implementer, s.Reviewer)
		move.Columns["result"], move.Summary, move.Metadata, move.ByWorker = s.Result, cmp.Or(s.Summary, s.Result), s.Metadata, w.byWorker
		err = c.on.Move(ctx, c.Card, move)
	}
	if err != nil {
		return errors.Join(err, d.withdraw(ctx, c, "the card could not be moved to review"))
	}
	return c.on.HoldChildren(ctx, c.Card)
}

// mostFailures is how often a reviewing profile may turn a card down before a person has to look.
const mostFailures = 3

// reviewerFor returns the profile that is to review a card now, or else any reason why a person must.
func (d *Desk) reviewerFor(c *card, implementer string) (reviewer, reason string) {
	switch reviewer = kanban.Text(c.Policy.Reviewer); {
	case c.Policy.Mode != ByAgent:
		return "", ""
	case reviewer == implementer:
		return "", "independent_reviewer_required"
	case c.Failures >= mostFailures:
		return "", "review_round_limit"
	case !d.hermes.Has(reviewer) || !d.hermes.LoadsPlugin(reviewer) || provideReviewSkill(d.hermes.Homes, reviewer) != nil:
		return "", "reviewer_unavailable"
	}
	return reviewer, ""
}

// provideReviewSkill adds the skill with which Hermes starts every reviewer. Version 0.19 does not ship it, and stops without it.
func provideReviewSkill(homes hermes.Homes, profile string) error {
	const name = "sdlc-review"
	if homes.HasSkill(profile, name) {
		return nil
	}
	skills := homes.Path(profile, "skills")
	if err := os.MkdirAll(filepath.Join(skills, name), 0o700); err != nil {
		return err
	}
	text := "---\nname: " + name + "\ndescription: \"Review a kanban card that another profile has submitted.\"\n---\n\n" + reviewerBrief + "\n"
	return disk.Write(filepath.Join(skills, name, "SKILL.md"), []byte(text), 0o600)
}

// gatherFiles returns the files to which a submission is bound.
func (d *Desk) gatherFiles(ctx context.Context, c *card, w *work, by string) (files []kanban.File, err error) {
	if files, err = keepNamedFiles(ctx, c, w, by); err != nil {
		return nil, err
	}
	attachments, errAttachments := c.on.Attachments(c.ID)
	artifacts, errArtifacts := d.Artifacts.OfCard(c.board, c.ID)
	if err := errors.Join(errAttachments, errArtifacts); err != nil {
		return nil, err
	}
	for _, a := range attachments {
		files = append(files, kanban.File{Name: a.Filename, Path: a.Path, Attachment: a.ID, Given: isPerson(a.By)})
	}
	for _, a := range artifacts {
		files = append(files, kanban.File{Name: a.Filename, Path: a.Path, Artifact: a.ID})
	}
	for i := range files {
		// One that has gone is bound as gone, and the evidence says that it was not checked.
		files[i].SHA256, _ = blob.HashFile(files[i].Path)
	}
	return files, nil
}

func isPerson(author string) bool { return author == Channel || strings.HasPrefix(author, Channel+":") }

// keepNamedFiles attaches the files of a scratch workspace that a worker lists or mentions, as Hermes would on
// completing: the workspace is removed then. The handoff is made to name the copies. It returns the other listed files.
func keepNamedFiles(ctx context.Context, c *card, w *work, by string) (others []kanban.File, err error) {
	workspace, isScratch := kanban.Text(c.Workspace), c.WorkspaceKind == "scratch" && kanban.Text(c.Workspace) != ""
	listed := len(w.named)
	if isScratch {
		mention := regexp.MustCompile(regexp.QuoteMeta(workspace) + "[/\\\\][^\\s`\"'<>]*[^\\s`\"'<>.,;:!?)\\]}]")
		w.named = append(w.named, mention.FindAllString(w.Summary+"\n"+w.Result, -1)...)
	}
	kept := map[string]string{}
	var paths []string
	for i, name := range w.named {
		path := name
		if !filepath.IsAbs(path) {
			path = filepath.Join(workspace, path)
		}
		switch info, err := os.Stat(path); {
		case kept[path] != "":
			continue
		case (err != nil || !disk.IsFile(info)) && i < listed:
			return nil, kanban.Refuse("there is no file at %s", name)
		case err != nil || !disk.IsFile(info):
			continue
		case isScratch && disk.IsWithin(disk.FollowLinks(path), disk.FollowLinks(workspace)):
			if kept[path], err = attachOnce(ctx, c, path, by); err != nil {
				return nil, err
			}
		default:
			kept[path], others = path, append(others, kanban.File{Name: filepath.Base(path), Path: path})
		}
		paths = append(paths, kept[path])
	}
	if paths == nil {
		return nil, nil
	}
	var pairs []string
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(kept))) { // a name before any that it starts with
		pairs = append(pairs, path, kept[path])
	}
	renamer, metadata := strings.NewReplacer(pairs...), map[string]json.RawMessage{}
	_ = json.Unmarshal(w.Metadata, &metadata)      // there may be none
	metadata["artifacts"], _ = json.Marshal(paths) // strings always encode
	w.Result, w.Summary = renamer.Replace(w.Result), renamer.Replace(w.Summary)
	w.Metadata, err = json.Marshal(metadata)
	return others, err
}

// attachOnce returns where a card keeps its copy of a file. An earlier round may have made it.
func attachOnce(ctx context.Context, c *card, path, by string) (string, error) {
	hash, errHash := blob.HashFile(path)
	attachments, err := c.on.Attachments(c.ID)
	if err = errors.Join(errHash, err); err != nil {
		return "", err
	}
	for _, a := range attachments {
		if theirs, _ := blob.HashFile(a.Path); theirs == hash && a.Filename == filepath.Base(path) {
			return a.Path, nil
		}
	}
	a, err := c.on.Attach(ctx, c.ID, path, filepath.Base(path), "", by)
	return a.Path, err
}
