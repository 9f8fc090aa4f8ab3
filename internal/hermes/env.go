package hermes

import (
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Env reads a profile's .env. One that is missing or unreadable is empty.
func (h Homes) Env(profile string) map[string]string {
	data, _ := os.ReadFile(h.Path(profile, ".env"))
	return ParseEnv(string(data))
}

var (
	envLine      = pattern(`^\s*(?:export\s+)?([A-Za-z_][A-Za-z0-9_]*)\s*=(.*)$`)
	doubleQuoted = pattern(`^"((?:\\.|[^"\\])*)"`)
	singleQuoted = pattern(`^'([^']*)'`)
	envComment   = pattern(`\s#.*`)
	plainValue   = pattern(`^[^\s"'#\\]*$`)
	secretName   = pattern(`(?i)(KEY|TOKEN|SECRET|PASSWORD|PASSPHRASE|CREDENTIALS?)(_|$)`)
)

const byteOrderMark = "\ufeff"

// plainText drops a byte order mark, and reads the UTF-16 that PowerShell writes, as Hermes does. All other bytes stay.
func plainText(text string) string {
	text, _, _ = transform.String(unicode.BOMOverride(transform.Nop), text) // it replaces what it cannot read, and does not fail
	return text
}

// ParseEnv reads the text of a .env.
func ParseEnv(text string) map[string]string {
	values := map[string]string{}
	for line := range strings.Lines(plainText(text)) {
		found := envLine().FindStringSubmatch(strings.TrimRight(line, "\r\n"))
		if found == nil {
			continue
		}
		if quoted := doubleQuoted().FindStringSubmatch(strings.TrimSpace(found[2])); quoted != nil {
			values[found[1]] = strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(quoted[1])
		} else if quoted := singleQuoted().FindStringSubmatch(strings.TrimSpace(found[2])); quoted != nil {
			values[found[1]] = quoted[1]
		} else {
			values[found[1]] = strings.TrimSpace(envComment().ReplaceAllString(found[2], ""))
		}
	}
	return values
}

// SetInEnv returns the text of a .env with one variable set, or removed if the value is "". Other lines stay as they
// are. The value must be of one line.
func SetInEnv(text, name, value string) string {
	text = plainText(text)
	end, assignment := "\n", ""
	if strings.Contains(text, "\r\n") {
		end = "\r\n"
	}
	if !plainValue().MatchString(value) {
		value = `"` + strings.NewReplacer(`"`, `\"`, `\`, `\\`).Replace(value) + `"`
	}
	if value != "" {
		assignment = name + "=" + value + end
	}
	var result strings.Builder
	for line := range strings.Lines(text) {
		if found := envLine().FindStringSubmatch(strings.TrimRight(line, "\r\n")); found != nil && found[1] == name {
			line, assignment = assignment, ""
		} else if !strings.HasSuffix(line, "\n") {
			line += end
		}
		result.WriteString(line)
	}
	return result.String() + assignment
}

// IsSecretName reports whether a variable's name says that it holds a secret.
func IsSecretName(name string) bool { return secretName().MatchString(name) }
