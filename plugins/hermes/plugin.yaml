# Written by "go generate ./internal/tools".
name: tieout
version: "0.1.0"
description: "An agent proposes, tieout checks the evidence, and only you approve."
author: "The tieout authors"
license: MIT
requires_hermes: ">=0.19.0"
config_schema:
  binary:
    type: str
    default: ""
    label: "The tieout program"
    description: "Its full path, if it is not found."
provides_hooks:
  - pre_gateway_dispatch
  - on_session_start
  - pre_llm_call
  - pre_tool_call
  - post_tool_call
  - transform_tool_result
  - pre_verify
  - transform_llm_output
  - subagent_start
  - subagent_stop
  - on_session_finalize
provides_tools:
  - tieout_status
  - tieout_link
  - tieout_check
  - tieout_changes
  - tieout_figures
  - tieout_questions
  - tieout_why
  - tieout_where_used
  - tieout_sources
  - tieout_text
  - tieout_layout
  - tieout_prepare
  - tieout_roll
  - tieout_edit
  - tieout_create
  - tieout_example
  - tieout_propose_recipe
  - tieout_releases
  - tieout_verify
  - tieout_pages
  - tieout_edit_page
  - tieout_save_page
  - syw_board
  - syw_link
  - syw_unlink
  - syw_import
  - syw_run_detail
  - syw_test_evidence
  - tieout_room
  - tieout_add_source
  - tieout_remember
  - tieout_propose_instructions
  - tieout_made
  - tieout_register
