package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/board"
	"github.com/tieout/tieout/internal/board/locate"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/store"
)

// The links file changes only by the owner's decision. Until then a new link is
// a claim: it waits in the inbox as a proposal, and the board already shows its
// test's results, but the gate does not count it as coverage.

// testLinksKind changes the links file. Its body is a testLinksBody.
const testLinksKind approval.Kind = "test_links"

type testLinksBody struct {
	board.LinkChange
	// Texts are the requirements as they were worded, by ID, on Branch.
	Texts  map[string]string `json:"texts,omitempty"`
	Branch string            `json:"branch,omitempty"`
}

func testLinksMatter() matterKind {
	return declareMatter(testLinksKind, showTestLinks, func(_ context.Context, w *workspace, body testLinksBody) (effect, error) {
		b, err := w.board()
		if err != nil {
			return nil, err
		}
		return func(tx store.Tx, _ approval.Proposal) error { return b.changeLinks(tx, body.LinkChange) }, nil
	})
}

func showTestLinks(body testLinksBody) (sections []Section) {
	lines := map[string][]string{}
	var order []string
	note := func(verb string, links []board.Link) {
		for _, l := range links {
			if lines[l.Requirement] == nil {
				order = append(order, l.Requirement)
			}
			lines[l.Requirement] = append(lines[l.Requirement], verb+describeLink(l))
		}
	}
	note("+ ", body.Add)
	note("- ", append(board.Without(body.Remove, body.Exclude), body.Exclude...))
	for _, id := range order {
		sections = append(sections, Section{strings.TrimSpace(id + " " + body.Texts[id]), strings.Join(lines[id], "\n"), Diff})
	}
	return append(sections, Section{"", "This is written to " + board.LinksFile + ", which the gate goes by.", Prose})
}

func describeLink(l board.Link) string {
	text := l.Target()
	if l.File != "" {
		text += " (a file, as evidence)"
	}
	if l.Partial {
		text += " (covers a part)"
	}
	if l.Note != "" {
		text += ": " + l.Note
	}
	return strings.Join(strings.Fields(text), " ")
}

// changeLinks writes the links file, and ends the claims that the change settles.
func (b *boardSpace) changeLinks(tx store.Tx, change board.LinkChange) error {
	settled := slices.Concat(change.Add, change.Remove)
	if len(settled)+len(change.Exclude) == 0 {
		return nil
	}
	if err := b.dropClaims(tx, settled); err != nil {
		return err
	}
	encoded, err := b.filed.With(change).Encode()
	if err != nil {
		return err
	}
	return b.writeAsOwner(board.LinksFile, func() error { return b.folder.Write(board.LinksFile, encoded) })
}

// claim is a waiting proposal that adds links.
type claim struct {
	approval.Proposal
	body testLinksBody
}

// claims returns the waiting additions, oldest first.
func (b *boardSpace) claims(tx store.Tx) (claims []claim, err error) {
	waiting, err := approval.List(tx, b.ID, approval.Waiting)
	for _, p := range slices.Backward(waiting) {
		if p.Kind != testLinksKind {
			continue
		}
		body, err := bodyOf[testLinksBody](p)
		if err != nil {
			return nil, err
		}
		if len(body.Add) > 0 {
			claims = append(claims, claim{p, body})
		}
	}
	return claims, err
}

// linksAndClaims returns the file's links and then the claims. A claim from
// another branch is left out where its ID means something else here.
func (b *boardSpace) linksAndClaims(branch string) (board.Links, error) {
	claims, err := b.claims(b.store.Tx)
	var claimed []board.Link
	for _, c := range claims {
		claimed = board.Without(claimed, c.body.Add)
		for _, l := range c.body.Add {
			if c.body.Branch == branch || slices.ContainsFunc(b.criteria, func(here board.Criterion) bool { return here.ID == l.Requirement && here.Text == c.body.Texts[here.ID] }) {
				l.Claimed = true
				claimed = append(claimed, l)
			}
		}
	}
	return board.Links{Linked: slices.Concat(b.filed.Linked, board.Without(claimed, b.filed.Linked)), Unlinked: b.filed.Unlinked}, err
}

// dropClaims takes some links out of the waiting proposals. What is left of each waits as a new one.
func (b *boardSpace) dropClaims(tx store.Tx, links []board.Link) error {
	claims, err := b.claims(tx)
	for _, c := range claims {
		left := board.Without(c.body.Add, links)
		if len(left) == len(c.body.Add) {
			continue
		}
		if err := approval.Move(tx, &c.Proposal, approval.Superseded, "its links were settled in another way"); err != nil {
			return err
		}
		if c.body.Add = left; len(left) == 0 {
			continue
		}
		if c.Body, err = json.Marshal(c.body); err != nil {
			return err
		}
		c.Created, c.Summary = now(), summarise("link", "to", left)
		if _, err := approval.Propose(tx, c.Content); err != nil {
			return err
		}
	}
	return err
}

