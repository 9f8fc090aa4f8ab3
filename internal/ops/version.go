package ops

import (
	"context"
	"runtime"
)

// VersionNumber is the version of this program.
const VersionNumber = "0.1.0"

// Build says which tieout this is.
type Build struct {
	Version  string `json:"version"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

// Version describes this program.
var Version = declare("version", Reader, "Say which version of tieout this is.",
	func(context.Context, *Session, None) (Build, error) {
		return Build{VersionNumber, runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}, nil
	})
