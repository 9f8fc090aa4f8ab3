package ops

import (
	"context"
	"encoding/json"
	"io/fs"
	"slices"
	"time"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/store"
	"github.com/tieout/tieout/internal/ties"
)

// The kinds of proposal. Their names, and the JSON of their bodies, are stored.
const (
	// releaseKind changes files. Its body is a releaseBody.
	releaseKind approval.Kind = "release"
	// linksKind changes what tieout knows of the links. Its body is a linksBody.
	linksKind approval.Kind = "links"
)

// Purpose says why a release was staged.
type Purpose string

// The purposes of a release.
const (
	Refreshing Purpose = "refresh"
	Editing    Purpose = "edit"
	Restoring  Purpose = "restore"
	// Rolling makes next period's editions.
	Rolling Purpose = "roll"
	// Copying writes the files that a release replaced as copies.
	Copying Purpose = "copy"
)

type releaseBody struct {
	Purpose  Purpose           `json:"purpose"`
	Plan     release.Plan      `json:"plan"`
	Changes  []refresh.Change  `json:"changes,omitempty"`
	Findings []refresh.Finding `json:"findings,omitempty"`
	// Restores is the id of the release that this one takes back.
	Restores string `json:"restores,omitempty"`
	// Tracked says that Word files are written as tracked changes.
	Tracked bool `json:"tracked,omitempty"`
	// TrackedAt is the date that they carry.
	TrackedAt time.Time `json:"tracked_at,omitzero"`
	// Editions are set for a roll, and Records for a roll and for the restoring of one.
	Editions []Edition      `json:"editions,omitempty"`
	Records  []recordChange `json:"records,omitempty"`
	// Modes are the permissions of files that it, or its restoring, makes anew.
	Modes map[string]fs.FileMode `json:"modes,omitempty"`
}

func (b releaseBody) files() []string {
	files := make([]string, len(b.Plan.Steps))
	for i, step := range b.Plan.Steps {
		files[i] = step.Path
	}
	return files
}

func (b releaseBody) touches(files ...string) bool {
	return slices.ContainsFunc(b.files(), func(file string) bool { return slices.Contains(files, file) })
}

type linksBody struct {
	Rulings []ties.Ruling `json:"rulings"`
	// Misses are links that were asked for and do not hold.
	Misses []string `json:"misses,omitempty"`
}

func bodyOf[Body any](p approval.Proposal) (body Body, err error) {
	err = json.Unmarshal(p.Body, &body)
	return body, err
}

// Header is what every proposal shows.
type Header struct {
	ID      string         `json:"id"`
	State   approval.State `json:"state"`
	Summary string         `json:"summary"`
	// Digest covers all that is shown of the proposal. A decision names it.
	Digest  string    `json:"digest"`
	Created time.Time `json:"created"`
	By      string    `json:"by"`
	// Note says how it came to its state.
	Note string `json:"note,omitempty"`
}

// Open reports whether it can still be decided.
func (h Header) Open() bool { return h.State == approval.Waiting || h.State == approval.Interrupted }

func headerOf(p approval.Proposal) Header {
	h := Header{p.ID, p.State, p.Summary, p.Digest, p.Created, p.By, p.Note}
	if h.State == approval.Publishing { // with the lock held, only if recovery could not finish
		h.State = approval.Interrupted
	}
	return h
}

// Release is a proposal to change files.
type Release struct {
	Header
	Purpose  Purpose           `json:"purpose"`
	Files    []string          `json:"files"`
	Changes  []refresh.Change  `json:"changes"`
	Findings []refresh.Finding `json:"findings"`
	// Steps give each file's old and new hash, and Sources the hash of each source behind them.
	Steps   []release.Step         `json:"steps"`
	Sources []release.Precondition `json:"sources"`
	// Restores is the id of the release that this one takes back.
	Restores string `json:"restores,omitempty"`
	// Tracked says that Word files are written as tracked changes.
	Tracked bool `json:"tracked"`
	// Editions say, for a roll, which file each new one is made from.
	Editions []Edition `json:"editions,omitempty"`
	// MovesLinks says that its figures change because they move to other cells.
	MovesLinks bool `json:"moves_links,omitempty"`
	// Sections show, when one release is asked for, what it does to files for which it lists no changes.
	Sections []Section `json:"sections,omitempty"`
}

func releaseOf(p approval.Proposal) (*Release, error) {
	b, err := bodyOf[releaseBody](p)
	return &Release{headerOf(p), b.Purpose, b.files(), b.Changes, b.Findings, b.Plan.Steps, b.Plan.Requires, b.Restores, b.Tracked, b.Editions, b.Records != nil, nil}, err
}

// Batch is a proposal to change links.
type Batch struct {
	Header
	Rulings []Ruling `json:"rulings"`
	Misses  []string `json:"misses"`
}

// Ruling is one item of a Batch.
type Ruling struct {
	Action ties.Action `json:"action"`
	File   string      `json:"file,omitempty"`
	Where  string      `json:"where,omitempty"`
	Figure string      `json:"figure,omitempty"`
	Text   string      `json:"text,omitempty"`
	// Says is the ruling in words that follow Text, or else File.
	Says string `json:"says"`
}

