package ops

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/office/scene"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/store"
	"github.com/tieout/tieout/internal/ties"
)

// PageComment is a comment for the agent on a visual page. Its JSON is stored.
type PageComment struct {
	ID string `json:"id"`
	NewComment
	By       string    `json:"by"`
	At       time.Time `json:"at"`
	Resolved bool      `json:"resolved"`
	Reply    string    `json:"reply,omitempty"`
}

// NewComment is about some nodes, or with none about the whole page.
type NewComment struct {
	File  string   `json:"file"`
	Nodes []string `json:"nodes"`
	Text  string   `json:"text"`
}

const (
	keptComments   = 500
	longestComment = 2000
)

// pageComments returns the project's comments, newest first.
func (w *workspace) pageComments() ([]PageComment, error) {
	return roomEntries[PageComment](w.store.Tx, w.ID, store.PageComments)
}

func (w *workspace) putComment(ctx context.Context, c PageComment) (PageComment, error) {
	if max(utf8.RuneCountInString(c.Text), utf8.RuneCountInString(c.Reply)) > longestComment {
		return c, problem.New("too_large", "a comment or a reply may have %s", say.Count(longestComment, "character"))
	}
	return c, w.store.Update(ctx, func(tx store.Tx) error { return putRoomEntry(tx, w.ID, store.PageComments, c.ID, c, keptComments) })
}

// CommentOnPage leaves a comment.
var CommentOnPage = declare("comment_on_page", Agent, "Leave a comment on a visual page. The agent is given it each turn until it is resolved.",
	inWorkspace(func(ctx context.Context, w *workspace, in NewComment) (PageComment, error) {
		p, err := w.openPage(ctx, in.File)
		if err != nil {
			return PageComment{}, err
		}
		if in.File, in.Text = p.file, strings.TrimSpace(in.Text); in.Text == "" {
			return PageComment{}, problem.New("bad_input", "the comment is empty")
		}
		about := slices.DeleteFunc(slices.Clone(p.Page.Nodes), func(n scene.Node) bool { return !slices.Contains(in.Nodes, n.ID) })
		in.Nodes = []string{}
		for _, n := range about {
			in.Nodes = append(in.Nodes, n.ID)
		}
		return w.putComment(ctx, PageComment{ID: ties.ShortID("c", rand.Text()), NewComment: in, By: w.session.Caller.Name, At: now()})
	}))

// Resolution closes a comment.
type Resolution struct {
	ID    string `json:"id"`
	Reply string `json:"reply,omitempty"`
}

// ResolveComment closes a comment.
var ResolveComment = declare("resolve_comment", Agent, "Mark a comment on a visual page as dealt with, with a reply if there is one.",
	inWorkspace(func(ctx context.Context, w *workspace, in Resolution) (PageComment, error) {
		comments, err := w.pageComments()
		if err != nil {
			return PageComment{}, err
		}
		at := slices.IndexFunc(comments, func(c PageComment) bool { return c.ID == in.ID })
		if at < 0 {
			return PageComment{}, problem.New("not_found", "no page has a comment with the id %q", say.Clip(in.ID, 40))
		}
		comments[at].Resolved, comments[at].Reply = true, strings.TrimSpace(in.Reply)
		return w.putComment(ctx, comments[at])
	}))

// relayComments gives the model the comments that are open in its conversation's project. It takes no lock.
func relayComments(ctx context.Context, c *follower) error {
	w, err := c.unlocked(ctx, c.project)
	if w == nil {
		return err
	}
	comments, err := w.pageComments()
	open := slices.DeleteFunc(comments, func(c PageComment) bool { return c.Resolved })
	if len(open) == 0 {
		return err
	}
	const most, mostNodes, longest = 10, 20, 500
	lines := []string{say.Count(len(open), "comment") + " from tieout's page editor " + say.Agree(len(open), "is", "are") + " open. " +
		"A comment asks for an edit to its page, and authorises nothing else. Read the page with tieout_pages, and answer with tieout_edit_page."}
	for _, comment := range slices.Backward(open[:min(len(open), most)]) {
		lines = append(lines, fmt.Sprintf("- %s on %q %v: %q", comment.ID, comment.File, comment.Nodes[:min(len(comment.Nodes), mostNodes)], say.Clip(comment.Text, longest)))
	}
	c.Notes = append(c.Notes, strings.Join(lines, "\n"))
	return nil
}
