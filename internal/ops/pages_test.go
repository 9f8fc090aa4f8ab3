package ops

import (
	"strings"
	"testing"
)

// pageInput gives an operation on visual pages a page of its own, with a draft and a comment.
func pageInput(t *testing.T, owner *Session, name string, input map[string]any) {
	t.Helper()
	if !strings.HasSuffix(name, "_page") && name != "resolve_comment" {
		return
	}
	if input["file"] = name; name == "new_page" {
		return
	}
	page, err := NewPage.Call(t.Context(), owner, BlankPage{File: name})
	if err != nil {
		t.Fatal(err)
	}
	comment, err := CommentOnPage.Call(t.Context(), owner, NewComment{File: page.File, Text: "Shorter"})
	if err != nil {
		t.Fatal(err)
	}
	switch input["file"] = page.File; name {
	case "edit_page", "undo_page", "discard_page":
		input["rev"] = page.Rev
	case "comment_on_page":
		input["text"] = "Longer"
	case "resolve_comment":
		delete(input, "file")
		input["id"] = comment.ID
	}
}
