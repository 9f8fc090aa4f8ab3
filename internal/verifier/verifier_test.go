package verifier

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEveryModuleIsJoinedAfterThoseThatItImports(t *testing.T) {
	files, _ := fs.Glob(sources, "page/*.js")
	if len(files) != len(modules) {
		t.Errorf("the files are %v, and the modules %v", files, modules)
	}
	imports := regexp.MustCompile(`(?m)^import .*`)
	plain := regexp.MustCompile(`^import \{ \w+(?:, \w+)* \} from "\./(\w+)\.js";$`)
	for i, module := range modules {
		for _, line := range imports.FindAllString(source(module+".js"), -1) {
			if from := plain.FindStringSubmatch(line); from == nil || !slices.Contains(modules[:i], from[1]) {
				t.Errorf("%s.js cannot be joined: %s", module, line)
			}
		}
	}
}

func TestThePageIsWholeAndMakesNoMarkupFromText(t *testing.T) {
	page := string(Page())
	for _, unwanted := range []string{"<!--", "unsafe-", " src=", " href=", "innerHTML", "outerHTML", "insertAdjacentHTML", "document.write"} {
		if strings.Contains(page, unwanted) {
			t.Errorf("the page has %q in it", unwanted)
		}
	}
	if strings.Count(page, "</script") != 1 || strings.Index(page, "default-src 'none'") > strings.Index(page, "<style>") {
		t.Error("the script ends early, or the policy comes late")
	}
	if !IsPage([]byte(page)) || IsPage([]byte("<!doctype html><p>Mine")) {
		t.Error("IsPage does not tell the page from another")
	}
}
