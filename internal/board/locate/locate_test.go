package locate

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// repository has a decoy for most tests: a namesake, or a name or a brace in a comment or a string. ´ stands for a backquote.
var repository = map[string]string{
	"root_test.go":      "package m\n\nfunc TestSplit(t *testing.T) {}\n",
	"bill/bill_test.go": "package bill\n\n/*\nfunc TestSplit(\n*/\nfunc TestSplit(t *testing.T) {\n\t_ = ´}´ + \"}\" + string('}')\n}\n\nfunc TestSuite(t *testing.T) {}\n\nfunc (s *S) TestPay() {\n}\n",
	"bill/bill.go":      "package bill\n",

	"tests/test_tip.py":     "class TestA:\n    def test_x(self):\n        pass\n\n\n@mark.parametrize(\n    'a', [1],\n)\nasync def test_x(a):\n    s = '''\ndef test_y():\n'''\n\n    assert a\n\n\nX = 1\n",
	"tests/api/test_tip.py": "def test_x():\n    pass\n",

	"src/test/java/com/x/TipTest.java": "class TipTest {\n  // void adds() {\n  @Test\n  void adds() {\n    f(\"}\");\n  }\n  @Nested class Inner {\n    @Test void adds() {}\n  }\n" +
		"  @Test\n  @DisplayName(\"rounds up\")\n  void other() {\n  }\n}\n",
	"src/test/java/com/y/TipTest.java": "class TipTest {\n  @Test void adds() {}\n}\n",
	"src/test/kotlin/BillTest.kt":      "class BillTest {\n  @Test\n  fun ´splits a bill´() {\n    f()\n  }\n\n  @Test fun short() = f()\n\n}\n",

	"web/cart.test.ts": "describe('tax', () => {\n  it('adds', () => {});\n});\ndescribe(\"cart\", () => {\n  it(\"adds\", () => {\n    f(/[)]/, ´)´);\n  });\n  test.each([1])('holds %i items', (n) => {\n  });\n});\n",
	"web/menu.spec.js": "test('opens', async () => {\n});\n",

	"Tip.Tests/TipTests.cs": "namespace Tip.Tests;\npublic class TipTests {\n  [Theory]\n  [InlineData(1)]\n  public async Task Adds(int n) {\n    F(@\"\\\"\"}\");\n  }\n  [Fact] public void Short() => F();\n}\n",

	"src/lib.rs":   "fn adds<'a>(x: &'a str) {}\nmod tests {\n    #[test]\n    fn adds() {\n        f(r#\"}\"#, '}');\n    }\n}\n",
	"src/money.rs": "mod tests {\n    #[tokio::test]\n    async fn adds() {}\n}\n",
	"tests/cli.rs": "#[test]\nfn starts() {\n}\n",
}

func read(file string) string { return strings.ReplaceAll(repository[file], "´", "`") }

func TestFindsATestInEachLanguage(t *testing.T) {
	index := NewIndex(slices.Sorted(maps.Keys(repository)))
	for id, want := range map[string]string{
		"example.com/m::TestSplit": "root_test.go:3-3", "example.com/m/bill::TestSplit/a_b": "bill/bill_test.go:6-8", "example.com/m/bill::TestSuite/TestPay": "bill/bill_test.go:12-13",

		"tests.test_tip::test_x[a::b]": "tests/test_tip.py:6-14", "tests.test_tip.TestA::test_x": "tests/test_tip.py:2-3", "tests.api.test_tip::test_x": "tests/api/test_tip.py:1-2",
		"tests/api/test_tip.py::test_x": "tests/api/test_tip.py:1-2", "tests.test_tip::test_y": "tests/test_tip.py:1-17 whole",

		"com.x.TipTest::adds()": "src/test/java/com/x/TipTest.java:3-6", "com.x.TipTest$Inner::adds": "src/test/java/com/x/TipTest.java:8-8",
		"com.x.TipTest::rounds up": "src/test/java/com/x/TipTest.java:10-13", "com.y.TipTest::adds(int)[1]": "src/test/java/com/y/TipTest.java:2-2",
		"BillTest::splits a bill()": "src/test/kotlin/BillTest.kt:2-5", "BillTest::short": "src/test/kotlin/BillTest.kt:7-7",

		"web/cart.test.ts::cart > adds": "web/cart.test.ts:5-7", "tax adds::tax adds": "web/cart.test.ts:2-2", "cart::holds 1 items": "web/cart.test.ts:8-9", "opens": "web/menu.spec.js:1-2",

		"Tip.Tests.TipTests::Adds(n: 1)": "Tip.Tests/TipTests.cs:3-7", "Tip.Tests.TipTests::Short": "Tip.Tests/TipTests.cs:8-8",

		"tip::tests::adds": "src/lib.rs:3-6", "tip::money::tests::adds": "src/money.rs:2-3", "tip::cli::starts": "tests/cli.rs:1-3",

		"nowhere::test_z": ":0-0 whole",
	} {
		s := index.Find(Test{ID: id}, read)
		got := fmt.Sprintf("%s:%d-%d", s.File, s.First, s.Last)
		if !s.Found {
			got += " whole"
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", id, got, want)
		}
		if s.Found && !slices.Contains(index.Holders(Test{ID: id}), s.File) {
			t.Errorf("%s: an edit of %s would not make it stale", id, s.File)
		}
	}
}

func TestANamesakeIsMentioned(t *testing.T) {
	if s := NewIndex(slices.Sorted(maps.Keys(repository))).Find(Test{ID: "TipTest::adds"}, read); !s.Found || len(s.Others) != 1 {
		t.Errorf("got %+v", s)
	}
}

func TestOnlyAWholeWordMakesATestFile(t *testing.T) {
	for want, files := range map[bool]string{
		true:  "a_test.go test_a.py conftest.py tests/a.py a.spec.ts __tests__/a.js TipTest.java TipIT.java TipTests.cs",
		false: "audit.go split.py latest.py inspec.ts contest.js Testimony.java AUDIT.java e2e/harness.go",
	} {
		for file := range strings.FieldsSeq(files) {
			if IsTestFile(file) != want {
				t.Errorf("%s: want %t", file, want)
			}
		}
	}
}

func FuzzIn(f *testing.F) {
	for file := range repository {
		f.Add("tip.TipTest::adds", file, read(file))
	}
	f.Fuzz(func(t *testing.T, id, file, text string) {
		s := NewIndex([]string{file}).Find(Test{ID: id}, func(string) string { return text })
		if s.File != "" && s.Text != strings.Join(strings.Split(text, "\n")[s.First-1:s.Last], "\n") {
			t.Errorf("lines %d to %d are not %q", s.First, s.Last, s.Text)
		}
	})
}