func summarise(verb, preposition string, links []board.Link) string {
	var ids []string
	for _, l := range links {
		if !slices.Contains(ids, l.Requirement) {
			ids = append(ids, l.Requirement)
		}
	}
	what := say.Clip(links[0].Target(), 80)
	if len(links) > 1 {
		what += fmt.Sprintf(" and %d more", len(links)-1)
	}
	return strings.Join([]string{verb, what, preposition, say.List(ids)}, " ")
}

func (b *boardSpace) linksBody(change board.LinkChange) testLinksBody {
	body := testLinksBody{change, map[string]string{}, b.folder.Branch()}
	for _, l := range slices.Concat(change.Add, change.Remove, change.Exclude) {
		if c, err := b.criterion(l.Requirement); err == nil {
			body.Texts[c.ID] = c.Text
		}
	}
	return body
}

// TestLinks names some tests, or files, of one requirement.
type TestLinks struct {
	Requirement string `json:"requirement"`
	// TestIDs may be families, in which * stands for any text.
	TestIDs []string `json:"test_ids,omitempty"`
	// Files are evidence other than tests.
	Files   []string `json:"files,omitempty"`
	Note    string   `json:"note,omitempty"`
	Partial bool     `json:"partial,omitempty"`
}

// maxNote is how many characters of a note are kept.
const maxNote = 1000

func clipNote(note string) string {
	runes := []rune(strings.TrimSpace(note))
	return string(runes[:min(len(runes), maxNote)])
}

func (b *boardSpace) linksOf(in TestLinks) (links []board.Link, err error) {
	const most, longest = 50, 500
	if n := len(in.TestIDs) + len(in.Files); n == 0 {
		return nil, problem.New("bad_input", "name a test, as in class::test_split").WithHint("to find the ids, run: tieout board runs")
	} else if n > most {
		return nil, problem.New("bad_input", "name at most %d tests", most).WithHint("for many cases of one test, name their family, as in class::test_split[*]")
	}
	link := board.Link{Requirement: in.Requirement, Note: clipNote(in.Note), Partial: in.Partial, By: b.session.Role.String()}
	for _, id := range in.TestIDs {
		l := link
		if l.Test = strings.TrimSpace(id); l.Test == "" || utf8.RuneCountInString(l.Test) > longest || !utf8.ValidString(l.Test) {
			return nil, problem.New("bad_input", "a test's id is text of 1 to %d characters", longest)
		}
		links = append(links, l)
	}
	for _, file := range in.Files {
		l := link
		if l.File, err = b.session.inProject(b.Project, file); err != nil {
			return nil, err
		}
		links = append(links, l)
	}
	return links, nil
}

// LinkedTests is what came of linking.
type LinkedTests struct {
	Requirement string   `json:"requirement"`
	Linked      []string `json:"linked"`
	// Warnings name the ids that no run holds; they are linked all the same.
	Warnings []string `json:"warnings"`
	// Doubts are plain signs that a test does not check the requirement.
	Doubts []string `json:"doubts"`
	// Proposal puts the links in the links file. It is left out if they are there already.
	Proposal *Matter `json:"proposal,omitempty"`
}

// BoardLink claims that tests check a requirement.
var BoardLink = declare("board_link", Agent, "Link tests to a requirement. The board shows them at once; the gate counts them once the owner has approved.",
	onBoard(func(ctx context.Context, b *boardSpace, in TestLinks) (out LinkedTests, err error) {
		criterion, err := b.criterion(in.Requirement)
		if err != nil {
			return out, err
		}
		links, err := b.linksOf(in)
		if err != nil {
			return out, err
		}
		standing, err := b.standingNow()
		if err != nil {
			return out, err
		}
		links = standing.Respell(links, board.Links{})
		if out, err = b.examineLinks(ctx, standing, criterion, links); err != nil {
			return out, err
		}
		links = slices.DeleteFunc(links, func(l board.Link) bool {
			return slices.ContainsFunc(b.filed.Linked, func(filed board.Link) bool {
				// An agent that repeats a link does not ask to change it.
				return filed.Same(l) && (filed.Note == l.Note && filed.Partial == l.Partial || b.session.Role < Owner && l.Note == "" && !l.Partial)
			})
		})
		if len(links) > 0 {
			out.Proposal, err = b.claim(ctx, links)
		}
		return out, err
	}))

