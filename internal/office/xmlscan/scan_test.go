package xmlscan_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tieout/tieout/internal/office/xmlscan"
)

// trace spells out each token, with neighbouring text joined.
func trace(s *xmlscan.Scanner) (string, error) {
	var out []byte
	for s.Next() {
		switch s.Kind() {
		case xmlscan.Start:
			out = fmt.Appendf(out, "[%s|%s", s.Space(), s.Local())
			for _, value := range s.Attrs() {
				out = fmt.Appendf(out, " %q", value)
			}
			out = append(out, ']')
		case xmlscan.End:
			out = fmt.Appendf(out, "[/%s]", s.Local())
		case xmlscan.Text, xmlscan.CDATA:
			out = s.AppendText(out)
		}
	}
	return string(out), s.Err()
}

var wellFormed = []struct{ in, want string }{
	{`<a/>`, `[|a][/a]`},
	{"\uFEFF<?xml version=\"1.0\"?>\r\n<!-- c --><a>x</a >\n\x00", `[|a]x[/a]`},
	{`<a b = 'x"' c="&lt;>&#65;"/>`, `[|a "x\"" "<>A"][/a]`},
	{"<a>1\r\n2\r3&#13;&amp;&apos;&quot;&gt;&#x1F600;</a>", "[|a]1\n2\n3\r&'\">😀[/a]"},
	{"<a>x<![CDATA[<b>&amp;\r\n]]>y</a>", "[|a]x<b>&amp;\ny[/a]"},
	{`<p:a xmlns:p="u"><p:b xmlns:p="v"/><p:c/><q:d/></p:a>`, `[u|a "u"][v|b "v"][/b][u|c][/c][q|d][/d][/a]`},
	{`<a><b xmlns="u"><c xmlns=""/></b><d/></a>`, `[|a][u|b "u"][|c ""][/c][/b][|d][/d][/a]`},
}

func TestTokens(t *testing.T) {
	for _, c := range wellFormed {
		for _, encoding := range []xmlscan.Encoding{xmlscan.UTF8, xmlscan.UTF16LittleEndian, xmlscan.UTF16BigEndian} {
			part := encoding.Encode([]byte(c.in))
			text, found, err := xmlscan.Decode(part)
			if err != nil || found != encoding || string(text) != c.in {
				t.Fatalf("Decode(%q) = %q, %v, %v", part, text, found, err)
			}
			for _, s := range []*xmlscan.Scanner{xmlscan.New(text), xmlscan.NewStream(iotest.OneByteReader(bytes.NewReader(part)))} {
				if got, err := trace(s); got != c.want || err != nil {
					t.Errorf("%q: got %s, %v; want %s", part, got, err, c.want)
				}
			}
		}
	}
}

func TestFaults(t *testing.T) {
	for in, want := range map[string]string{
		``:                              "no elements",
		`<a><b></a>`:                    `"b" is closed by "a" at byte 6`,
		`<a>text`:                       "cut short",
		`<a/><`:                         "cut short",
		`<a/></a>`:                      "stray",
		`<a/><b/>`:                      "second root",
		`x<a/>`:                         "outside the root",
		`<![CDATA[x]]><a/>`:             "outside the root",
		`<a b></a>`:                     "malformed attribute",
		`<a b="<"/>`:                    "malformed attribute",
		`<a/ >`:                         "malformed tag",
		`<a>&nbsp;</a>`:                 "entity",
		`<a b="&#x110000;"/>`:           "entity",
		`<!DOCTYPE a [<!ENTITY x "">]>`: "DOCTYPE",
		strings.Repeat("<a>", 1000):     "nested more than",

		"<a" + strings.Repeat(` b=""`, 2000): "more than 1024 attributes",
	} {
		_, err := trace(xmlscan.New([]byte(in)))
		if fault, ok := errors.AsType[*xmlscan.SyntaxError](err); !ok || !strings.Contains(fault.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", in, err, want)
		}
	}
}

