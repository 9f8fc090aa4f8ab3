package compose

import (
	"regexp"
	"strings"
	"sync"

	"github.com/tieout/tieout/internal/office/xmltree"
)

// typedPrompt matches a prompt that is plain text, and no marking such as "[DRAFT]" or "[Confidential]".
var typedPrompt = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\[((type|insert|enter|pick|select|choose|click|add|your)\b[^\]]*|([a-z]+ ){0,3}(name|title|subtitle|date|address|author|company|year|here))\] ?`)
})

// dropPrompts takes out of a header or a footer the words that only ask to be filled in.
func dropPrompts(a *archive, part, kind string) {
	root := a.root(part)
	texts, controls := map[xmltree.Node]string{}, map[xmltree.Node]bool{}
	for n := range root.Descendants() {
		switch {
		case n.Is(word, "sdt") && showsPrompt(n):
			// Word would show the prompt again in a control that is left empty.
			controls[n] = true
			for _, t := range textsIn(n) {
				texts[t] = ""
			}
		case n.Is(word, "p"):
			cutTypedPrompts(textsIn(n), texts)
		}
	}
	if len(texts) == 0 {
		return
	}
	var without func(n xmltree.Node) string
	without = func(n xmltree.Node) string {
		var m markup
		switch text, changed := texts[n]; {
		case changed:
			m.addIf(text != "", `<`+n.Prefix()+`t xml:space="preserve">`+escape(text)+`</`+n.Prefix()+`t>`)
		case controls[n]:
			for child := range n.Child(word, "sdtContent").Children() {
				m.add(without(child))
			}
		case n.First().Exists():
			m.add(rebuilt(n, without, ""))
		default:
			m.add(asWritten(n))
		}
		return m.String()
	}
	a.add(part, "wordprocessingml."+kind, without(root))
}

// showsPrompt reports whether a content control is yet to be filled in. One that holds a
// field or another control is a whole building block, such as a page number.
func showsPrompt(control xmltree.Node) bool {
	for n := range control.Child(word, "sdtContent").Descendants() {
		if n.Is(word, "sdt") || n.Is(word, "fldChar") || n.Is(word, "fldSimple") {
			return false
		}
	}
	flag := control.Child(word, "sdtPr", "showingPlcHdr")
	return flag.Exists() && flag.Attr(word, "val") != "0" && flag.Attr(word, "val") != "false"
}

func textsIn(holder xmltree.Node) (texts []xmltree.Node) {
	for n := range holder.Descendants() {
		if n.Is(word, "t") {
			texts = append(texts, n)
		}
	}
	return texts
}

// cutTypedPrompts notes what is left of each text of a paragraph that has some of a prompt, which may span runs.
func cutTypedPrompts(paragraph []xmltree.Node, left map[xmltree.Node]string) {
	var whole strings.Builder
	for _, t := range paragraph {
		whole.WriteString(t.Text())
	}
	// No XML holds a NUL, so it can stand for each byte that goes.
	blanked := typedPrompt().ReplaceAllStringFunc(whole.String(), func(prompt string) string { return strings.Repeat("\x00", len(prompt)) })
	for _, t := range paragraph {
		own := blanked[:len(t.Text())]
		if _, gone := left[t]; !gone && own != t.Text() {
			left[t] = strings.ReplaceAll(own, "\x00", "")
		}
		blanked = blanked[len(own):]
	}
}
