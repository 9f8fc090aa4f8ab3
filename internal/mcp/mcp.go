// Package mcp serves the agent tools over the Model Context Protocol.
package mcp

import (
	"context"
	"io"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/tools"
)

const instructions = "tieout ties the figures in Word and PowerPoint files to their Excel cells. In a tieout project, change those files " +
	"only through these tools: they stage a release, and only the owner can approve it. Start with tieout_status, or tieout_link for a new folder. " +
	"Say that a file has changed only when its release is published. The prompts teach each flow of work."

// Call runs a tool, and returns what [tools.Tool.Call] does.
type Call func(ctx context.Context, tool tools.Tool, caller ops.Session, arguments []byte) (result []byte, ok bool)

// CallHere runs a tool in this process.
func CallHere(ctx context.Context, tool tools.Tool, caller ops.Session, arguments []byte) (result []byte, ok bool) {
	return tool.Call(ctx, caller, arguments)
}

// Serve answers one client until its input ends. It offers the tools that the caller's role may use.
func Serve(ctx context.Context, caller ops.Session, call Call, in io.Reader, out io.Writer) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "tieout", Version: ops.VersionNumber}, &sdk.ServerOptions{Instructions: instructions})
	for _, tool := range tools.All() {
		if tool.Role <= caller.Role {
			server.AddTool(describe(tool), handler(tool, caller, call))
		}
	}
	skills, err := tools.Skills()
	if err != nil {
		return err
	}
	for _, skill := range skills {
		server.AddPrompt(&sdk.Prompt{Name: skill.Name, Description: skill.Description}, func(context.Context, *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
			return &sdk.GetPromptResult{Messages: []*sdk.PromptMessage{{Role: "user", Content: &sdk.TextContent{Text: skill.Body}}}}, nil
		})
	}
	client := newStreams(in, out)
	return server.Run(ctx, &sdk.IOTransport{Reader: client, Writer: client})
}

func describe(tool tools.Tool) *sdk.Tool {
	return &sdk.Tool{
		Name: tool.Name, Description: tool.Description, InputSchema: tool.Schema,
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: tool.ReadOnly(), DestructiveHint: new(false), OpenWorldHint: new(false)},
	}
}

// handler gives the result as text alone. Some clients show the model structured content as well, which doubles its cost.
func handler(tool tools.Tool, caller ops.Session, call Call) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		result, ok := call(ctx, tool, caller, request.Params.Arguments)
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: string(result)}}, IsError: !ok}, nil
	}
}
