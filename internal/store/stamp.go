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
