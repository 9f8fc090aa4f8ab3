package kanban

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/store"
)

// The statuses of a card.
const (
	Triage    = "triage"
	Todo      = "todo"
	Scheduled = "scheduled"
	Ready     = "ready"
	Running   = "running"
	Blocked   = "blocked"
	Review    = "review"
	Done      = "done"
	Archived  = "archived"
)

// Statuses are in the order of a board's columns.
var Statuses = []string{Triage, Todo, Scheduled, Ready, Running, Blocked, Review, Done, Archived}

// Card is one task.
type Card struct {
	Brief
	Detail
	// Holder is the profile that Hermes would start for it. A card that waits for a person has none, whatever its Assignee.
	Holder string `json:"-"`
	// Run is the run in progress, or 0.
	Run int64 `json:"-"`
	// Attached changes whenever the card gains or loses an attachment.
	Attached string `json:"-"`
}

// Brief is what a board shows of a card.
type Brief struct {
	ID        string  `json:"id"`
	Title     string  `json:"title"`
	Status    string  `json:"status"`
	Body      *string `json:"body"`
	Assignee  *string `json:"assignee"`
	Priority  int64   `json:"priority"`
	Tenant    *string `json:"tenant"`
	Created   int64   `json:"created_at"`
	Started   *int64  `json:"started_at"`
	Summary   *string `json:"latest_summary"`
	WorkerPID *int64  `json:"worker_pid"`
	Heartbeat *int64  `json:"last_heartbeat_at"`
	Comments  int     `json:"comment_count"`
	Links     struct {
		Parents  int `json:"parents"`
		Children int `json:"children"`
	} `json:"link_counts"`
	Progress *Progress `json:"progress"`
}

// Progress counts a card's children.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// Detail is the rest of a card.
type Detail struct {
	Result        *string `json:"result"`
	CreatedBy     *string `json:"created_by"`
	Model         *string `json:"model_override"`
	Provider      *string `json:"provider_override"`
	Effort        *string `json:"reasoning_effort"`
	Completed     *int64  `json:"completed_at"`
	LastFailure   *string `json:"last_failure_error"`
	WorkspaceKind string  `json:"workspace_kind"`
	Workspace     *string `json:"workspace_path"`
	Branch        *string `json:"branch_name"`
	Failures      int     `json:"consecutive_failures"`
}

// Text is a column that may be null, as a string.
func Text(column *string) string { return *cmp.Or(column, new("")) }

// shownAssignee is, for a card that waits for a person, who did the work.
const shownAssignee = `CASE WHEN t.assignee IS NULL AND t.status = 'review' THEN
	(SELECT json_extract(payload, '$.implementer') FROM task_events WHERE task_id = t.id AND kind = 'review_requested' AND json_valid(payload) ORDER BY id DESC LIMIT 1)
	ELSE t.assignee END`

// attached tells sets of attachments apart, since Hermes never uses an id again.
const attached = "count(*) || ':' || max(id)"

func (b *Board) cards(q store.Querier, condition string, args ...any) ([]Card, error) {
	optional := func(column string) string {
		if b.Keeps(column) {
			return column
		}
		return "NULL"
	}
	cards, err := store.Rows(q, func(c *Card) []any {
		c.Progress = &Progress{}
		return []any{
			&c.ID, &c.Title, &c.Status, &c.Body, &c.Assignee, &c.Holder, &c.Run, &c.Priority, &c.Tenant, &c.Created, &c.Started, &c.WorkerPID, &c.Heartbeat,
			&c.Result, &c.CreatedBy, &c.Model, &c.Provider, &c.Effort, &c.Completed, &c.LastFailure, &c.WorkspaceKind, &c.Workspace, &c.Branch, &c.Failures,
			&c.Summary, &c.Comments, &c.Links.Parents, &c.Links.Children, &c.Progress.Done, &c.Attached,
		}
	}, `SELECT id, title, status, body, `+shownAssignee+`, coalesce(assignee, ''), coalesce(current_run_id, 0), coalesce(priority, 0), tenant,
			created_at, started_at, worker_pid, last_heartbeat_at, result, created_by, model_override, `+optional("provider_override")+`, `+optional("reasoning_effort")+`,
			completed_at, last_failure_error, workspace_kind, workspace_path, branch_name, consecutive_failures,
			(SELECT summary FROM task_runs WHERE task_id = t.id AND summary != '' ORDER BY coalesce(ended_at, started_at) DESC, id DESC LIMIT 1),
			(SELECT count(*) FROM task_comments WHERE task_id = t.id),
			(SELECT count(*) FROM task_links WHERE child_id = t.id),
			(SELECT count(*) FROM task_links WHERE parent_id = t.id),
			(SELECT count(*) FROM task_links CROSS JOIN tasks child ON child.id = child_id WHERE parent_id = t.id AND child.status = 'done'),
			coalesce((SELECT `+attached+` FROM task_attachments WHERE task_id = t.id), '')
		FROM tasks t WHERE `+condition, args...)
	for i := range cards {
		if cards[i].Progress.Total = cards[i].Links.Children; cards[i].Links.Children == 0 {
			cards[i].Progress = nil
		}
	}
	return cards, err
}

