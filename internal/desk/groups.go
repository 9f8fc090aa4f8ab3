package desk

import (
	"slices"

	"github.com/tieout/tieout/internal/desk/cron"
	"github.com/tieout/tieout/internal/desk/profiles"
	"github.com/tieout/tieout/internal/desk/skills"
	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/desk/work"
)

// groups is every route but /deskrpg/info.
func groups(host *wire.Host) []wire.Group {
	return slices.Concat(
		profiles.Groups(host),
		skills.Groups(host),
		cron.Groups(host),
		work.Groups(host),
	)
}
