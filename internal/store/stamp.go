package store

import "strings"

// Stamp returns a text that changes when a project is added or moved, a
// proposal is made or decided, or links grow or shrink. It reads no body.
func (t Tx) Stamp() (string, error) {
	parts, err := rows(t, func(part *string) []any { return []any{part} }, `
		SELECT id || path FROM projects
		UNION ALL SELECT project || state || count(*) FROM proposals GROUP BY project, state
		UNION ALL SELECT project || sum(length(body)) FROM links GROUP BY project
		UNION ALL SELECT 'receipt' || coalesce(max(seq), 0) FROM receipts WHERE NOT quiet`)
	return strings.Join(parts, "\n"), err
}

// Revision returns a text that changes with each write by any process. It can be compared only with another of the same [Store].
func (t Tx) Revision() (string, error) {
	return Value[string](t.q, "SELECT data_version || ' ' || total_changes() FROM pragma_data_version")
}
