package compose

import (
	"time"

	"github.com/tieout/tieout/internal/brand"
)

// cellStyle is one entry of a workbook's table of styles.
type cellStyle struct {
	format                      string
	indent                      int
	look                        Look
	bold, centred, right, wraps bool
}

func styleOf(c Cell, col int) cellStyle {
	s := cellStyle{format: c.Format, indent: c.Indent, look: c.Look, bold: c.Bold, right: c.Right, wraps: c.Wraps}
	if _, isTime := c.Value.(time.Time); isTime && s.format == "" {
		s.format = "yyyy-mm-dd"
	}
	s.centred = c.Look == HeaderLook && col > 0 && c.Indent == 0
	return s
}

func (s cellStyle) font(b brand.Brand) string {
	bold, size, colour := s.bold, 11, brand.Black
	switch s.look {
	case TitleLook:
		bold, size, colour = true, 14, b.Deep()
	case HeaderLook:
		bold, colour = true, brand.White
	case TotalLook:
		bold = true
	case InputLook, EstimateLook:
		colour = "0B4FD0"
	case NoteLook:
		colour = b.Muted
	}
	var m markup
	m.add(`<font>`)
	m.addIf(bold, `<b/>`)
	m.addIf(s.look == NoteLook || s.look == EstimateLook, `<i/>`)
	m.addf(`<sz val="%d"/><color rgb="FF%s"/><name val="%s"/><family val="2"/></font>`, size, colour, escape(b.Font))
	return m.String()
}

// fillsAndBorders starts with the two fills that Excel reserves. It takes a deep colour and a tint.
const fillsAndBorders = `<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>` +
	`<fill><patternFill patternType="solid"><fgColor rgb="FF%[1]s"/></patternFill></fill>` +
	`<fill><patternFill patternType="solid"><fgColor rgb="FF%[2]s"/></patternFill></fill>` +
	`<fill><patternFill patternType="solid"><fgColor rgb="FFFFF4CC"/></patternFill></fill></fills>` +
	`<borders><border><left/><right/><top/><bottom/><diagonal/></border>` +
	`<border><left/><right/><top style="thin"><color rgb="FF%[1]s"/></top><bottom/><diagonal/></border></borders>`

// fillAndBorder returns the style's indexes into fillsAndBorders.
func (s cellStyle) fillAndBorder() (fill, border int) {
	switch s.look {
	case HeaderLook:
		return 2, 0
	case TotalLook:
		return 3, 1
	case EstimateLook:
		return 4, 0
	default:
		return 0, 0
	}
}

func stylesXML(styles []cellStyle, b brand.Brand) string {
	const firstCustomFormat = 164
	var formats, fonts pool[string]
	var entries markup
	for _, s := range styles {
		format := 0
		if s.format != "" {
			format = firstCustomFormat + formats.index(s.format)
		}
		fill, border := s.fillAndBorder()
		entries.addf(`<xf numFmtId="%d" fontId="%d" fillId="%d" borderId="%d" xfId="0"`, format, fonts.index(s.font(b)), fill, border)
		entries.add(` applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1">`)
		if s.right {
			entries.add(`<alignment horizontal="right"/>`)
		} else if s.wraps {
			entries.add(`<alignment vertical="top" wrapText="1"/>`)
		} else if s.centred {
			entries.add(`<alignment horizontal="center"/>`)
		} else if s.indent > 0 {
			entries.addf(`<alignment horizontal="left" indent="%d"/>`, s.indent)
		}
		entries.add(`</xf>`)
	}

	var m markup
	m.add(`<styleSheet ` + sheetNS + `>`)
	if len(formats.values) > 0 {
		m.add(`<numFmts>`)
		for i, code := range formats.values {
			m.addf(`<numFmt numFmtId="%d" formatCode="%s"/>`, firstCustomFormat+i, escape(code))
		}
		m.add(`</numFmts>`)
	}
	m.add(`<fonts>`)
	for _, font := range fonts.values {
		m.add(font)
	}
	m.addf(`</fonts>`+fillsAndBorders, b.Deep(), b.Tint())
	m.add(`<cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>`)
	m.add(`<cellXfs>` + entries.String() + `</cellXfs>`)
	m.add(`<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`)
	return m.String()
}
