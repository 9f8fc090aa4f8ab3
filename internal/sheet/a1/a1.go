// Package a1 reads and writes Excel's A1 notation: the addresses of cells, and
// formulas as files store them (English names, commas between arguments, no
// leading equals sign). Rows and columns count from 0.
package a1

import "strconv"

// The size of a sheet.
const (
	MaxRows    = 1 << 20
	MaxColumns = 1 << 14
)

// Whole stands for the row that A:A leaves out, and the column that 1:1 does.
const Whole = -1

// Corner is an address, or one end of a range.
type Corner struct {
	Row, Col int
	// FixedRow and FixedCol are the dollar signs.
	FixedRow, FixedCol bool
}

// ReadCorner reads the address, column or row that text starts with, and
// returns its length, which is 0 if there is none or it is off the sheet.
func ReadCorner[T string | []byte](text T) (c Corner, length int) {
	i := 0
	dollar := len(text) > 0 && text[0] == '$'
	if dollar {
		i++
	}
	for ; i < len(text) && text[i]|0x20-'a' < 26 && c.Col <= MaxColumns; i++ {
		c.Col = c.Col*26 + int(text[i]|0x20-'a') + 1
	}
	if c.Col > 0 {
		length, c.FixedCol = i, dollar
		if dollar = i < len(text) && text[i] == '$'; dollar {
			i++
		}
	}
	for ; i < len(text) && text[i]-'0' < 10 && c.Row <= MaxRows; i++ {
		c.Row = c.Row*10 + int(text[i]-'0')
	}
	if c.Row > 0 {
		length, c.FixedRow = i, dollar
	}
	if c.Row > MaxRows || c.Col > MaxColumns {
		return Corner{}, 0
	}
	c.Row--
	c.Col--
	return c, length
}

// Append appends c as a formula would spell it.
func (c Corner) Append(dst []byte) []byte {
	if c.FixedCol {
		dst = append(dst, '$')
	}
	if c.Col >= 0 {
		dst = appendColumn(dst, c.Col)
	}
	if c.FixedRow {
		dst = append(dst, '$')
	}
	if c.Row >= 0 {
		dst = strconv.AppendInt(dst, int64(c.Row)+1, 10)
	}
	return dst
}

func appendColumn(dst []byte, col int) []byte {
	if col >= 26 {
		dst = appendColumn(dst, col/26-1)
	}
	return append(dst, byte('A'+col%26))
}

// shift moves what no dollar sign fixes. As in Excel, it wraps round the sheet.
func (c Corner) shift(rows, cols int) Corner {
	if !c.FixedRow && c.Row != Whole {
		c.Row = (c.Row + rows) & (MaxRows - 1)
	}
	if !c.FixedCol && c.Col != Whole {
		c.Col = (c.Col + cols) & (MaxColumns - 1)
	}
	return c
}

// Shift returns a formula as it reads when copied down by rows and right by cols.
func Shift(formula string, rows, cols int) string {
	if rows == 0 && cols == 0 {
		return formula
	}
	var out []byte
	for _, t := range Tokens(formula) {
		if t.Kind != Reference {
			out = append(out, t.Text...)
			continue
		}
		out = t.From.shift(rows, cols).Append(append(out, t.Text[:t.qualifier]...))
		if t.IsRange {
			out = t.To.shift(rows, cols).Append(append(out, ':'))
		}
	}
	return string(out)
}
