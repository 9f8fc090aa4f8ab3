package brand

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout/tieout/internal/problem"
)

func TestDesignTokensInEachCommonShape(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want Brand
	}{
		"front matter": {
			"---\ncolors:\n  on-primary: \"#ffffff\"\n  primary: \"#0b6e4f\"\n  on-surface: '#181c1a'\n  on-surface-variant: \"#4a5550\"\n" +
				"typography:\n  display-lg:\n    fontFamily: Georgia\n    fontSize: 48px\n  body-md:\n    fontFamily: Source Sans 3\n---\n",
			Brand{"0B6E4F", "181C1A", "4A5550", "Source Sans 3", "Georgia"},
		},
		"css": {
			"```css\n--accent-hover: #123499;\n--accent: hsl(0, 100%, 25%);\n--ink: rgb(17 17 17);\n--ink-soft: #555;\n--font-mono: Menlo;\n--font-sans: 'Open Sans', sans-serif;\n```",
			Brand{"800000", "111111", "555555", "Open Sans", ""},
		},
		"table": {
			"| Token | Value |\r\n|---|---|\r\n| `bg` | `#fff` |\r\n| `textMuted` | `#565a60` |\r\n| `text` | `#202124` |\r\n| `brand` | `oklch(62.8% 0.2577 29.23)` |\r\n| Font | Lato |\r\n",
			Brand{"FF0000", "202124", "565A60", "Lato", ""},
		},
		"list with roles": {
			"## Colours\n- **Soot** (`#1a1a1a`): Primary text\n- **Harbour** (`#005f99`): brand colour, buttons\n- **Slate** (`#555f66`): Secondary text\n## Typography\n- **Body**: `Verdana`\n",
			Brand{"005F99", "1A1A1A", "555F66", "Verdana", ""},
		},
		"a dark theme keeps its accent only": {"- Text: #f5f5f5\n- Muted: #c0c0c0\n- Accent: #ff7a00\n", Brand{Accent: "FF7A00"}},
		"prose about software":               {"# Design\nThe primary store is fixed by #123 and #4567.\nFont: whichever the user has chosen\n", Brand{}},
	} {
		if got := FromDesign([]byte(c.text)); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestJSONWinsOverDesign(t *testing.T) {
	got, err := Read([]byte("\xEF\xBB\xBF{\"accent\": \"#a00\", \"font\": \"Arial\", \"logo\": 1, // ours\n}"), []byte("primary: #00aa00\ntext: #101010\n"))
	if want := (Brand{"AA0000", "101010", Default().Muted, "Arial", "Arial"}); err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestABrandAsPeopleSaveIt(t *testing.T) {
	for _, font := range []string{"Café Sans", "Cafe\u0301 Sans", "Café\u00a0Sans", "Caf\xe9 Sans"} {
		own, err := FromJSON([]byte("{\r// ours\r\"font\": \"" + font + "\"\r}"))
		design := FromDesign([]byte("# Design\r- Body font: " + font + "\r"))
		if err != nil || own.Font != "Café Sans" || design.Font != own.Font {
			t.Errorf("%q gave %q (%v) and %q", font, own.Font, err, design.Font)
		}
	}
}

func TestBadJSONNamesTheFileAndTheCause(t *testing.T) {
	for text, cause := range map[string]string{
		`{"accent": "blue"}`: "six hex digits", `{"accent": 123456}`: "accent must be text", `{"ink": "FFFFFF"}`: "cannot be read on white",
		`{"font": "x\"/><a"}`: "one font", `[]`: "one JSON object", `{`: "not JSON",
	} {
		_, err := Read([]byte(text), nil)
		if problem.Code(err) != "bad_brand" || !strings.HasPrefix(err.Error(), "brand.json: ") || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestANearMissOfAKeyIsNoted(t *testing.T) {
	for text, want := range map[string]string{
		`{"acent": "123456"}`:                      `"acent" is ignored; was accent meant?`,
		`{"font": "Arial", "headingFont": "Lato"}`: `"headingFont" is ignored; was heading_font meant?`,
		`{"Accent": "123456", "accent2": "654321", "logo": "a.png", "footer": "Ours", "fonts": {}}`: "",
		``: "",
	} {
		if _, err := Read([]byte(text), nil); err != nil || strings.Join(Mistyped([]byte(text)), " ") != want {
			t.Errorf("%s: %v, %v", text, Mistyped([]byte(text)), err)
		}
	}
}

func TestAnyAccentGivesReadableShades(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := Brand{Accent: Colour(rapid.StringMatching(`[0-9A-F]{6}`).Draw(t, "accent"))}.Over(Default())
		for _, text := range []Colour{b.AccentText(), b.Deep(), b.Muted} {
			if Contrast(text, b.Tint()) < 4.5 {
				t.Fatalf("%s on %s", text, b.Tint())
			}
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(`{"accent": "123456"}`), []byte("primary: oklch(0.5 0.2 20)\nfont: Inter"))
	f.Fuzz(func(t *testing.T, brandJSON, designMD []byte) {
		b, _ := Read(brandJSON, designMD)
		if _, err := b.Checked(); err != nil || b.Accent == "" || b.Font == "" {
			t.Fatalf("%+v: %v", b, err)
		}
	})
}
