package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableColour asks the console to read escape sequences, which it otherwise prints.
func enableColour(console *os.File) bool {
	handle := windows.Handle(console.Fd())
	var mode uint32
	return windows.GetConsoleMode(handle, &mode) == nil &&
		windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
