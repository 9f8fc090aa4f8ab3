package ops

import (
	"context"
)

// Protection says what stands between another program and the owner's files and decisions.
type Protection struct {
	Level  string `json:"level"`
	Detail string `json:"detail"`
	// Guard says whether agents' hosts call the guard, whatever the level.
	Guard string `json:"guard"`
	// Sandbox says whether one is in force, or can be started.
	Sandbox string `json:"sandbox"`
}

// protectionOf is what the owner's keys give, or the lack of them.
func protectionOf(keys Keys) Protection {
	if keys.Fingerprint == "" {
		return Protection{Level: "none", Detail: "decisions are recorded as local: any program that runs as you could make one, or change your files directly"}
	}
	return Protection{Level: "owner key", Detail: "decisions are signed by " + keys.Fingerprint + ": a forged one fails tieout verify against that " +
		"fingerprint, though a program that runs as you can still change your files directly or replace all of tieout's state"}
}

// ShowProtection is Doctor's account of the key and the guard, without its tests.
var ShowProtection = declare("protection", Reader, "Say what protection the owner's key and the guard give.",
	func(ctx context.Context, s *Session, in None) (Protection, error) {
		keys, err := ShowKeys.Call(ctx, s, in)
		if err != nil {
			return Protection{}, err
		}
		home, err := s.home()
		return protectionOf(keys).withGuard(home), err
	})