// Card returns one card.
func (b *Board) Card(id string) (Card, error) {
	cards, err := b.cards(b.db, "id = ?", id)
	if err != nil {
		return Card{}, err
	}
	if len(cards) == 0 {
		return Card{}, problem.New("task_not_found", "%s", id)
	}
	return cards[0], nil
}

// WithKey returns the id of the card that an idempotency key has made already, or "".
func (b *Board) WithKey(key string) (string, error) {
	return store.Value[string](b.db, "SELECT id FROM tasks WHERE idempotency_key = ?1 AND ?1 != '' AND status != 'archived' ORDER BY created_at DESC LIMIT 1", key)
}

// Link says that a child waits for a parent.
type Link struct {
	Parent string `json:"parent_id"`
	Child  string `json:"child_id"`
}

// Links returns all the board's links.
func (b *Board) Links() ([]Link, error) {
	return store.Rows(b.db, func(l *Link) []any { return []any{&l.Parent, &l.Child} }, "SELECT parent_id, child_id FROM task_links ORDER BY 1, 2")
}

// Parents returns the cards that one waits for.
func (b *Board) Parents(id string) ([]string, error) {
	return store.Column[string](b.db, "SELECT parent_id FROM task_links WHERE child_id = ? ORDER BY 1", id)
}

// Children returns the cards that wait for one.
func (b *Board) Children(id string) ([]string, error) {
	return store.Column[string](b.db, "SELECT child_id FROM task_links WHERE parent_id = ? ORDER BY 1", id)
}

// Sources returns the cards from which one was made: its first parents, or the card that was split into it.
func (b *Board) Sources(id string) ([]string, error) {
	payload, err := store.Value[Document](b.db, "SELECT payload FROM task_events WHERE task_id = ? AND kind = 'created'", id)
	var made struct {
		Parents []string `json:"parents"`
		From    string   `json:"from_decompose_of"`
	}
	_ = json.Unmarshal(payload, &made) // Hermes removes old events
	if made.From != "" {
		made.Parents = append(made.Parents, made.From)
	}
	return made.Parents, err
}

// Comment is a remark on a card.
type Comment struct {
	ID      int64  `json:"id"`
	Author  string `json:"author"`
	Body    string `json:"body"`
	Created int64  `json:"created_at"`
}

func (b *Board) comments(condition string, arg any) ([]Comment, error) {
	return store.Rows(b.db, func(c *Comment) []any { return []any{&c.ID, &c.Author, &c.Body, &c.Created} },
		"SELECT id, author, body, created_at FROM task_comments WHERE "+condition+" ORDER BY id", arg)
}

// Comments returns a card's comments, oldest first.
func (b *Board) Comments(id string) ([]Comment, error) { return b.comments("task_id = ?", id) }

// Blackboard returns the latest value of each key that a swarm has posted on a card, and under "_authors" who did.
func (b *Board) Blackboard(id string) (map[string]any, error) {
	comments, err := b.Comments(id)
	authors, board := map[string]string{}, map[string]any{}
	for _, c := range comments {
		var entry struct {
			Key   string          `json:"key"`
			Value json.RawMessage `json:"value"`
		}
		if posted, found := strings.CutPrefix(c.Body, "[swarm:blackboard] "); found && json.Unmarshal([]byte(posted), &entry) == nil && entry.Key != "" {
			board[entry.Key], authors[entry.Key] = entry.Value, c.Author
		}
	}
	board["_authors"] = authors
	return board, err
}