func TestRangesTileTheRoot(t *testing.T) {
	want := []string{`<a b="c">`, `x&amp;`, `<d/>`, ``, `<![CDATA[y]]>`, `</a>`}
	text := "\uFEFF" + strings.Join(want, "")
	var got []string
	for s := xmlscan.New([]byte(text)); s.Next(); {
		start, end := s.Range()
		got = append(got, text[start:end])
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestStrictNamesAndAttributes(t *testing.T) {
	const text = `<x:t xmlns:x="http://purl.oclc.org/ooxml/wordprocessingml/main" val="0" x:val="1" xml:space="preserve"/>`
	s := xmlscan.New([]byte(text))
	if !s.Next() || !s.Is(xmlscan.Word, "t") || string(s.Prefix()) != "x" || s.Namespace("x") != xmlscan.Word || !s.SelfClosing() {
		t.Fatalf("got %s in %s", s.Name(), s.Space())
	}
	if got := s.AttrString("", "val") + s.AttrString(xmlscan.Word, "val") + s.AttrString(xmlscan.Drawing, "val"); got != "01" {
		t.Errorf("val = %q", got)
	}
	if start, end, _ := s.AttrRange(xmlscan.XML, "space"); text[start:end] != "preserve" {
		t.Errorf("xml:space = %q", text[start:end])
	}
}

func TestWalking(t *testing.T) {
	s := xmlscan.New([]byte(`<r><skip><t>no</t></skip><left><t>no</t></left><t>a<i>no</i>b</t><known/><t>c</t></r>`))
	var got []byte
	for s.Child(0) {
		for s.Child(1) {
			if s.Is("", "skip") {
				s.Skip()
			} else if s.Is("", "t") {
				got = s.AppendContent(got)
			}
			if s.Is("", "known") {
				t.Error("a discarded element was scanned")
			}
			if bytes.HasPrefix(s.Ahead(), []byte("<known/>")) {
				s.Discard(len("<known/>"))
			}
		}
	}
	if string(got) != "abc" || s.Err() != nil {
		t.Errorf("got %q, %v", got, s.Err())
	}
}

func TestStreamAcrossWindows(t *testing.T) {
	text := "<r>" + strings.Repeat(`<p:c xmlns:p="u" a="&lt;">1&amp;<![CDATA[2]]><!--3--></p:c >`, 70_000) + strings.Repeat("x", 300_000) + "</r>"
	want, _ := trace(xmlscan.New([]byte(text)))
	if got, err := trace(xmlscan.NewStream(strings.NewReader(text))); got != want || err != nil {
		t.Errorf("the stream differs: %v", err)
	}
	if _, err := trace(xmlscan.NewStream(strings.NewReader("<r>" + strings.Repeat("x", 17<<20)))); err == nil || !strings.Contains(err.Error(), "longer than") {
		t.Errorf("endless text: %v", err)
	}
	broken := io.MultiReader(strings.NewReader("<r></r>"), iotest.ErrReader(io.ErrClosedPipe))
	if _, err := trace(xmlscan.NewStream(broken)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a failing reader: %v", err)
	}
}

// standardTrace is trace by encoding/xml.
func standardTrace(text []byte) (string, error) {
	var out []byte
	depth := 0
	for decoder := xml.NewDecoder(bytes.NewReader(text)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return string(out), nil
		} else if err != nil {
			return "", err
		}
		switch token := token.(type) {
		case xml.StartElement:
			depth++
			out = fmt.Appendf(out, "[%s|%s", token.Name.Space, token.Name.Local)
			for _, a := range token.Attr {
				out = fmt.Appendf(out, " %q", a.Value)
			}
			out = append(out, ']')
		case xml.EndElement:
			depth--
			out = fmt.Appendf(out, "[/%s]", token.Name.Local)
		case xml.CharData:
			if depth > 0 {
				out = append(out, token...)
			}
		}
	}
}

func FuzzAgainstStandardLibrary(f *testing.F) {
	for _, c := range wellFormed {
		f.Add([]byte(c.in))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		got, err := trace(xmlscan.New(text))
		want, standardErr := standardTrace(text)
		if standardErr != nil || bytes.Contains(text, []byte("purl.oclc.org")) || bytes.Contains(text, []byte("<xmlns")) {
			return
		}
		// These are the refusals that encoding/xml does not make.
		if err != nil && slices.ContainsFunc([]string{"root element", "no elements", "DOCTYPE", "more than"}, func(s string) bool { return strings.Contains(err.Error(), s) }) {
			return
		}
		if err != nil && bytes.Contains(text, []byte("<!")) {
			return // a short directive looks like a CDATA section that was cut off
		}
		if got != want || err != nil {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	})
}

func FuzzEncodingRoundTrip(f *testing.F) {
	f.Add([]byte("\xFF\xFE<\x00\x3D\xD8\x00\xDE"))
	f.Add([]byte("\x00<\xD8\x3D"))
	f.Fuzz(func(t *testing.T, part []byte) {
		if text, encoding, err := xmlscan.Decode(part); err == nil && !bytes.Equal(encoding.Encode(text), part) {
			t.Errorf("%q came back as %q", part, encoding.Encode(text))
		}
	})
}

func FuzzEscapeRoundTrip(f *testing.F) {
	f.Add("R&D <\"tied\">\r\n'é'")
	f.Add("\x1b")
	f.Fuzz(func(t *testing.T, text string) {
		escaped, err := xmlscan.AppendEscaped(nil, text)
		if err != nil {
			return
		}
		want := fmt.Sprintf("[|a %q]%s[/a]", text, text)
		if got, err := standardTrace(fmt.Appendf(nil, "<a b='%s'>%[1]s</a>", escaped)); got != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	})
}
