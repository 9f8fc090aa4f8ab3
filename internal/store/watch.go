package store

// Watch returns what a project's watcher remembers, or nil.
func (t Tx) Watch(project string) ([]byte, error) {
	found, err := rows(t, bodyField, "SELECT body FROM watches WHERE project = ?", project)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

// PutWatch stores what a project's watcher remembers.
func (t Tx) PutWatch(project string, body []byte) error {
	return t.exec("INSERT OR REPLACE INTO watches (project, body) VALUES (?, ?)", project, body)
}

// KeptReceipts is how many receipts of quiet runs a project keeps, and how many
// of other runs. They are counted apart so that a busy schedule with nothing to
// say never pushes out the runs that matter.
const KeptReceipts = 500

// AddReceipt appends the receipt of a run, and drops the oldest of its sort beyond KeptReceipts.
func (t Tx) AddReceipt(project string, quiet bool, body []byte) error {
	if err := t.exec("INSERT INTO receipts (project, quiet, body) VALUES (?, ?, ?)", project, quiet, body); err != nil {
		return err
	}
	return t.exec(`DELETE FROM receipts WHERE seq IN
		(SELECT seq FROM receipts WHERE project = ? AND quiet = ? ORDER BY seq DESC LIMIT -1 OFFSET ?)`, project, quiet, KeptReceipts)
}

// Receipts returns a project's receipts, newest first.
func (t Tx) Receipts(project string) ([][]byte, error) {
	return rows(t, bodyField, "SELECT body FROM receipts WHERE project = ? ORDER BY seq DESC", project)
}

func bodyField(body *[]byte) []any { return []any{body} }
