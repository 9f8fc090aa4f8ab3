package store

// RoomList names one of the lists that a project's Room keeps outside the ledger. The names are stored.
type RoomList string

// The lists.
const (
	RoomSources    RoomList = "source"
	RoomCrew       RoomList = "crew"
	RoomRegistered RoomList = "registered"
	RoomActivity   RoomList = "activity"
	PageComments   RoomList = "page_comment"
)

// RoomEntries returns the entries of a list, newest first.
func (t Tx) RoomEntries(project string, list RoomList) ([][]byte, error) {
	return rows(t, bodyField, "SELECT body FROM room WHERE project = ? AND list = ? ORDER BY seq DESC", project, string(list))
}

// PutRoomEntry adds or replaces an entry, and drops the oldest of its list beyond the number to keep.
func (t Tx) PutRoomEntry(project string, list RoomList, id string, body []byte, keep int) error {
	err := t.exec(`INSERT INTO room (project, list, id, body) VALUES (?, ?, ?, ?)
		ON CONFLICT (project, list, id) DO UPDATE SET body = excluded.body`, project, string(list), id, body)
	if err != nil {
		return err
	}
	return t.exec(`DELETE FROM room WHERE seq IN
		(SELECT seq FROM room WHERE project = ? AND list = ? ORDER BY seq DESC LIMIT -1 OFFSET ?)`, project, string(list), keep)
}

// RemoveRoomEntry removes an entry, if it is there.
func (t Tx) RemoveRoomEntry(project string, list RoomList, id string) error {
	return t.exec("DELETE FROM room WHERE project = ? AND list = ? AND id = ?", project, string(list), id)
}

// FindRoomEntry returns the entry that has an id, in whichever project it is. Its body is nil if there is none.
func (t Tx) FindRoomEntry(list RoomList, id string) (project string, body []byte, err error) {
	type entry struct {
		project string
		body    []byte
	}
	found, err := rows(t, func(e *entry) []any { return []any{&e.project, &e.body} }, "SELECT project, body FROM room WHERE list = ? AND id = ?", string(list), id)
	if len(found) == 0 {
		return "", nil, err
	}
	return found[0].project, found[0].body, nil
}