func (b *boardSpace) examineLinks(ctx context.Context, standing *board.Standing, criterion board.Criterion, links []board.Link) (LinkedTests, error) {
	out := LinkedTests{Requirement: criterion.ID}
	if len(standing.Runs) == 0 && links[0].Test != "" {
		out.Warnings = append(out.Warnings, "no run has been imported yet, so the ids could not be checked")
	}
	finder := b.finder(ctx)
	for _, l := range links {
		out.Linked = append(out.Linked, l.Target())
		if l.File != "" {
			if _, err := b.folder.Read(l.File, disk.MaxSize); err != nil {
				return out, err
			}
			continue
		}
		test := locate.Test{ID: l.Test}
		if known := standing.Match(l.Test); len(known) > 0 {
			test = locate.Test{ID: known[0].ID, File: known[0].File}
		} else if len(standing.Runs) > 0 {
			warning := l.Test + " is in no imported run"
			if nearest := standing.Nearest(l.Test); nearest != "" {
				warning += "; was " + nearest + " meant?"
			}
			out.Warnings = append(out.Warnings, warning)
		}
		if source := finder.find(test); source.Found {
			out.Doubts = append(out.Doubts, board.Doubts(criterion, l.Test, source.Text)...)
		}
	}
	return out, nil
}

// claim proposes links of one requirement. An agent's are joined to those that it has waiting, so that the inbox has one item for them.
func (b *boardSpace) claim(ctx context.Context, links []board.Link) (out *Matter, err error) {
	err = b.store.Update(ctx, func(tx store.Tx) error {
		claims, err := b.claims(tx)
		if err != nil {
			return err
		}
		body := b.linksBody(board.LinkChange{Add: links})
		claims = slices.DeleteFunc(claims, func(c claim) bool {
			return b.session.Role == Owner || c.By != b.session.Caller.Name || c.body.Branch != body.Branch ||
				slices.ContainsFunc(c.body.Add, func(l board.Link) bool { return l.Requirement != links[0].Requirement })
		})
		for _, c := range claims {
			body.Add = append(board.Without(c.body.Add, body.Add), body.Add...)
		}
		slices.SortStableFunc(body.Add, func(a, b board.Link) int { return cmp.Compare(a.Target(), b.Target()) })
		p, err := b.propose(tx, testLinksKind, summarise("link", "to", body.Add), body, nil)
		for _, c := range claims {
			if err == nil && c.ID != p.ID {
				err = approval.Move(tx, &c.Proposal, approval.Superseded, "its links are now in "+p.ID)
			}
		}
		if err != nil {
			return err
		}
		shown, err := proposalOf(p)
		out = shown.Matter
		return err
	})
	return out, err
}

// UnlinkedTests is what came of unlinking.
type UnlinkedTests struct {
	Requirement string `json:"requirement"`
	// Withdrawn are claims, which are gone at once.
	Withdrawn []string `json:"withdrawn"`
	// Proposal removes the rest. Those stay linked until the owner approves it.
	Proposal *Matter `json:"proposal,omitempty"`
}

// BoardUnlink removes links.
var BoardUnlink = declare("board_unlink", Agent, "Withdraw claimed links, and propose to remove any that are confirmed, failing, or linked by family or name.",
	onBoard(func(ctx context.Context, b *boardSpace, in TestLinks) (out UnlinkedTests, err error) {
		out.Requirement = in.Requirement
		links, err := b.linksOf(in)
		if err != nil {
			return out, err
		}
		all, errLinks := b.linksAndClaims(b.folder.Branch())
		standing, err := b.standingNow()
		if err := cmp.Or(errLinks, err); err != nil {
			return out, err
		}
		withdrawn, change, err := standing.Unlink(b.requirementIDs(), all, b.settings.LinkByName, standing.Respell(links, all))
		if err != nil {
			return out, err
		}
		for _, l := range withdrawn {
			out.Withdrawn = append(out.Withdrawn, l.Target())
		}
		if err := b.store.Update(ctx, func(tx store.Tx) error { return b.dropClaims(tx, withdrawn) }); err != nil || len(change.Remove)+len(change.Exclude) == 0 {
			return out, err
		}
		p, err := b.proposeMatter(ctx, testLinksKind, summarise("unlink", "from", append(board.Without(change.Remove, change.Exclude), change.Exclude...)), b.linksBody(change))
		out.Proposal = p.Matter
		return out, err
	}))

// SomeRequirements names requirements; none stands for all.
type SomeRequirements struct {
	Requirements []string `json:"requirements,omitempty"`
}

// BoardConfirm gathers the claims for one decision.
var BoardConfirm = declare("board_confirm", Owner, "Propose to put the links that agents have claimed in the links file, all in one decision.",
	onBoard(func(ctx context.Context, b *boardSpace, in SomeRequirements) (Proposal, error) {
		for _, id := range in.Requirements {
			if _, err := b.criterion(id); err != nil {
				return Proposal{}, err
			}
		}
		if len(in.Requirements) == 0 {
			in.Requirements = b.requirementIDs()
		}
		all, err := b.linksAndClaims(b.folder.Branch())
		if err != nil {
			return Proposal{}, err
		}
		claimed := all.Claims(in.Requirements...)
		if len(claimed) == 0 {
			return Proposal{}, problem.New("nothing_to_do", "no claimed link waits").WithHint("see the board with: tieout board")
		}
		return b.proposeMatter(ctx, testLinksKind, summarise("link", "to", claimed), b.linksBody(board.LinkChange{Add: claimed}))
	}))
