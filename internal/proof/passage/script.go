package passage

import (
	"slices"
	"strings"
	"unicode"
)

// Script is what the text of a command or a program says about where its output comes from.
type Script struct {
	// Names are its words that may be files, folders or patterns, likeliest first.
	Names []string
	// Address is the first web address in it.
	Address string
	// Asks says that it calls on something that knows of the world: a database, or a service.
	Asks bool
	// Fetches says that it runs git or curl, or the like, which bring files from elsewhere.
	Fetches bool
	// Computes says that it can print what is in none of the files that it names.
	Computes bool
	// Types says that it may write words of its own to a file.
	Types bool
	// QuotesAgent says that it asks tieout what agents have written.
	QuotesAgent bool
}

// maxNames is how many words of one script are tried as files.
const maxNames = 64

// ReadScript reads a shell command, or a program in any language.
func ReadScript(text string) Script {
	s := Script{Computes: strings.ContainsAny(text, "$`")}
	var bare []string
	seen := map[string]bool{}
	add := func(word string) {
		switch {
		case word == "" || seen[word] || len(word) > labelSize:
		case strings.HasPrefix(word, "http://") || strings.HasPrefix(word, "https://"):
			if s.Address == "" {
				s.Address = word
			}
		case strings.ContainsAny(word, "./*") && strings.ContainsFunc(word, unicode.IsLetter):
			s.Names = append(s.Names, word)
		default:
			bare = append(bare, word)
		}
		seen[word] = true
	}
	for _, quote := range []string{`"`, "'"} { // a name with spaces
		n := 0
		for part := range strings.SplitSeq(text, quote) {
			if n++; n%2 == 0 && strings.Contains(part, " ") && strings.Contains(part[max(len(part)-6, 0):], ".") {
				add(part)
			}
		}
	}
	// Words in quotation marks, or in a comment, name no program.
	for line := range strings.Lines(text) {
		line = withoutComment(line)
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`=<>|;&(),[]{}", r) }) {
			add(word)
			s.Computes = s.Computes || interprets(word[strings.LastIndexAny(word, `/\`)+1:])
		}
		for command := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune("|;&=", r) }) {
			first := strings.TrimSpace(command)
			first = first[:strings.IndexAny(first+" ", " (")]
			_, arguments, runsTieout := strings.Cut(command, "tieout")
			s.QuotesAgent = s.QuotesAgent || runsTieout && slices.ContainsFunc(strings.Fields(arguments), func(word string) bool { return word == "evidence" || word == "score" })
			s.Types = s.Types || first == "sed" || strings.Contains(command, "<<") || (first == "echo" || first == "printf") && strings.ContainsAny(line, ">|")
			s.Asks, s.Fetches = s.Asks || asks(first), s.Fetches || slices.Contains([]string{"git", "gh", "curl", "wget", "scp", "rsync"}, first)
		}
	}
	s.Names = append(s.Names, bare...)
	s.Computes = s.Computes || len(s.Names) > maxNames
	s.Names = s.Names[:min(len(s.Names), maxNames)]
	return s
}

// withoutComment cuts a line at a # that is in no quotation marks.
func withoutComment(line string) string {
	var quote byte
	for i := range len(line) {
		switch c := line[i]; {
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && c == '#' && i > 0 && line[i-1] == ' ':
			return line[:i]
		}
	}
	return line
}

func interprets(word string) bool {
	return slices.Contains([]string{"python", "node", "perl", "ruby", "php", "awk", "bc", "expr", "sh", "bash", "pwsh", "uv", "Rscript", "import", "duckdb", "jq", "tieout"},
		strings.TrimRight(word, "0123456789."))
}

// asks knows the programs, and the functions of Hermes' execute_code, that answer from data of their own.
func asks(word string) bool {
	return slices.Contains([]string{
		"psql", "mysql", "mongosh", "redis-cli", "bq", "snowsql", "gh", "kubectl", "aws", "gcloud", "az", "du", "df", "tieout",
		"web_search", "web_extract", "search_files",
	}, word)
}
