package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/board"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/store"
	"github.com/tieout/tieout/internal/sywdb"
)

// boardImportKind takes over the links and sign-offs of a Show Your Work database. Its body is a boardImportBody.
const boardImportKind approval.Kind = "board_import"

type boardImportBody struct {
	Database string          `json:"database"`
	Links    []board.Link    `json:"links,omitempty"`
	Signoffs []board.Signoff `json:"signoffs,omitempty"`
}

func boardImportMatter() matterKind {
	return declareMatter(boardImportKind, showBoardImport, func(_ context.Context, w *workspace, body boardImportBody) (effect, error) {
		b, err := w.board()
		if err != nil {
			return nil, err
		}
		return func(tx store.Tx, _ approval.Proposal) error {
			return b.changeLinks(tx, board.LinkChange{Add: body.Links})
		}, nil
	})
}

func showBoardImport(body boardImportBody) []Section {
	sections := []Section{{"From", body.Database, Verbatim}}
	var links, signoffs []string
	for _, l := range body.Links {
		links = append(links, l.Requirement+"  "+describeLink(l))
	}
	for _, s := range body.Signoffs {
		signoffs = append(signoffs, s.Subject.Requirement+"  "+say.Clip(s.Detail.String(), 2*maxNote))
	}
	if len(links) > 0 {
		sections = append(sections, Section{"Links, to be written to " + board.LinksFile, strings.Join(links, "\n"), Verbatim})
	}
	if len(signoffs) > 0 {
		sections = append(sections, Section{"Sign-offs", strings.Join(signoffs, "\n"), Verbatim},
			Section{"", "These were unsigned rows that any program could have written. They stay marked as imported.", Warning})
	}
	return sections
}

// OldBoard names a Show Your Work database.
type OldBoard struct {
	// Database is "" for that of Hermes' default profile.
	Database string `json:"database,omitempty"`
	// From is the project's path in the database, if it has moved since.
	From string `json:"from,omitempty"`
}

// Migration is what a database held that the board lacked.
type Migration struct {
	// Runs are imported at once. The links and sign-offs wait in Proposal, if there are any.
	Runs     int     `json:"runs"`
	Links    int     `json:"links"`
	Signoffs int     `json:"signoffs"`
	Proposal *Matter `json:"proposal,omitempty"`
}

// BoardMigrate imports from Show Your Work.
var BoardMigrate = declare("board_migrate", Owner, "Import this project's runs from a Show Your Work database, and propose to take over its links and sign-offs.",
	onBoard(func(ctx context.Context, b *boardSpace, in OldBoard) (out Migration, err error) {
		database := sywdb.UsualPath()
		if in.Database != "" {
			database = b.session.path(in.Database)
		}
		old, err := sywdb.Read(ctx, database, cmp.Or(in.From, b.Root))
		if err != nil {
			return out, problem.InFile(database, err)
		}
		if out.Runs, err = b.addOldRuns(ctx, old.Runs); err != nil {
			return out, err
		}
		body, err := b.takeOver(ctx, old)
		if out.Links, out.Signoffs = len(body.Links), len(body.Signoffs); err != nil || out.Links+out.Signoffs == 0 {
			return out, err
		}
		body.Database = database
		p, err := b.proposeMatter(ctx, boardImportKind, fmt.Sprintf("import %s and %s from Show Your Work", say.Count(out.Links, "link"), say.Count(out.Signoffs, "sign-off")), body)
		out.Proposal = p.Matter
		return out, err
	}))

func (b *boardSpace) addOldRuns(ctx context.Context, old []sywdb.Run) (added int, err error) {
	runs, err := b.runs()
	if err != nil {
		return 0, err
	}
	old = slices.DeleteFunc(old, func(o sywdb.Run) bool {
		return slices.ContainsFunc(runs, func(r board.Run) bool { return r.ID == o.ID })
	})
	return len(old), b.store.Update(ctx, func(tx store.Tx) error {
		for _, o := range old {
			if err := b.addRun(tx, o.ImportedAt, o.Run, o.Results); err != nil {
				return err
			}
		}
		return nil
	})
}

// takeOver works out what is new in an old board. An old sign-off knew only the
// wording and the code, so it is bound to its tests as they will stand after the import.
func (b *boardSpace) takeOver(ctx context.Context, old sywdb.Project) (body boardImportBody, err error) {
	s, err := b.state(ctx, readAll)
	if err != nil {
		return body, err
	}
	earlier, err := approvedMatters[boardImportBody](ctx, b.workspace, boardImportKind)
	if err != nil {
		return body, err
	}
	body.Links = board.Without(old.Links, b.filed.Linked)
	for _, m := range earlier { // so that a link which was removed since does not come back
		body.Links = board.Without(body.Links, m.Body.Links)
	}
	s.Links = s.Links.With(board.LinkChange{Add: body.Links})
	if err := b.complete(s); err != nil {
		return body, err
	}
	after, finder := s.Evaluate(), b.finder(ctx)
	for _, signoff := range old.Signoffs {
		if slices.ContainsFunc(s.Signoffs, func(have board.Signoff) bool { return have.Detail.Imported && have.Repeats(signoff) }) {
			continue
		}
		if r, found := after.Find(signoff.Subject.Requirement); found {
			today := b.subjectOf(s, r, finder)
			signoff.Subject.Detail, signoff.Subject.Tests, signoff.Subject.Evidence = today.Detail, today.Tests, today.Evidence
			if signoff.Subject.Digest == after.Code.Digest { // else today's test files are not the ones that were reviewed
				signoff.Subject.Bound = today.Bound
			}
		}
		signoff.Subject.Tracked = b.settings.Tracked
		body.Signoffs = append(body.Signoffs, signoff)
	}
	return body, nil
}
