package ops

import (
	"context"
	"fmt"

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
		// The settings say which files are checked and guarded.
		if err := w.requireKey(fmt.Sprintf("save the settings %#v", in)); err != nil {
			return project.Editable{}, err
		}
		if err := w.writeAsOwner("tieout.toml", func() error { return in.Save(w.Root) }); err != nil {
			return project.Editable{}, err
		}
		return project.ReadEditable(w.Root)
	}))
