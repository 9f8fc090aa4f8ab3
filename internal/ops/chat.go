package ops

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/say"
)

// Approval from a chat takes two messages. The first shows a release and gives a
// code; the second sends the code back. The session's Caller says who sent each:
// its Channel is the platform, and its Name the sender's id there.

// ChatCodeLife is how long a code can be used.
const ChatCodeLife = 15 * time.Minute

// challenge is what one sender was last shown.
type challenge struct {
	Release  string    `json:"release"`
	Digest   string    `json:"digest"`
	Folder   string    `json:"folder"`
	CodeHash string    `json:"code_sha256"`
	Expires  time.Time `json:"expires"`
}

// ChatRequest picks a waiting release: the newest that meets what is given.
type ChatRequest struct {
	ID string `json:"id,omitempty"`
	// Project is a project's id, folder or folder name.
	Project string `json:"project,omitempty"`
}

// ChatOffer is a release for one sender to read, and the code with which they can approve it.
type ChatOffer struct {
	Project project.Project `json:"project"`
	Release *Release        `json:"release"`
	Code    string          `json:"code"`
	// Others are the ids of the other releases that wait.
	Others []string `json:"others"`
}

// OfferInChat starts an approval from a chat.
var OfferInChat = declare("offer_in_chat", Owner, "Show a waiting release to a chat's sender whom the owner has listed, with a code that approves it for 15 minutes.",
	func(ctx context.Context, s *Session, in ChatRequest) (out ChatOffer, err error) {
		if err := s.checkSender(ctx, releaseKind); err != nil {
			return out, err
		}
		if out, err = s.waitingRelease(ctx, in); err != nil {
			return out, err
		}
		const codeLength = 6
		out.Code = rand.Text()[:codeLength]
		encoded, err := json.Marshal(challenge{out.Release.ID, out.Release.Digest, out.Project.Root, blob.Hash([]byte(out.Code)), now().Add(ChatCodeLife)})
		if err != nil {
			return out, err
		}
		file, err := s.challengeFile()
		if err != nil {
			return out, err
		}
		return out, disk.Write(file, encoded, 0o600)
	})

// ChatApproval sends back the code that came with a release.
type ChatApproval struct {
	ID          string `json:"id"`
	Code        string `json:"code"`
	Acknowledge bool   `json:"acknowledge,omitempty"`
}

// ApproveInChat ends an approval from a chat.
var ApproveInChat = declare("approve_in_chat", Owner, "Approve the release that a listed sender was shown, by its code. The decision is recorded as relayed.",
	func(ctx context.Context, s *Session, in ChatApproval) (Proposal, error) {
		if err := s.checkSender(ctx, releaseKind); err != nil {
			return Proposal{}, err
		}
		file, err := s.challengeFile()
		if err != nil {
			return Proposal{}, err
		}
		var shown challenge
		data, _ := disk.Read(file) // with none, no code is right
		again := "read it again, with a new code: /tieout-approve " + in.ID
		switch {
		case json.Unmarshal(data, &shown) != nil || shown.Release != in.ID || shown.CodeHash != blob.Hash([]byte(strings.ToUpper(in.Code))):
			_ = disk.Remove(file) // so that codes cannot be tried one after another
			return Proposal{}, problem.New("wrong_code", "that is not the code that you were last given for %s, so nothing was approved", in.ID).WithHint("%s", again)
		case now().After(shown.Expires):
			return Proposal{}, problem.New("code_expired", "that code has expired, so nothing was approved").WithHint("%s", again)
		}
		// The code outlives a failure, such as a file that is open. Once it has worked, its release no longer waits.
		return Approve.Call(ctx, s.within(shown.Folder), Decision{ID: shown.Release, Digest: shown.Digest, Acknowledge: in.Acknowledge})
	})

func (s *Session) within(folder string) *Session {
	moved := *s
	moved.Dir = folder
	return &moved
}

