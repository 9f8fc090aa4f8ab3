import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../../api/query";
import type { Schema } from "../../api/types";
import { Button } from "../../components/Button";
import { Checkbox, Form, TextField } from "../../components/Fields";
import { ErrorNote } from "../../components/Status";
import { toast } from "../../components/Toast";
import { ownerCall } from "../../owner/call";

type Settings = Schema["ProjectEditable"];

const lists = [
  ["sources", "Sources", "The only workbooks to link to. Empty means all of them."],
  ["targets", "Documents", "The only files to keep in step. Empty means all Word and PowerPoint files."],
  ["ignore", "Ignore", "Files and folders to leave out. They are listed as not checked."],
] as const;

const tidy = (lines: string[]): string[] => lines.map((line) => line.trim()).filter(Boolean);

export function ProjectSettings({ saved }: { saved: Settings }): JSX.Element {
  // An edit keeps the revision that it started from, so it cannot overwrite one made meanwhile in the file.
  const [edited, setEdited] = useState<Settings>();
  const form = edited ?? saved;
  const action = useAction();
  const save = (): Promise<void> =>
    action.run(async () => {
      const { sources, targets, ignore, locale } = form;
      await ownerCall("save_settings", {
        ...form,
        sources: tidy(sources),
        targets: tidy(targets),
        ignore: tidy(ignore),
        locale: locale.trim(),
      });
      setEdited(undefined);
      toast("Saved in tieout.toml.");
    });
  return (
    <Form onSubmit={save}>
      <div class="columns">
        {lists.map(([key, label, help]) => (
          <TextField
            key={key}
            label={label}
            help={help}
            lines={3}
            placeholder="One name or pattern to a line"
            value={form[key].join("\n")}
            onChange={(text) => setEdited({ ...form, [key]: text.split("\n") })}
          />
        ))}
      </div>
      <div class="columns">
        <TextField
          label="Locale"
          help="Such as de-DE. It says what 1.234 means where a file does not show it."
          value={form.locale}
          onChange={(locale) => setEdited({ ...form, locale })}
        />
      </div>
      <Checkbox checked={form.track_changes} onChange={(track_changes) => setEdited({ ...form, track_changes })}>
        Write Word files as tracked changes
      </Checkbox>
      <ErrorNote error={action.error} />
      <div class="row">
        <Button kind="primary" submit busy={action.busy} disabled={!edited}>
          Save settings
        </Button>
        {edited && <Button onClick={() => setEdited(undefined)}>Discard my changes</Button>}
      </div>
    </Form>
  );
}
