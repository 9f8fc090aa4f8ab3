package say_test

import (
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/testenv"
)

func TestWords(t *testing.T) {
	tenth := 0.1
	for _, tc := range [][2]string{
		{say.Count(1, "figure"), "1 figure"},
		{say.Count(1200, "figure"), "1,200 figures"},
		{say.List([]string{"a", "b", "c"}), "a, b and c"},
		{say.List(strings.Fields("a b c d e f g")), "a, b, c, d, e and 2 more"},
		{say.Number(tenth + 0.2), "0.3"},
		{say.Number(-1234567890123.5), "-1,234,567,890,123.5"},
		{say.Number(0.583994708994709), "0.583995"},
		{say.Meant("Track-Change", "targets", "track_changes"), "; was track_changes meant?"},
		{say.Meant("lcoale", "ignore", "locale"), "; was locale meant?"},
		{say.Meant("id", "by", "base"), ""},
		{say.Clip("één\ttwee drie", 8), "één twe…"},
	} {
		if tc[0] != tc[1] {
			t.Errorf("got %q, want %q", tc[0], tc[1])
		}
	}
}

func TestAQuotedArgumentSurvivesTheShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("this test needs a POSIX shell")
	}
	for _, argument := range []string{"plain.docx", "", "Q3 model.xlsx!P&L!B2", "it's $HOME `pwd` \\ *"} {
		out, err := exec.Command(testenv.Program(t, "sh"), "-c", "printf %s "+say.Quote(argument)).Output()
		if err != nil || string(out) != argument {
			t.Errorf("%q came back as %q (%v)", argument, out, err)
		}
	}
}
