package ops

import (
	"context"

	"github.com/tieout/tieout/internal/project"
)

// ShowSettings reads tieout.toml.
var ShowSettings = declare("settings", Reader, "Read the project's tieout.toml.",
	inWorkspace(func(_ context.Context, w *workspace, _ None) (project.Editable, error) {
		return project.ReadEditable(w.Root)
	}))

// SaveSettings writes tieout.toml.
var SaveSettings = declare("save_settings", Owner, "Change the project's tieout.toml, keeping its comments. It refuses if the file has changed since that revision.",
	inWorkspace(func(_ context.Context, w *workspace, in project.Editable) (project.Editable, error) {
		if err := w.writeAsOwner("tieout.toml", func() error { return in.Save(w.Root) }); err != nil {
			return project.Editable{}, err
		}
		return project.ReadEditable(w.Root)
	}))
