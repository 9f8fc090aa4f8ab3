package docx

import (
	"cmp"
	"strings"

	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/splice"
	"github.com/tieout/tieout/internal/office/xmltree"
)

const (
	holdPlaceholder = "the text is the prompt of an empty content control; fill it in in Word"
	holdChoice      = "the text is chosen from a list, calendar or tick box; choose it in Word"
	holdLocked      = "the text is in a content control that is locked against editing; unlock it in Word"
	holdNested      = "Word refills the content control around this text from data stored in the file; change it in Word"
)

// A boundControl is a content control and the w:dataBinding that says where its value is stored.
type boundControl struct {
	control *splice.Control
	binding xmltree.Node
}

// inControl returns the place inside a content control.
func (r *reader) inControl(at flow.Place, sdt xmltree.Node) flow.Place {
	var binding xmltree.Node
	repeats := false
	// Later versions of Word add properties in namespaces of their own.
	for n := range sdt.Child(w, "sdtPr").Children() {
		switch n.Local() {
		case "dataBinding":
			binding = n
		case "repeatingSection":
			repeats = true
		case "showingPlcHdr":
			if !flow.False(n.Attr(w, "val")) {
				at.Hold = cmp.Or(at.Hold, holdPlaceholder)
			}
		case "date", "dropDownList", "checkbox":
			at.Hold = cmp.Or(at.Hold, holdChoice)
		case "lock":
			if strings.HasSuffix(strings.ToLower(n.Attr(w, "val")), "contentlocked") {
				at.Hold = cmp.Or(at.Hold, holdLocked)
			}
		}
	}
	// The binding of a repeating section decides how many items it has, not what they say.
	if binding.Exists() && !repeats {
		if at.Control != nil {
			at.Hold = cmp.Or(at.Hold, holdNested)
		}
		at.Control = &splice.Control{}
		if r.SpendRun() {
			r.bound = append(r.bound, boundControl{at.Control, binding})
		}
	}
	return at
}

// bindControls ties the controls that show one stored value to it and to each other.
func (r *reader) bindControls(document *flow.Part) {
	if len(r.bound) == 0 {
		return
	}
	stores, paths := r.stores(document), pathFinder{}
	var values []xmltree.Node
	controls := map[xmltree.Node][]*splice.Control{}
	for _, b := range r.bound {
		store, err := r.Open(stores[strings.ToUpper(b.binding.Attr(w, "storeItemID"))])
		if err != nil {
			continue
		}
		n := paths.find(store.Root(), b.binding.Attr(w, "xpath"), b.binding.Attr(w, "prefixMappings"))
		if !n.Exists() {
			continue
		}
		if controls[n] == nil {
			values = append(values, n)
		}
		controls[n] = append(controls[n], b.control)
	}
	for _, n := range values {
		stored := &splice.Control{}
		r.AddStored(n).AddText(n, splice.Traits{Control: stored})
		splice.Bind(append(controls[n], stored))
	}
}

// stores returns the parts that controls can be bound to, by id.
func (r *reader) stores(document *flow.Part) map[string]string {
	const (
		coreID      = "{6C3C8BC8-F283-45AE-878A-BAB7291924A1}"
		extendedID  = "{6668398D-A668-4E3E-A5EB-62B293D839F1}"
		customSpace = "http://schemas.openxmlformats.org/officeDocument/2006/customXml"
		ambiguous   = ""
	)
	stores := map[string]string{}
	// A store that cannot be found or read only means that its controls are held.
	top, _ := r.Package.Relationships("")
	for _, rel := range top {
		switch {
		case rel.External:
		case rel.Type == "core-properties":
			stores[coreID] = rel.Target
		case rel.Type == "extended-properties", rel.Type == "extendedProperties":
			stores[extendedID] = rel.Target
		}
	}
	for _, name := range document.Related("customXml") {
		item, err := r.Open(name)
		if err != nil || !item.Claim() {
			continue
		}
		for _, describes := range item.Related("customXmlProps") {
			if properties, err := r.Open(describes); err == nil {
				id := strings.ToUpper(properties.Root().Attr(customSpace, "itemID"))
				if _, taken := stores[id]; taken || id == "" {
					stores[id] = ambiguous
				} else {
					stores[id] = name
				}
			}
		}
	}
	return stores
}
