package board

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestAnIDInATestsNameLinksIt(t *testing.T) {
	index := newNameIndex([]string{"R1", "R1.2", "R10", "BUG42-1", "AC-7"})
	for id, want := range map[string]string{
		"m::test_r1_adds": "R1", "m::test_r10": "R10", "m::test_r1_2": "R1.2", "p::TestR1Adds": "R1", "C::testBug42_1": "BUG42-1", "cart [AC-7] totals": "AC-7",
		"m::test_ac7_and_r1": "AC-7 R1", "m::test_user1": "", "m::test_r11": "", "m::test_r_1": "", "m::test_x[r1]": "", "test_r1::test_x": "", "m::test_bug42_10": "",
	} {
		if got := strings.Join(index.in(id), " "); got != want {
			t.Errorf("%s: got %q, want %q", id, got, want)
		}
	}
}

func standingOf(t *testing.T, cases ...string) *Standing {
	w := newWorld(t, "")
	w.run("a.xml", cases...)
	return w.standing(w.runs)
}

func TestAFamilyIsEveryIDThatFits(t *testing.T) {
	s := standingOf(t, "c::split[a]", "c::split[b]", "c::split_all", "c::op[*]", "c::op[+]", "d::split[a]")
	for pattern, want := range map[string]int{"c::split[*]": 2, "c::split*": 3, "*::split[a]": 2, "c::op[*]": 1, "c::split": 0, "c::*l*l*l*l": 0, "*": 6} {
		if got := len(s.Match(pattern)); got != want {
			t.Errorf("%s: got %d tests, want %d", pattern, got, want)
		}
	}
	for id, want := range map[string]string{"c::split": "c::split[*]", "c::spilt_all": "c::split_all", "tests/c.py::split_all": "c::split_all", "e::nothing alike": ""} {
		if got := s.Nearest(id); got != want {
			t.Errorf("%s: got the guess %q, want %q", id, got, want)
		}
	}
}

func TestOnlyAHarmlessClaimIsWithdrawnWithoutTheOwner(t *testing.T) {
	s := standingOf(t, "passes", "fails=fail", "filed", "case[1]", "case[2]", "test_r1")
	links := Links{Linked: []Link{
		{Requirement: "R1", Test: "filed"}, {Requirement: "R1", Test: "case[*]"},
		{Requirement: "R1", Test: "passes", Claimed: true}, {Requirement: "R1", Test: "fails", Claimed: true},
	}}
	for test, want := range map[string]string{"passes": "1 0 0", "fails": "0 1 0", "filed": "0 1 0", "case[*]": "0 1 0", "case[2]": "0 0 1", "test_r1": "0 0 1"} {
		withdrawn, change, err := s.Unlink([]string{"R1"}, links, true, []Link{{Requirement: "R1", Test: test}})
		if got := fmt.Sprint(len(withdrawn), len(change.Remove), len(change.Exclude)); got != want || err != nil {
			t.Errorf("%s: withdrawn, removed and excluded are %s, want %s (%v)", test, got, want, err)
		}
		change.Remove = append(change.Remove, withdrawn...)
		for _, p := range s.Select([]string{"R1"}, links.With(change), true).Tests["R1"] {
			if inFamily(test, p.ID) {
				t.Errorf("%s is still linked", p.ID)
			}
		}
	}
	if _, _, err := s.Unlink([]string{"R1"}, links, true, []Link{{Requirement: "R1", Test: "unknown"}}); err == nil {
		t.Error("what was not linked was unlinked")
	}
}

func TestPlainSignsOfAWeakLink(t *testing.T) {
	c := Criterion{ID: "R1", Text: "Splitting a bill loses no cent"}
	for source, want := range map[string]int{"assert split(9, 3) == 3": 0, "split(9, 3)": 1, "assert login()": 1, "pass": 2} {
		if got := Doubts(c, "t::x", source); len(got) != want {
			t.Errorf("%s: got %q", source, got)
		}
	}
}

func TestPytestsOwnIDsAreSpeltAsItsReportsHaveThem(t *testing.T) {
	s := standingOf(t, "tests.test_a::test_b", "tests.test_a.Edges::test_c[x::y]", "tests.test_a.Edges::test_c[z]", "as/is.py::test_d", "as.is::test_d")
	for id, want := range map[string]string{
		"tests/test_a.py::test_b":              "tests.test_a::test_b",
		`.\tests\test_a.py::test_b`:            "tests.test_a::test_b",
		"tests/test_a.py::Edges::test_c":       "tests.test_a.Edges::test_c[*]",
		"tests/test_a.py::Edges::test_c[x::y]": "tests.test_a.Edges::test_c[x::y]",
		"tests/test_a.py::Edges::*":            "tests.test_a.Edges::*",
		"tests/other.py::test_b":               "tests/other.py::test_b",
		"as/is.py::test_d":                     "as/is.py::test_d",
		".py::":                                ".py::",
	} {
		if got := s.Spelling(id); got != want {
			t.Errorf("%s is spelt %s, want %s", id, got, want)
		}
	}
	if got := s.Nearest("test_c"); got != "tests.test_a.Edges::test_c[*]" {
		t.Errorf("for a test with cases, the guess is %q", got)
	}
	typed := []Link{{Test: "tests/test_a.py::test_b"}, {Test: "tests.test_a::test_b"}}
	if fresh, filed := s.Respell(typed, Links{}), s.Respell(typed, Links{Linked: typed}); !slices.Equal(fresh, typed[1:]) || !slices.Equal(filed, typed) {
		t.Errorf("got %v, and for links that are filed so, %v", fresh, filed)
	}
}

func TestASelectionSurvivesItsCache(t *testing.T) {
	s := standingOf(t, "a1", "a22", "a3=fail", "a4", "b", "unlinked=fail")
	want := s.Select([]string{"R1", "R2"}, Links{Linked: []Link{{Requirement: "R1", Test: "a*"}, {Requirement: "R1", Test: "b"}, {Requirement: "R2", Test: "bb"}}}, true)
	var cache bytes.Buffer
	var packed PackedSelection
	if err := errors.Join(gob.NewEncoder(&cache).Encode(want.Pack()), gob.NewDecoder(&cache).Decode(&packed)); err != nil {
		t.Fatal(err)
	}
	if got := packed.Unpack(); !reflect.DeepEqual(got, want) || len(packed.Tests["R1"].Stretches) != 4 {
		t.Errorf("got %+v from %+v, want %+v", got, packed, want)
	}
}
