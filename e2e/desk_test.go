package e2e

import "testing"

func TestDeskSaysWhatItIs(t *testing.T) {
	t.Parallel()
	sharedDesk(t).call("GET /deskrpg/info", nil).is(200).has("plugin", "deskrpg", "version", "0.16.0", "routes.0", "GET /deskrpg/info")
}
