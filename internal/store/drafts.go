package store

// Draft returns the draft of one of a project's pages, or nil.
func (t Tx) Draft(project, file string) ([]byte, error) {
	bodies, err := rows(t, bodyField, "SELECT body FROM drafts WHERE project = ? AND file = ?", project, file)
	if len(bodies) == 0 {
		return nil, err
	}
	return bodies[0], nil
}

// Drafted names the pages of a project that have a draft.
func (t Tx) Drafted(project string) ([]string, error) {
	return rows(t, func(file *string) []any { return []any{file} }, "SELECT file FROM drafts WHERE project = ?", project)
}

// PutDraft stores a page's draft, or removes it if body is nil.
func (t Tx) PutDraft(project, file string, body []byte) error {
	if body == nil {
		return t.exec("DELETE FROM drafts WHERE project = ? AND file = ?", project, file)
	}
	return t.exec("INSERT OR REPLACE INTO drafts (project, file, body) VALUES (?, ?, ?)", project, file, body)
}
