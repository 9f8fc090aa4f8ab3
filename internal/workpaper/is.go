package workpaper

import (
	"bytes"
	"encoding/binary"
	"path"
	"strings"

	"github.com/tieout/tieout/internal/office/opc"
)

// marker names a workbook's custom property and a page's meta element. Tie-outs
// are kept for years, so it must never change.
const marker = "tieout-workpaper"

// Is reports whether a file is a tie-out that [HTML] or [Workbook] wrote, even
// if a reviewer has since filled it in and saved it again. It reads no sheet.
func Is(name string, data []byte) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".xlsx", ".xlsm":
		return opc.HasProperty(data, marker)
	case ".html", ".htm":
		const headSize = 2048
		return bytes.Contains(data[:min(len(data), headSize)], []byte(`<meta name="`+marker+`"`))
	}
	return false
}

// IsUnedited is [Is] for a tie-out that holds no reviewer's work, and so may be replaced.
func IsUnedited(name string, data []byte) bool {
	return Is(name, data) && (!strings.HasPrefix(strings.ToLower(path.Ext(name)), ".xls") || bytes.HasSuffix(data, []byte(marker)))
}

// seal ends a zip with a comment, which is lost when a program saves the workbook anew.
func seal(zip []byte) []byte {
	// The last two bytes of a zip without a comment are the comment's length.
	return append(binary.LittleEndian.AppendUint16(zip[:len(zip)-2], uint16(len(marker))), marker...)
}
