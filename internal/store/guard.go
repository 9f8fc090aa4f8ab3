package store

// Guarded is what the guard needs of a project before each tool call.
type Guarded struct {
	Project
	// Rules is nil if the owner has never changed them.
	Rules []byte
	// Ledger is the number of the last decision.
	Ledger int
	// Names are those of the project's links, and Sources those of the sources that they record, each after a NUL.
	Names, Sources []byte
}

// GuardedProjects returns every project, in one query because a hook has time for little more.
func (t Tx) GuardedProjects() ([]Guarded, error) {
	return rows(t, func(g *Guarded) []any { return []any{&g.ID, &g.Path, &g.Rules, &g.Ledger, &g.Names, &g.Sources} }, `SELECT id, path,
		(SELECT body FROM rules WHERE project = id),
		(SELECT coalesce(max(seq), 0) FROM ledger WHERE project = id),
		(SELECT CAST(group_concat(char(0) || name, '') AS BLOB) FROM links WHERE project = id),
		(SELECT CAST(group_concat(char(0) || key, '') AS BLOB) FROM json_each(
			(SELECT CAST(body AS TEXT) FROM links WHERE project = projects.id AND name = 'book' AND json_valid(CAST(body AS TEXT))), '$.sources'))
		FROM projects ORDER BY path, rowid DESC`)
}

// PutRules stores a project's protection rules.
func (t Tx) PutRules(project string, body []byte) error {
	return t.exec("INSERT OR REPLACE INTO rules (project, body) VALUES (?, ?)", project, body)
}