func batchOf(p approval.Proposal) (*Batch, error) {
	b, err := bodyOf[linksBody](p)
	batch := &Batch{Header: headerOf(p), Misses: b.Misses}
	for _, r := range b.Rulings {
		shown := Ruling{Action: r.Action, File: r.File, Where: r.Where, Figure: r.Figure, Says: r.Says}
		if r.Seen != nil {
			shown.Text = r.Seen.Text
		}
		batch.Rulings = append(batch.Rulings, shown)
	}
	return batch, err
}

// Review is a proposal to accept a history as it is.
type Review struct {
	Header
	Faults []approval.Fault `json:"faults"`
}

// Proposal is a release, a batch of rulings, a review or some other matter.
type Proposal struct {
	Release *Release `json:"release,omitempty"`
	Batch   *Batch   `json:"proposal,omitempty"`
	Review  *Review  `json:"review,omitempty"`
	Matter  *Matter  `json:"matter,omitempty"`
	// Restore is the release that took Release back, when one has just done so.
	Restore *Release `json:"restore,omitempty"`
}

// Header returns what the proposal has whatever its kind.
func (p Proposal) Header() Header {
	switch {
	case p.Release != nil:
		return p.Release.Header
	case p.Review != nil:
		return p.Review.Header
	case p.Matter != nil:
		return p.Matter.Header
	}
	return p.Batch.Header
}

func proposalOf(p approval.Proposal) (out Proposal, err error) {
	switch p.Kind {
	case releaseKind:
		out.Release, err = releaseOf(p)
	case linksKind:
		out.Batch, err = batchOf(p)
	case historyKind:
		var body historyBody
		body, err = bodyOf[historyBody](p)
		out.Review = &Review{headerOf(p), body.Faults}
	default:
		if kind, known := matterKindOf(p.Kind); known {
			out.Matter, err = kind.matterOf(p)
			break
		}
		err = problem.New("state_too_new", "%s is a kind of proposal (%s) that this tieout does not know", p.ID, p.Kind).
			WithHint("install the newer tieout")
	}
	return out, err
}

func (w *workspace) propose(tx store.Tx, kind approval.Kind, summary string, body any, readFirst []string) (approval.Proposal, error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return approval.Proposal{}, err
	}
	return approval.Propose(tx, approval.Content{
		Project: w.ID, Kind: kind, Created: now(), By: w.session.Caller.Name, Summary: summary, Body: encoded, ReadFirst: readFirst,
	})
}

func (w *workspace) proposeRelease(tx store.Tx, summary string, body releaseBody) (*Release, error) {
	edits, err := w.sourceEdits(tx, body)
	if err != nil {
		return nil, err
	}
	if edits != nil {
		body.Findings = refresh.BySeverity(slices.Concat(edits, body.Findings))
	}
	if twin, err := w.waitingTwin(tx, body); twin != nil || err != nil {
		return twin, err
	}
	if body.Tracked {
		summary += ", with changes tracked in Word"
	}
	var readFirst []string
	for _, f := range body.Findings {
		if f.Severity == refresh.ReadFirst {
			readFirst = append(readFirst, f.ID)
		}
	}
	w.grown = true
	p, err := w.propose(tx, releaseKind, summary, body, readFirst)
	if err != nil {
		return nil, err
	}
	return releaseOf(p)
}

// ReleaseList is a project's releases, newest first.
type ReleaseList struct {
	Releases []*Release `json:"releases"`
}

// Releases lists releases.
var Releases = declare("releases", Reader, "List the project's waiting and past releases, newest first.",
	inWorkspace(func(_ context.Context, w *workspace, _ None) (out ReleaseList, err error) {
		out.Releases, err = listReleases(w.store.Tx, w.ID)
		return out, err
	}))

func listReleases(tx store.Tx, project string) (releases []*Release, err error) {
	proposals, err := approval.List(tx, project)
	for _, p := range proposals {
		if p.Kind != releaseKind {
			continue
		}
		r, err := releaseOf(p)
		if err != nil {
			return nil, err
		}
		releases = append(releases, r)
	}
	return releases, err
}

// OneProposal names a release or another proposal.
type OneProposal struct {
	ID string `json:"id"`
}

// Shown is a proposal, and what keeps it from being approved just now.
type Shown struct {
	Proposal
	Obstacle *problem.Error `json:"obstacle,omitempty"`
}

// Show reads one proposal.
var Show = declare("show", Reader, "Show one release or other proposal in full, and anything that keeps it from being approved.",
	inWorkspace(func(ctx context.Context, w *workspace, in OneProposal) (out Shown, err error) {
		p, err := approval.Get(w.store.Tx, w.ID, in.ID)
		if err != nil {
			return out, err
		}
		if p.Open() && p.Kind == releaseKind {
			h, _, err := w.history(ctx)
			if err == nil {
				err = unreviewed(h)
			}
			if err == nil {
				_, err = w.publishable(p)
			}
			if err != nil {
				out.Obstacle = problem.From(err)
			}
		}
		if out.Proposal, err = proposalOf(p); err == nil && out.Release != nil {
			err = w.addDifferences(ctx, p, out.Release)
		}
		return out, err
	}))
