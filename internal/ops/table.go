// Package ops is the table of everything that tieout can do.
//
// Each operation is declared once, with its name, its description, its input
// and output types and the least role that may call it. The command line, and
// any other way in, only parses, calls an operation and prints. The JSON of the
// inputs and outputs is part of the contract.
//
// Operations join the packages below them: they read files, hold the project's
// lock and run the transactions. What can be decided from values alone is
// decided in those packages.
package ops

import (
	"bytes"
	"context"
	"encoding/json"
	"reflect"
	"strings"
	"sync"

	"github.com/tieout/tieout/internal/problem"
)

// Table returns every operation.
func Table() []Operation {
	return []Operation{
		Text, Cells, Layout,
		SearchCells, OfferInChat, ApproveInChat,
		Projects, Overview, Pulse, SheetPieces, Folders, Reveal, ShowSettings, SaveSettings, CloseProject,
		Link, Figures, Questions, Why, WhereUsed, WhatIf,
		Changes, Check, WriteTieOut, Prepare, Roll, Edit,
		Create, CreateExample,
		Answer, Rule, Tie, ReplaceSource, MarkDocuments, Dismiss, ExportLinks, ImportLinks,
		Releases, Show, Inbox, Approve, Reject, Restore,
		ListReview, ViewDocument, DrawPages, DrawPicture,
		Pages, ReadPage, NewPage, EditPage, UndoPage, FigureFormats, DrawPage, CommentOnPage, ResolveComment, SavePage, DiscardPage,
		AddRecipe, WithdrawRecipe, Recipes,
		ShowRules, ProposeRules, BeforeImages, DiffBeforeImage, RestoreBeforeImages, MarkImagesSeen,
		ShowRoom, Remember, RewordMemory, RetireMemory, SuggestSource, AddSource, ConfirmSource, RemoveSource,
		AuthoriseInstructions, WithdrawInstructions, ProposeInstructions,
		Made, ShowMade, PreviewMade, DiffMade, RegisterMade, ApproveMade, DismissMade,
		Watch, Receipts, ScheduleLines, EndWatch,
		Log, ReviewHistory, ReadRecord, ExportRecord, Verify, WriteVerifier,
		ShowKeys, ShowProtection, InitOwner, ChangePassphrase, AddKey, AddPasskey, Delegate, Revoke, ExportKeys, ReadPublicKeys, RecoverOwner,
		Board, BoardImport, BoardWitness, BoardRuns, BoardRunDetail, BoardTests, BoardLink, BoardUnlink, BoardConfirm,
		BoardEvidence, BoardChange, BoardReview, BoardReviewInChat, BoardCheck, BoardExport, BoardInit, BoardMigrate,
		Evidence, ReplyEvidence, Score,
		MakeSample, ReviseSample, Storage, Prune, Doctor, Version,
	}
}

// Role is how far a caller is trusted. Each role may do all that those before it may.
type Role int

// The roles.
const (
	// Reader may look.
	Reader Role = iota
	// Agent may also find links and stage proposals. It changes no user's file and decides nothing.
	Agent
	// Owner may also decide.
	Owner
)

func (r Role) String() string { return [...]string{"reader", "agent", "owner"}[r] }

// Info describes an operation.
type Info struct {
	Name, Description string
	Role              Role
	Input, Output     reflect.Type
}

// Operation is an Op of any input and output.
type Operation interface {
	Describe() Info
	// CallJSON decodes input, which may be empty, and calls the operation.
	CallJSON(ctx context.Context, s *Session, input []byte) (any, error)
}

// Op is one operation.
type Op[In, Out any] struct {
	info Info
	run  func(context.Context, *Session, In) (Out, error)
}

// None is the input of an operation that takes none.
type None struct{}

func declare[In, Out any](name string, role Role, description string, run func(context.Context, *Session, In) (Out, error)) Op[In, Out] {
	return Op[In, Out]{Info{name, description, role, reflect.TypeFor[In](), reflect.TypeFor[Out]()}, run}
}

// Describe implements Operation.
func (o Op[In, Out]) Describe() Info { return o.info }

// Call runs the operation for a session. Its error is always a *problem.Error.
func (o Op[In, Out]) Call(ctx context.Context, s *Session, in In) (Out, error) {
	var none Out
	if err := s.require(o.info.Role, o.info.Name); err != nil {
		return none, err
	}
	if err := s.admit(in); err != nil {
		return none, problem.From(err)
	}
	out, err := o.run(ctx, s, in)
	if err != nil {
		return none, problem.From(err)
	}
	return withLists(out), nil
}

func withLists[T any](value T) T {
	fillLists(reflect.ValueOf(&value))
	return value
}

// CallJSON implements Operation.
func (o Op[In, Out]) CallJSON(ctx context.Context, s *Session, input []byte) (any, error) {
	var in In
	if len(input) > 0 {
		decoder := json.NewDecoder(bytes.NewReader(input))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&in); err != nil {
			return nil, problem.New("bad_input", "the input of %s is not valid: %w", o.info.Name, err)
		}
	}
	return o.Call(ctx, s, in)
}

// fillLists makes the nil slices of an output empty, so that they are written
// as [] and never as null.
func fillLists(v reflect.Value) { shapeOf(v.Type()).fill(v) }

// listShape is what fillLists needs to know of a type. Asking that of each value would slow an output of many rows.
type listShape struct {
	writesItself bool
	// fields are those of a struct that may hold a list.
	fields []listField
}

type listField struct {
	index int
	// optional says that it stays nil if it is.
	optional bool
}

var listShapes sync.Map // of reflect.Type to listShape

func shapeOf(t reflect.Type) listShape {
	if known, ok := listShapes.Load(t); ok {
		return known.(listShape)
	}
	shape := listShape{writesItself: t.Implements(reflect.TypeFor[json.Marshaler]())}
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		field := t.Field(i)
		if kind := field.Type.Kind(); kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Struct {
			shape.fields = append(shape.fields, listField{i, kind == reflect.Pointer || kind == reflect.Slice && strings.Contains(string(field.Tag), ",omit")})
		}
	}
	listShapes.Store(t, shape)
	return shape
}

func (shape listShape) fill(v reflect.Value) {
	if shape.writesItself {
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			fillLists(v.Elem())
		}
	case reflect.Slice:
		if v.IsNil() {
			v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		}
		item := shapeOf(v.Type().Elem())
		for i := range v.Len() {
			item.fill(v.Index(i))
		}
	case reflect.Struct:
		for _, f := range shape.fields {
			if field := v.Field(f.index); field.CanSet() && (!f.optional || !field.IsNil()) {
				fillLists(field)
			}
		}
	default:
	}
}
