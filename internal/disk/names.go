package disk

import (
	"slices"
	"strings"
)

// WhyNotOnWindows says why Windows could not hold a file or folder of this name, or returns "".
func WhyNotOnWindows(element string) string {
	stem, _, _ := strings.Cut(strings.ToUpper(element), ".")
	stem = strings.TrimRight(stem, " ")
	port := strings.HasPrefix(stem, "COM") || strings.HasPrefix(stem, "LPT")
	switch {
	case slices.Contains([]string{"CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"}, stem),
		port && len([]rune(stem)) == 4 && strings.ContainsAny(stem[3:], "123456789¹²³"):
		return "Windows reserves the name " + stem
	case strings.ContainsFunc(element, func(r rune) bool { return r < ' ' || strings.ContainsRune(`<>:"\|?*`, r) }):
		return `Windows does not allow any of < > : " \ | ? * or a control character in a name`
	case strings.HasSuffix(element, ".") || strings.HasSuffix(element, " "):
		return "Windows does not allow a name to end in a full stop or a space"
	}
	return ""
}
