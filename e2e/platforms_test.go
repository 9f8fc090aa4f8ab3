package e2e

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// Checking types from source takes seconds. Compiling for another system, as go vet would, takes minutes.
func TestTheCodeTypeChecksForOtherSystems(t *testing.T) {
	t.Parallel()
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	// Of a dependency, only the declarations matter.
	parse := func(files *token.FileSet, name string, source []byte) (*ast.File, error) {
		file, err := parser.ParseFile(files, name, source, parser.SkipObjectResolution)
		isGeneratedMain := filepath.Ext(name) != ".go"
		if err == nil && !isGeneratedMain && !strings.HasPrefix(name, root+string(filepath.Separator)) {
			for _, declaration := range file.Decls {
				if function, ok := declaration.(*ast.FuncDecl); ok {
					function.Body = nil
				}
			}
		}
		return file, err
	}
	for system, processor := range map[string]string{"windows": "amd64", "darwin": "arm64"} {
		own, err := packages.Load(&packages.Config{
			Mode: packages.LoadAllSyntax &^ packages.NeedTypesInfo, Dir: root, Tests: true, ParseFile: parse,
			Env: append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor),
		}, "./cmd/...", "./internal/...", "./e2e/...")
		if err != nil || len(own) == 0 {
			t.Fatalf("%s: found %d packages (%v)", system, len(own), err)
		}
		for _, p := range own {
			for _, fault := range p.Errors {
				t.Errorf("%s: %v", system, fault)
			}
		}
	}
}
