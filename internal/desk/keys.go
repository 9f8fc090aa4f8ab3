package desk

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/hermes"
)

const (
	keyVariable = "API_SERVER_KEY"
	shortestKey = 16
)

// The app matches these two word for word.
var (
	badKey   = wire.Object{"error": wire.Object{"message": "Invalid API key", "type": "gateway_auth_error", "code": "gateway_auth_failed"}}
	unserved = wire.Object{"error": "Unknown or unconfigured profile"}
)

// isPublic is true of the health check, which the app makes before it has a key.
func isPublic(method string, path []string) bool {
	return method == http.MethodGet && (slices.Equal(path, []string{"health"}) || slices.Equal(path, []string{"v1", "health"}))
}

// hasKey checks the key for a profile, or for "" the owner's. Keys are read anew each time, so a change needs no restart.
func (s *Server) hasKey(r *http.Request, profile string) bool {
	homes := s.host.Hermes.Homes
	want := ownerKey(homes)
	if profile != "" && profile != homes.Own {
		// A profile that was cloned whole has a copy of the owner's key, which is no key of its own.
		if own := usable(homes.Env(profile)[keyVariable]); own == want {
			want = ""
		} else {
			want = own
		}
	}
	given, isBearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	// Hashed first, so that the time does not tell the key's length either.
	wantSum, givenSum := sha256.Sum256([]byte(want)), sha256.Sum256([]byte(strings.TrimSpace(given)))
	return subtle.ConstantTimeCompare(wantSum[:], givenSum[:]) == 1 && isBearer && want != ""
}

// warnOfSharedKeys names the profiles that "hermes profile create --clone" has left with another's key.
func warnOfSharedKeys(host *wire.Host) {
	homes := host.Hermes.Homes
	holders := map[string]string{ownerKey(homes): homes.Own}
	for _, profile := range homes.Profiles() {
		key := usable(homes.Env(profile)[keyVariable])
		switch first, shared := holders[key]; {
		case key == "" || profile == homes.Own:
		case !shared:
			holders[key] = profile
		case first == homes.Own:
			host.Log.Warn("a profile has a copy of the owner's key, and is refused until it has its own "+keyVariable, "file", homes.Path(profile, ".env"))
		default:
			host.Log.Warn("two profiles have one key, which opens both; give one its own "+keyVariable, "profiles", first+", "+profile, "file", homes.Path(profile, ".env"))
		}
	}
}

func ownerKey(homes hermes.Homes) string {
	if key := homes.Setting(keyVariable); key != "" {
		return usable(key)
	}
	config, _ := homes.Config(homes.Own) // an unreadable one has no key
	return usable(cmp.Or(config.String("platforms.api_server.extra.key"), config.String("gateway.platforms.api_server.extra.key")))
}

func usable(key string) string {
	if key = strings.TrimSpace(key); len(key) < shortestKey {
		return ""
	}
	return key
}
