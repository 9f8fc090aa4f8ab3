package cli

import (
	"strings"

	"github.com/tieout/tieout/internal/ops"
)

func (a *app) showSections(sections []ops.Section) {
	for _, section := range sections {
		if a.out.line(); section.Title != "" {
			a.out.line(bold(section.Title))
		}
		for line := range strings.SplitSeq(strings.TrimRight(section.Text, "\n"), "\n") {
			switch section.Style {
			case ops.Prose:
				a.out.table([][]span{{plain(line)}})
			case ops.Warning:
				a.out.table([][]span{{yellow(line)}})
			case ops.Diff:
				a.out.line(plain("  "), diffLine(line))
			default:
				a.out.line(plain("  " + line))
			}
		}
	}
}

func diffLine(line string) span {
	switch {
	case strings.HasPrefix(line, "+"):
		return green(line)
	case strings.HasPrefix(line, "-"):
		return red(line)
	case strings.HasPrefix(line, "@@"):
		return dim(line)
	}
	return plain(line)
}
