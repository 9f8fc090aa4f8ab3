package hook

import (
	"strings"
	"testing"
)

func TestNoHarmlessToolCanWrite(t *testing.T) {
	for host, before := range map[string]string{"hermes": "pre_tool_call", "claude": "PreToolUse"} {
		for _, tool := range Harmless(host) {
			h, err := read(host, strings.NewReader(`{"hook_event_name": "`+before+`", "tool_name": "`+tool+`"}`))
			if err != nil || h.event().Tool.Kind.CanWrite() {
				t.Errorf("%s of %s can write (%v)", tool, host, err)
			}
		}
	}
}