// checkSender admits only a sender whom the owner has signed for by name. A
// delegation to a whole channel is not enough: anybody may be in a chat.
func (s *Session) checkSender(ctx context.Context, kind approval.Kind) error {
	by := s.Caller
	if by.Assurance != approval.Relayed || by.Channel == "" || by.Name == "" {
		return problem.New("unknown_sender", "it is not known who sent this, so nothing can be approved from here").
			WithHint("approve in the tieout tab, or at a terminal: tieout inbox")
	}
	keys, err := ShowKeys.Call(ctx, s, None{})
	if err != nil {
		return err
	}
	if slices.ContainsFunc(keys.Delegations, func(d DelegationInfo) bool {
		return !d.Revoked && d.User != "" && d.Covers(by.Channel, by.Name, string(kind))
	}) {
		return s.checkNoToolRuns()
	}
	first := ""
	if keys.Fingerprint == "" {
		first = "tieout owner init; then "
	}
	return problem.New("not_delegated", "the owner has not listed %s on %s as an approver", by.Name, by.Channel).
		WithHint("the owner can, at their own terminal: %stieout owner delegate %s %s --user %s", first, say.Quote(by.Channel), kind, say.Quote(by.Name))
}

// checkNoToolRuns keeps an agent's script from playing the chat: however well it hides its command, it runs within a tool call.
func (s *Session) checkNoToolRuns() error {
	running, err := s.ToolIsRunning()
	if running {
		return problem.New("agent_at_work", "an agent is running a command, so this message cannot be told from one of its own").
			WithHint("send it again when the agent has finished; or approve in the tieout tab, or at a terminal")
	}
	return err
}

// waitingRelease finds the release that a request means, and refuses one that could not be approved.
func (s *Session) waitingRelease(ctx context.Context, in ChatRequest) (out ChatOffer, err error) {
	inbox, err := Inbox.Call(ctx, s, None{})
	if err != nil {
		return out, err
	}
	var obstacle *problem.Error
	for _, item := range inbox.Items {
		if item.Kind != string(releaseKind) {
			continue
		}
		out.Others = append(out.Others, item.ID)
		p := item.Project
		if in.ID != "" && in.ID != item.ID || in.Project != "" && in.Project != p.ID && in.Project != p.Root && !project.SameName(in.Project, filepath.Base(p.Root)) {
			continue
		}
		shown, err := Show.Call(ctx, s.within(p.Root), OneProposal{item.ID})
		if err != nil {
			return out, err
		}
		if out.Release == nil || shown.Release.Created.After(out.Release.Created) {
			out.Project, out.Release, obstacle = p, shown.Release, shown.Obstacle
		}
	}
	switch {
	case out.Others == nil:
		return out, problem.New("nothing_waiting", "no release is waiting")
	case out.Release == nil:
		return out, problem.New("not_found", "no such release is waiting").WithHint("those that wait are %s", say.List(out.Others))
	case len(out.Release.Changes) == 0 || len(out.Release.Sections) > 0:
		// Such a difference may be long, and that of a protected file may hold secrets.
		obstacle = problem.New("not_for_chat", "it changes whole files, which a chat cannot show").
			WithHint("approve it in the tieout tab, or at a terminal: tieout approve %s", out.Release.ID)
	}
	out.Others = slices.DeleteFunc(out.Others, func(id string) bool { return id == out.Release.ID })
	if obstacle == nil {
		return out, nil
	}
	if len(out.Others) > 0 {
		obstacle = obstacle.WithHint("%s\nAlso waiting: %s", obstacle.Hint, say.List(out.Others))
	}
	return ChatOffer{}, problem.InFile(out.Release.ID, obstacle)
}

func (s *Session) challengeFile() (string, error) {
	home, err := s.home()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(home, "chat")
	return filepath.Join(folder, blob.Hash([]byte(s.Caller.Channel+"\x00"+s.Caller.Name))+".json"), os.MkdirAll(folder, 0o700)
}
