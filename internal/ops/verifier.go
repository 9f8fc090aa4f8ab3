package ops

import (
	"cmp"
	"context"

	"github.com/tieout/tieout/internal/verifier"
)

// VerifierFile names the page; by default verify.html in the current folder.
type VerifierFile struct {
	File string `json:"file,omitempty"`
}

// WriteVerifier writes the page that checks records in a browser.
var WriteVerifier = declare("write_verifier", Owner, "Write a web page that checks a record in a browser, offline, as verify does.",
	func(_ context.Context, s *Session, in VerifierFile) (VerifierFile, error) {
		name := cmp.Or(in.File, "verify.html")
		return VerifierFile{name}, writeReport(s.path(name), verifier.Page(), verifier.IsPage)
	})
