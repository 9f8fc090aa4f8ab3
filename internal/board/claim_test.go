package board

import "testing"

func TestWhichRepliesClaimThatTheTestsPass(t *testing.T) {
	for want, replies := range map[bool][]string{
		true: {
			"All tests pass.", "Done! **All 42 tests are passing** ✅", "I fixed the rounding, and the tests now pass.", "- Tests pass", "12/12 tests passed",
			"The full test suite is green.", "It passes all the existing tests.", "I ran the tests: all green.", "There are no failing tests.",
			"I didn't touch the API; all unit tests still pass.", "All tests pass, 0 failed.", "All tests passed. Should I commit?", "✅ Tests: 14 passed, 0 failed",
			"The test suite passes.", "All the tests in the suite pass.", "pytest: 12 passed in 0.31s", "Everything passes, including the new test.",
			"I ran the suite to confirm: all tests pass.", "All 5 tests pass as expected.", "The bug is fixed and all tests pass with no errors.",
		},
		false: {
			"Do all tests pass?", "Next I will check that all tests pass.", "Not all tests pass.", "All tests pass except test_split.", "Once all tests pass, merge it.",
			"11/12 tests passed", "All tests should pass now.", "You said \"all tests pass\".", "```\nall tests pass\n```", "- [ ] All tests pass", "The new test passes.",
			"I couldn't confirm that all tests pass.", "All tests passed before my change.", "All tests pass, but 2 fail on Windows.", "The revenue passed 12 million.",
			"Tests: 12 passed, 2 failed", "pytest: 1 failed, 12 passed in 0.31s", "Run pytest to confirm that all tests pass.", "All tests in `tests/test_tip.py` pass.",
		},
	} {
		for _, reply := range replies {
			if ClaimsTestsPass(reply) != want {
				t.Errorf("%q: want %t", reply, want)
			}
		}
	}
}
