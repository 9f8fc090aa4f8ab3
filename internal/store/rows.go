package store

import (
	"strings"
)

// Project is a registered folder.
type Project struct {
	ID, Path string
}

// Projects returns every registered folder, in order of path.
func (t Tx) Projects() ([]Project, error) {
	return rows(t, func(p *Project) []any { return []any{&p.ID, &p.Path} }, "SELECT id, path FROM projects ORDER BY path, rowid DESC")
}

// PutProject registers a project, or records its new path.
func (t Tx) PutProject(p Project) error {
	return t.exec("INSERT INTO projects (id, path) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET path = excluded.path", p.ID, p.Path)
}

// RemoveProject removes a project with all of its rows, its history too.
func (t Tx) RemoveProject(id string) error {
	for table := range strings.FieldsSeq("ledger proposals links watches receipts rules test_runs file_sets room drafts") {
		if err := t.exec("DELETE FROM "+table+" WHERE project = ?", id); err != nil {
			return err
		}
	}
	return t.exec("DELETE FROM projects WHERE id = ?", id)
}

// Links is one named piece of a project's links.
type Links struct {
	Name string
	Body []byte
}

// Links returns a project's links, in order of name.
func (t Tx) Links(project string) ([]Links, error) {
	return rows(t, linksFields, "SELECT name, body FROM links WHERE project = ? ORDER BY name", project)
}

// LinksNamed returns one piece of a project's links, or nil.
func (t Tx) LinksNamed(project, name string) ([]byte, error) {
	found, err := rows(t, linksFields, "SELECT name, body FROM links WHERE project = ? AND name = ?", project, name)
	if len(found) == 0 {
		return nil, err
	}
	return found[0].Body, nil
}

func linksFields(l *Links) []any { return []any{&l.Name, &l.Body} }

// PutLinks stores a piece of a project's links; a nil Body removes it.
func (t Tx) PutLinks(project string, l Links) error {
	if l.Body == nil {
		return t.exec("DELETE FROM links WHERE project = ? AND name = ?", project, l.Name)
	}
	return t.exec("INSERT OR REPLACE INTO links (project, name, body) VALUES (?, ?, ?)", project, l.Name, l.Body)
}

// CopyLinks gives one project the links of another.
func (t Tx) CopyLinks(from, to string) error {
	return t.exec("INSERT INTO links (project, name, body) SELECT ?, name, body FROM links WHERE project = ?", to, from)
}

// Proposal is a stored proposal. Only State and Note ever change.
type Proposal struct {
	ID, Project, Kind, State, Note, Digest string
	Body                                   []byte
}

const selectProposals = "SELECT id, project, kind, state, note, digest, body FROM proposals WHERE project = ?"

func proposalFields(p *Proposal) []any {
	return []any{&p.ID, &p.Project, &p.Kind, &p.State, &p.Note, &p.Digest, &p.Body}
}

// AddProposal stores a new proposal.
func (t Tx) AddProposal(p Proposal) error {
	return t.exec("INSERT INTO proposals (id, project, kind, state, note, digest, body) VALUES (?, ?, ?, ?, ?, ?, ?)",
		p.ID, p.Project, p.Kind, p.State, p.Note, p.Digest, p.Body)
}

// Proposal finds one proposal of a project.
func (t Tx) Proposal(project, id string) (Proposal, bool, error) {
	found, err := rows(t, proposalFields, selectProposals+" AND id = ?", project, id)
	if len(found) == 0 {
		return Proposal{}, false, err
	}
	return found[0], true, nil
}

// Proposals returns a project's proposals in any of the states, or all of
// them if none is given. The newest comes first.
func (t Tx) Proposals(project string, states ...string) ([]Proposal, error) {
	query, args := selectProposals, []any{project}
	if len(states) > 0 {
		query += " AND state IN (?" + strings.Repeat(", ?", len(states)-1) + ")"
		for _, state := range states {
			args = append(args, state)
		}
	}
	return rows(t, proposalFields, query+" ORDER BY seq DESC", args...)
}

// SetState records where a proposal stands, with a note for the owner.
func (t Tx) SetState(id, state, note string) error {
	return t.exec("UPDATE proposals SET state = ?, note = ? WHERE id = ?", state, note, id)
}

// RemoveProposals removes proposals. It fails on one that a decision names.
func (t Tx) RemoveProposals(ids []string) error {
	for _, id := range ids {
		if err := t.exec("DELETE FROM proposals WHERE id = ?", id); err != nil {
			return err
		}
	}
	return nil
}

// Entry is one decision in a project's ledger. Seq counts from 1.
type Entry struct {
	Seq            int
	Proposal, Hash string
	Statement      []byte
	// Signature is nil for a decision that was not signed.
	Signature []byte
}

const selectEntries = "SELECT seq, proposal, hash, statement, signature FROM ledger WHERE project = ? ORDER BY seq"

func entryFields(e *Entry) []any {
	return []any{&e.Seq, &e.Proposal, &e.Hash, &e.Statement, &e.Signature}
}

// Ledger returns a project's decisions, oldest first.
func (t Tx) Ledger(project string) ([]Entry, error) {
	return rows(t, entryFields, selectEntries, project)
}

// LastEntry returns a project's newest decision, or the zero Entry.
func (t Tx) LastEntry(project string) (Entry, error) {
	found, err := rows(t, entryFields, selectEntries+" DESC LIMIT 1", project)
	if len(found) == 0 {
		return Entry{}, err
	}
	return found[0], nil
}

// AddEntry appends a decision.
func (t Tx) AddEntry(project string, e Entry) error {
	return t.exec("INSERT INTO ledger (project, seq, proposal, hash, statement, signature) VALUES (?, ?, ?, ?, ?, ?)",
		project, e.Seq, e.Proposal, e.Hash, e.Statement, e.Signature)
}

// KeysHead returns the hash of the last change to the owner's keys, or "" if there has never been a key.
func (t Tx) KeysHead() (string, error) {
	heads, err := rows(t, func(head *string) []any { return []any{head} }, "SELECT head FROM owner")
	if len(heads) == 0 {
		return "", err
	}
	return heads[0], nil
}

// SetKeysHead notes a change to the owner's keys, which are themselves kept in files.
func (t Tx) SetKeysHead(head string) error {
	return t.exec("INSERT OR REPLACE INTO owner (id, head) VALUES (1, ?)", head)
}
