package splice

// Control is the stretch of text in a content control that Word fills from a
// stored value when it opens the file. The zero Control is ready to be named in
// [Traits]; edits to it are held until it is given to [Bind].
type Control struct {
	paragraph  *Paragraph
	start, end int
	// scattered says that the text is not one stretch of one paragraph.
	scattered bool
	binding   *binding
}

// A binding is controls that must always have the same text.
type binding struct{ controls []*Control }

func (c *Control) extend(p *Paragraph, start, end int) {
	if c.paragraph == nil {
		c.paragraph, c.start, c.end = p, start, start
	}
	c.scattered = c.scattered || c.paragraph != p || c.end != start
	c.end = end
}

// Bind makes an edit to any of controls reach them all. One of them stands for
// the stored value. Unless they have the same text, their edits stay held.
func Bind(controls []*Control) {
	text := func(c *Control) string { return c.paragraph.Text()[c.start:c.end] }
	for _, c := range controls {
		if c.paragraph == nil || c.scattered || text(c) != text(controls[0]) {
			return
		}
	}
	b := &binding{controls}
	for _, c := range controls {
		c.binding = b
	}
}
