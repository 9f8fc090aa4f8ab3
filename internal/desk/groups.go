package desk

import (
	"slices"

	"github.com/tieout/tieout/internal/desk/wire"
)

// groups is every route but /deskrpg/info.
func groups(host *wire.Host) []wire.Group {
	return slices.Concat[[]wire.Group]()
}
