package disk

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestAPathIsWithinAFolderByItsSpelling(t *testing.T) {
	in := folder(t, nil)
	top, anyCase := filepath.VolumeName(in("."))+string(filepath.Separator), ""
	if runtime.GOOS == "windows" {
		anyCase = "Deck.pptx"
	}
	for _, c := range []struct{ path, folder, want string }{
		{in("pack/q3/deck.pptx"), in("pack"), "q3/deck.pptx"},
		{in("pack"), in("pack"), "."},
		{in("pack/a"), in("pack") + "/", "a"},
		{in("pack/..a"), in("pack"), "..a"},
		{in("pack") + "/q3/../a", in("pack"), "a"},
		{top + "a", top, "a"},
		{in("PACK/Deck.pptx"), in("pack"), anyCase},
		{in("pack 2/a"), in("pack"), ""},
		{in("."), in("pack"), ""},
		{in("pack") + "/../a", in("pack"), ""},
		{"pack/a", in("pack"), ""},
		{in("pack"), "", ""},
		{"", in("pack"), ""},
	} {
		name, inside := NameWithin(c.path, c.folder)
		if name != c.want || inside != (c.want != "") || IsWithin(c.path, in("elsewhere"), c.folder) != inside {
			t.Errorf("%q in %q is %q, %t; want %q", c.path, c.folder, name, inside, c.want)
		}
	}
	if IsWithin(in("pack")) {
		t.Error("a path is within no folders")
	}
}

// linkOrSkip looks for the link, since Wine reports one that it has not made.
func linkOrSkip(t *testing.T, target, link string) {
	t.Helper()
	failure := os.Symlink(target, link)
	if _, err := os.Lstat(link); err != nil {
		t.Skip("symbolic links cannot be made here:", failure)
	}
}

func TestLinksAreFollowedAsFarAsAPathExists(t *testing.T) {
	top, _, err := Resolve(t.TempDir())
	must(t, err)
	in := func(name string) string { return filepath.Join(top, name) }
	must(t, os.Mkdir(in("real"), 0o777))
	linkOrSkip(t, in("real"), in("link"))
	must(t, os.Symlink(in("gone"), in("real/dangling")))
	for path, want := range map[string]string{
		"link": "real", "link/new/file": "real/new/file", "link/dangling": "real/dangling", "new/file": "new/file",
	} {
		if got := FollowLinks(in(path)); got != in(want) {
			t.Errorf("%s leads to %s, want %s", path, got, want)
		}
	}
}

func TestOnlyALinkLeadsOutOfAFolder(t *testing.T) {
	in := folder(t, nil)
	must(t, os.MkdirAll(in("pack/q3"), 0o777))
	linkOrSkip(t, in("pack/q3"), in("pack/latest"))
	must(t, errors.Join(os.Symlink(in("."), in("pack/q3/up")), os.Symlink(in("gone"), in("pack/dangling")), os.Symlink(in("pack"), in("alias"))))
	for name, want := range map[string]string{
		".": "", "q3/new/file": "", "latest/new": "", "latest/up": "latest/up", "q3/up/pack/q3": "q3/up", "dangling/file": "dangling",
	} {
		for _, root := range []string{"pack", "alias"} {
			if got := LinkOut(in(root), name); got != want {
				t.Errorf("%s in %s: got %q, want %q", name, root, got, want)
			}
		}
	}
}

func TestAnAddressKeepsTheWholeName(t *testing.T) {
	if got := URL(filepath.FromSlash("C:/state #1/50%?.db"), "mode=ro"); got != "file:///C:/state%20%231/50%25%3F.db?mode=ro" {
		t.Error(got)
	}
}
