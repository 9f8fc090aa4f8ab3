package artifact

import (
	"cmp"
	"net/url"
	"strings"
	"unicode"
)

// cleanURL returns a web address without its user and password, or the punctuation of the sentence round it.
func cleanURL(text string) (string, bool) {
	const longest = 2048
	text = strings.TrimSpace(text)
	if len(text) > longest || strings.ContainsFunc(text, unicode.IsSpace) {
		return "", false
	}
	for text = strings.TrimRight(text, ",.;"); strings.HasSuffix(text, ")") && strings.Count(text, ")") > strings.Count(text, "("); {
		text = strings.TrimRight(strings.TrimSuffix(text, ")"), ",.;")
	}
	parsed, err := url.Parse(text)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" {
		return "", false
	}
	// The rest keeps its spelling, which parsing and printing would not.
	_, rest, _ := strings.Cut(text, "://")
	authority := rest[:strings.IndexAny(rest+"/", "/?#")]
	return parsed.Scheme + "://" + rest[strings.LastIndex(authority, "@")+1:], true
}

func linkDraft(address, title string) Draft {
	_, place, _ := strings.Cut(address, "://")
	place, _, _ = strings.Cut(place, "?")
	title = cut(cmp.Or(strings.TrimSpace(title), strings.TrimSuffix(place, "/")), mostTitle)
	return Draft{Kind: linkKind, Title: title, Summary: cut(address, mostSummary), Filename: strings.ReplaceAll(title, "/", "_") + ".url", Data: []byte(address + "\n")}
}

var (
	inlineCode = pattern("`[^`\n]*`")
	// A link is Markdown's, with its text, or a bare address.
	linkInProse = pattern(`(?i)\[([^\[\]\n]*)\]\((https?://(?:[^\s()]|\([^\s()]*\))+)[^)\n]*\)|https?://[^\s<>"\[\]*|]+`)
)

// linksIn returns the first links of some prose, each once.
func linksIn(prose string, most int) (drafts []Draft) {
	seen := map[string]bool{}
	for _, match := range linkInProse().FindAllStringSubmatch(inlineCode().ReplaceAllString(prose, " "), 20*most) {
		if address, ok := cleanURL(cmp.Or(match[2], strings.TrimRight(match[0], "!?:'"))); ok && !seen[address] && len(drafts) < most {
			seen[address], drafts = true, append(drafts, linkDraft(address, match[1]))
		}
	}
	return drafts
}
