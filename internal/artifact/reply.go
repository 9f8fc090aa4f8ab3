package artifact

import (
	"cmp"
	"fmt"
	"html"
	"strings"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/blob"
)

// languages gives the extension for each tag of a fence that holds a program.
var languages = func() map[string]string {
	all := map[string]string{}
	for _, entry := range strings.Fields(`py:python:python3 js:javascript:mjs ts:typescript tsx jsx go:golang rs:rust java kt:kotlin swift c cpp:c++ cs:csharp
		rb:ruby php sh:bash:zsh:shell ps1:powershell sql r lua dart scala css scss vue svelte json yaml:yml toml xml`) {
		names := strings.Split(entry, ":")
		for _, name := range names {
			all[name] = names[0]
		}
	}
	return all
}()

type fence struct{ language, content string }

// splitFences returns a reply's closed code fences, and the prose outside all fences.
func splitFences(reply string) (fences []fence, prose string) {
	var outside, inside strings.Builder
	var marker, language string
	for line := range strings.Lines(reply) {
		bare := strings.TrimSpace(line)
		switch {
		case marker == "" && (strings.HasPrefix(bare, "```") && !strings.Contains(strings.TrimLeft(bare, "`"), "`") || strings.HasPrefix(bare, "~~~")):
			info := strings.TrimLeft(bare, bare[:1])
			marker, language = bare[:len(bare)-len(info)], strings.ToLower(append(strings.Fields(info), "")[0])
		case marker == "":
			outside.WriteString(line)
		case strings.HasPrefix(bare, marker) && strings.Trim(bare, marker[:1]) == "":
			fences, marker = append(fences, fence{language, inside.String()}), ""
			inside.Reset()
		default:
			inside.WriteString(line)
		}
	}
	return fences, outside.String()
}

var (
	pageTitle   = pattern(`(?i)<(?:title|h1)[^>]*>\s*([^<]*[^<\s])`)
	declaration = pattern(`(?m)^(?:export |default |async |pub |public )*(?:def|class|func|function|fn|struct|interface) +(\w+)`)
)

// draft returns the fence as an artifact, if it is a page, a drawing or a program of some size.
func (f fence) draft() (Draft, bool) {
	const page, fragment, drawing, program, programLines = 160, 1200, 2000, 3000, 48
	d, content := Draft{Kind: fileKind, Summary: "A block of " + f.language + " from a reply"}, f.content
	size, extension, named := utf8.RuneCountInString(content), languages[f.language], pageTitle
	isHTML := f.language == "html" || f.language == "htm"
	switch {
	case isHTML && isPage(content) && size >= page:
		d.Kind, extension = "web", "html"
	case isHTML && size >= fragment:
		d.Kind, extension = "web", "html"
		content = "<!doctype html>\n<html>\n<head><meta charset=\"utf-8\"></head>\n<body>\n" + content + "</body>\n</html>\n"
	case (f.language == "svg" || f.language == "xml") && strings.Contains(content, "<svg") && size >= drawing:
		d.Kind, extension = "image", "svg"
	case extension != "" && (size >= program || strings.Count(content, "\n") >= programLines):
		named = declaration
		if kind := formats[extension].kind; kind == "data" || kind == "react" && strings.Contains(content, "export default") {
			d.Kind = kind
		}
	default:
		return d, false
	}
	// A block that names itself is a new version of the last of that name. One that does not replaces nothing.
	if match := named().FindStringSubmatch(content); match != nil {
		d.Title = cut(strings.TrimSpace(html.UnescapeString(match[1])), mostTitle)
	}
	d.Title = cmp.Or(d.Title, fmt.Sprintf("%s %.6s", f.language, blob.Hash([]byte(content))))
	d.Filename, d.Data = strings.ReplaceAll(d.Title, "/", "_")+"."+extension, []byte(content)
	return d, true
}

// FromReply returns what is worth keeping of an agent's final answer.
func (s Settings) FromReply(reply string) Capture {
	const mostBlocks, mostLinks = 8, 30
	c := Capture{from: "assistant_response", via: "response"}
	if !s.CaptureResponses {
		return c
	}
	fences, prose := splitFences(reply)
	for _, f := range fences {
		if d, ok := f.draft(); ok && len(c.Drafts) < mostBlocks {
			c.Drafts = append(c.Drafts, d)
		}
	}
	if s.CaptureLinks {
		c.Drafts = append(c.Drafts, linksIn(prose, mostLinks)...)
	}
	return c
}
