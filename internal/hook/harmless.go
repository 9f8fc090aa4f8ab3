package hook

import "strings"

// Harmless names a host's own tools that cannot write, for whatever must answer
// in tieout's place when it is missing. A test holds it to the host's translation.
func Harmless(host string) []string {
	if host == "claude" {
		return strings.Fields(`Read Grep Glob LS NotebookRead WebFetch WebSearch TodoWrite TaskCreate TaskGet TaskList TaskUpdate
			AskUserQuestion EnterPlanMode ExitPlanMode Skill ToolSearch ListMcpResourcesTool ReadMcpResourceTool Task Agent`)
	}
	return strings.Fields(`read_file search_files web_search web_extract x_search session_search vision_analyze video_analyze read_terminal
		browser_navigate browser_snapshot browser_back browser_scroll browser_get_images browser_vision skill_view skills_list
		todo memory clarify kanban_list kanban_show project_list tool_search tool_describe delegate_task`)
}
