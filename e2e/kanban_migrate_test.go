package e2e

import (
	"database/sql"
	"os"
	"path/filepath"

	_ "modernc.org/sqlite" // the driver
)

// sql runs statements on a database below Hermes' root, and returns the first value of the last.
func (b *deskBoard) sql(file, statements string) (value string) {
	b.t.Helper()
	err := os.MkdirAll(filepath.Dir(b.path("default", file)), 0o700)
	db, errOpen := sql.Open("sqlite", b.path("default", file)+"?_pragma=busy_timeout(30000)")
	if err != nil || errOpen != nil {
		b.t.Fatal(err, errOpen)
	}
	defer db.Close()
	if err := db.QueryRow(statements).Scan(&value); err != nil {
		b.t.Fatal(err)
	}
	return value
}

// The patched Hermes and the plugin are not at hand, so their tables are made here, with the columns that their source gives.
func approvalsMigrate(b *deskBoard) {
	const board = "kanban/boards/migrate/kanban.db"
	waiting, approved, hooked := b.add("Waiting", "assignee", "ada"), b.add("Approved", "assignee", "ada"), b.add("Hooked")
	b.act(approved, "approve", nil).is(200)
	b.move(hooked, "review").is(200)
	b.sql(board, `UPDATE tasks SET status = 'review', result = 'Here it is' WHERE id = '`+waiting+`';
		CREATE TABLE task_review_policies (task_id TEXT PRIMARY KEY, policy TEXT, policy_revision INTEGER DEFAULT 1, state TEXT, review_round INTEGER DEFAULT 0,
			submission TEXT, approval TEXT, review_run_id INTEGER, require_human INTEGER DEFAULT 0, reason TEXT);
		CREATE TRIGGER review_policy_done_guard BEFORE UPDATE OF status ON tasks
			WHEN NEW.status = 'done' AND EXISTS (SELECT 1 FROM task_review_policies WHERE task_id = NEW.id) BEGIN SELECT raise(ABORT, 'not approved'); END;
		INSERT INTO task_review_policies (task_id, policy, state, submission, approval) VALUES
			('`+waiting+`', '{"version": 1, "mode": "human"}', 'submitted', '{"implementer": "ada"}', NULL),
			('`+approved+`', '{"version": 1, "mode": "human"}', 'approved', NULL, '{"actor_kind": "human", "actor_id": "deskrpg:u9", "approved_at": 1700000000}');
		SELECT 1`)
	b.sql("plugin-data/deskrpg-shared/review.sqlite", `CREATE TABLE review_policies (task_id, mode, implementer, reviewer_profile, source, created_at);
		CREATE TABLE review_decisions (id INTEGER PRIMARY KEY, task_id, actor_kind, actor, verdict, summary, at);
		INSERT INTO review_policies VALUES ('`+hooked+`', 'mixed', 'ada', 'bob', 'card', 1); SELECT 1`)
	theirs := func() string {
		return b.sql(board, `SELECT json_group_array(json_array(p.task_id, policy, state, submission, approval, assignee))
			FROM (SELECT * FROM task_review_policies ORDER BY task_id) p JOIN tasks ON id = task_id`)
	}
	before := theirs()
	migrate := func(args ...string) string { return b.run(binary, append([]string{"desk", "migrate"}, args...)...) }

	b.wantText(migrate("--preview"), "3 cards", "2 that wait")
	b.card(waiting).has("task.review", "null")
	migrate("--yes")
	b.wantText(migrate("--preview"), "nothing to migrate")
	first := b.card(waiting).has("task.assignee", "ada", "task.review.state", "human_required").text("task.review.submission.id")
	b.owner("inbox").has("items.id="+first+".kind", "card")
	migrate("--undo", "--yes")
	if after := theirs(); after != before || b.read("default", "deskrpg/tieout.json") != "" {
		b.t.Errorf("undoing left %s, not %s, or left the plugin's tools on", after, before)
	}
	b.owner("inbox").has("items.id="+first, "null")

	migrate("--yes")
	b.card(approved).has("task.review.state", "approved", "task.review.approval.actor_id", "deskrpg:u9")
	b.card(hooked).has("task.assignee", "ada", "task.review.policy.mode", "human", "task.review.state", "human_required")
	b.approve(waiting, b.card(waiting).text("task.review.submission.id"), "r").is(200).has("task.status", "done", "task.result", "Here it is")
}
