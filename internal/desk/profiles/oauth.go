package profiles

import (
	"context"
	"crypto/rand"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/hermes"
)

const (
	// deviceProvider is the one provider that the app signs in to.
	deviceProvider = "openai-codex"
	codeLifetime   = 15 * time.Minute
	startPatience  = 60 * time.Second
)

// signIn is one run of "hermes auth add", which waits for the person and then stores the tokens. They never pass
// through tieout, and ending the process is sure to end the sign-in.
type signIn struct {
	*hermes.Process
	profile string
	expires time.Time
	cancel  func()
}

func requireDeviceProvider(r *wire.Request) error {
	if r.PathValue("provider") == deviceProvider {
		return nil
	}
	return wire.BadRequest("oauth_flow_unsupported", "sign in on that machine: "+command(r.Profile, "auth"))
}

func (s *service) startSignIn(r *wire.Request) (any, error) {
	if err := requireDeviceProvider(r); err != nil {
		return nil, err
	}
	// A profile has one at a time, so that asking again and again leaves no heap of processes.
	defer s.Lock("sign in " + r.Profile)()
	s.dropSignIns(func(_ string, other *signIn) bool { return other.profile == r.Profile })
	in := &signIn{profile: r.Profile, expires: time.Now().Add(codeLifetime)}
	ctx, cancel := context.WithDeadline(r.Context(), in.expires)
	id := rand.Text()
	var err error
	if in.Process, err = s.Hermes.Start(ctx, r.Profile, "", "auth", "add", deviceProvider); err != nil {
		cancel()
		return nil, err
	}
	in.cancel = cancel
	s.signIns.Store(id, in)

	instructions := regexp.MustCompile(`(?s)(https://\S+)\s.*?code:\s+(\S+)\s`)
	for giveUp := time.After(startPatience); ; {
		if found := instructions.FindStringSubmatch(in.Output()); found != nil {
			return wire.Object{"sessionId": id, "verificationUrl": found[1], "userCode": found[2], "expiresIn": int(time.Until(in.expires).Seconds()), "pollInterval": 5}, nil
		}
		select {
		case <-time.After(100 * time.Millisecond):
			continue
		case <-in.Ended:
			err = wire.Refuse(http.StatusBadGateway, "oauth_start_failed", in.lastWords())
		case <-giveUp:
			err = wire.Refuse(http.StatusGatewayTimeout, "oauth_start_timeout", "")
		}
		s.dropSignIns(func(other string, _ *signIn) bool { return other == id })
		return nil, err
	}
}

func (in *signIn) lastWords() string {
	said := strings.TrimSpace(in.Output())
	return strings.TrimPrefix(said[strings.LastIndex(said, "\n")+1:], "hermes_cli.auth.AuthError: ")
}

// dropSignIns ends and forgets some, and reports whether there were any.
func (s *service) dropSignIns(which func(id string, in *signIn) bool) (dropped bool) {
	for id, value := range s.signIns.Range {
		if in := value.(*signIn); which(id.(string), in) {
			s.signIns.Delete(id)
			in.cancel()
			<-in.Ended
			dropped = true
		}
	}
	return dropped
}

func (s *service) endSignIns(ctx context.Context) {
	<-ctx.Done()
	s.dropSignIns(func(string, *signIn) bool { return true })
}

func (s *service) pollSignIn(r *wire.Request) (any, error) {
	value, _ := s.signIns.Load(r.PathValue("session_id"))
	in, _ := value.(*signIn)
	if in == nil || in.profile != r.Profile {
		return nil, wire.NotFound("oauth_session_not_found", "")
	} else if r.PathValue("provider") != deviceProvider {
		return nil, wire.BadRequest("oauth_session_mismatch", "")
	}
	answer := wire.Object{"status": "pending", "error": nil, "expiresAt": in.expires.Unix(), "retryable": nil, "retryAfter": nil}
	select {
	case <-in.Ended:
		if in.ExitCode() == 0 {
			answer["status"] = "approved"
		} else if time.Now().After(in.expires) {
			answer["status"] = "expired"
		} else {
			answer["status"], answer["error"] = "error", in.lastWords()
		}
	default:
	}
	return answer, nil
}

func (s *service) cancelSignIn(r *wire.Request) (any, error) {
	return wire.Object{"ok": s.dropSignIns(func(id string, in *signIn) bool { return id == r.PathValue("session_id") && in.profile == r.Profile })}, nil
}

func (s *service) signOut(r *wire.Request) (any, error) {
	if err := requireDeviceProvider(r); err != nil {
		return nil, err
	}
	var cleared bool
	err := s.Hermes.Call(r.Context(), r.Profile, "providers.sign_out", hermes.Args{"provider": deviceProvider}, &cleared)
	return wire.Object{"ok": cleared}, err
}
