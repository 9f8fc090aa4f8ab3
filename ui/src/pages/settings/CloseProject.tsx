import { FolderMinus } from "lucide-preact";
import type { JSX } from "preact";
import { useAction } from "../../api/query";
import { go } from "../../app/router";
import { Button } from "../../components/Button";
import { Card } from "../../components/Layout";
import { ErrorNote } from "../../components/Status";
import { toast } from "../../components/Toast";
import { ownerCall } from "../../owner/call";

export function CloseProject({ name }: { name: string }): JSX.Element {
  const action = useAction();
  const close = async (): Promise<void> => {
    await ownerCall("close_project", {});
    toast(`${name} is closed. Add its folder to have it back.`);
    go({ project: "", page: "open" });
  };
  const button = (
    <Button kind="danger" icon={FolderMinus} busy={action.busy} onClick={() => action.run(close)}>
      Close the project
    </Button>
  );
  return (
    <Card title={`Stop using ${name}`} actions={button}>
      <p class="muted">
        tieout stops following its files, and guarding them from agents. No document is touched. Its links and history
        are kept, and return if you add the folder again.
      </p>
      <ErrorNote error={action.error} />
    </Card>
  );
}
