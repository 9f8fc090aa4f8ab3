import { BookCopy } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { call } from "../../api/client";
import { useAction, useQuery } from "../../api/query";
import type { Schema } from "../../api/types";
import { capital, count, when } from "../../app/words";
import { Button } from "../../components/Button";
import { Form, Select } from "../../components/Fields";
import { FileName } from "../../components/FileName";
import { Badge, Card, Empty, Page } from "../../components/Layout";
import { ErrorNote, Loaded } from "../../components/Status";
import { ownerCall } from "../../owner/call";
import { decide } from "../../owner/decide";

export function RecipesPage(): JSX.Element {
  const overview = useQuery("overview", {});
  return (
    <Page
      title="Recipes"
      lead="Approve one report as the model, and each copy of it inherits its links, every one checked again."
    >
      <AddRecipe files={overview.data?.files ?? []} />
      <Loaded query={useQuery("recipes", {})} also={[overview]}>
        {({ recipes }) =>
          recipes.length > 0 ? (
            recipes.map((recipe) => <Recipe key={recipe.id} recipe={recipe} />)
          ) : (
            <Empty icon={BookCopy} title="There is no recipe yet">
              Make one if you start each period’s report with Save As.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function AddRecipe({ files }: { files: Schema["FileSummary"][] }): JSX.Element | null {
  const models = files.filter(({ role }) => role === "document" || role === "issued").map(({ file }) => file);
  const [chosen, setChosen] = useState("");
  const action = useAction();
  const file = models.includes(chosen) ? chosen : models[0];
  if (!file) return null;
  return (
    <Card>
      <Form class="row ends" onSubmit={() => action.run(async () => decide(await call("add_recipe", { file })))}>
        <Select
          label="Model document"
          value={file}
          onChange={setChosen}
          choices={models.map((model) => [model, model])}
        />
        <Button kind="primary" submit busy={action.busy}>
          Make it the model
        </Button>
      </Form>
      <ErrorNote error={action.error} />
    </Card>
  );
}

function Recipe({
  recipe: { id = "", file = "", state = "", links = 0, approved, copies },
}: {
  recipe: Schema["Recipe"];
}): JSX.Element {
  const action = useAction();
  const active = state === "active";
  const actions = (
    <>
      <Badge tone={active ? "green" : "grey"}>{capital(state)}</Badge>
      {active && (
        <Button
          kind="quiet"
          busy={action.busy}
          onClick={() => action.run(async () => decide(await ownerCall("withdraw_recipe", { recipe: id })))}
        >
          Withdraw
        </Button>
      )}
    </>
  );
  return (
    <Card title={<FileName file={file} />} actions={actions}>
      <p class="muted">
        {count(links, "link")}
        {approved && `, approved ${when(approved)}`}. {copies.length === 0 && "No copy has used it yet."}
      </p>
      {copies.map((copy) => (
        <div key={copy.file}>
          <FileName file={copy.file} /> inherited {count(copy.links, "link")}.
          {copy.misses.length > 0 && (
            <details>
              <summary>{count(copy.misses.length, "link")} did not carry over</summary>
              <ul class="bullets">
                {copy.misses.map((miss, i) => (
                  <li key={i}>{miss}</li>
                ))}
              </ul>
            </details>
          )}
        </div>
      ))}
      <ErrorNote error={action.error} />
    </Card>
  );
}
