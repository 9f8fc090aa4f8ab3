package store

// TestRun is a stored run of a requirements board. A run never changes.
type TestRun struct {
	ID, ImportedAt string
	Body, Results  []byte
}

// AddTestRun stores a run, unless the project has one of that id.
func (t Tx) AddTestRun(project string, r TestRun) error {
	return t.exec("INSERT OR IGNORE INTO test_runs (project, id, imported_at, body, results) VALUES (?, ?, ?, ?, ?)", project, r.ID, r.ImportedAt, r.Body, r.Results)
}

// RemoveTestRuns removes runs, and the sets of files that no other run tested.
func (t Tx) RemoveTestRuns(project string, ids []string, tested func(digest string) bool) error {
	for _, id := range ids {
		if err := t.exec("DELETE FROM test_runs WHERE project = ? AND id = ?", project, id); err != nil {
			return err
		}
	}
	digests, err := Column[string](t.q, "SELECT digest FROM file_sets WHERE project = ?", project)
	for _, digest := range digests {
		if err == nil && !tested(digest) {
			err = t.exec("DELETE FROM file_sets WHERE project = ? AND digest = ?", project, digest)
		}
	}
	return err
}

// TestRuns returns the bodies of a project's runs, oldest first.
func (t Tx) TestRuns(project string) ([][]byte, error) {
	return rows(t, oneBlob, "SELECT body FROM test_runs WHERE project = ? ORDER BY imported_at, seq", project)
}

// TestResults returns the results of a run, or nil.
func (t Tx) TestResults(project, run string) ([]byte, error) {
	return firstBlob(rows(t, oneBlob, "SELECT results FROM test_runs WHERE project = ? AND id = ?", project, run))
}

// AddFileSet stores the names and hashes of some files under their digest.
func (t Tx) AddFileSet(project, digest string, body []byte) error {
	return t.exec("INSERT OR IGNORE INTO file_sets (project, digest, body) VALUES (?, ?, coalesce(?, x''))", project, digest, body)
}

// FileSet returns what AddFileSet stored, or nil.
func (t Tx) FileSet(project, digest string) ([]byte, error) {
	return firstBlob(rows(t, oneBlob, "SELECT body FROM file_sets WHERE project = ? AND digest = ?", project, digest))
}

func oneBlob(body *[]byte) []any { return []any{body} }

func firstBlob(found [][]byte, err error) ([]byte, error) {
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}
