import "./visual.css";
import { FileX, Plus, Shapes } from "lucide-preact";
import type { JSX } from "preact";
import { useQuery } from "../../api/query";
import type { Schema } from "../../api/types";
import { route } from "../../app/router";
import { count } from "../../app/words";
import { Button, Link } from "../../components/Button";
import { showDialog } from "../../components/Dialog";
import { Badge, Empty, Page } from "../../components/Layout";
import { Paged } from "../../components/Paged";
import { Loaded } from "../../components/Status";
import { NewPageDialog } from "./dialogs";
import { EditorPage } from "./EditorPage";
import { stateOf, titleOf } from "./words";

export function PagesPage(): JSX.Element {
  const { item } = route.value;
  return item ? <EditorPage file={item} /> : <PageList />;
}

function PageList(): JSX.Element {
  const query = useQuery("pages", {}, { follow: "state" });
  const start = (
    <Button kind="primary" icon={Plus} onClick={() => showDialog((close) => <NewPageDialog close={close} />)}>
      New page
    </Button>
  );
  const lead = "One-page visuals in your brand, whose figures follow the workbook.";
  return (
    <Page title="Pages" lead={lead} actions={query.data?.pages.length ? start : undefined}>
      <Loaded query={query}>
        {({ pages }) =>
          pages.length === 0 ? (
            <Empty icon={Shapes} title="There are no pages yet" actions={start}>
              Draw a summary or a set of cards, put in figures from cells, and export it to PowerPoint.
            </Empty>
          ) : (
            <Paged items={pages} step={24}>
              {(shown) => (
                <ul class="columns">
                  {shown.map((page) => (
                    <Tile key={page.file} page={page} />
                  ))}
                </ul>
              )}
            </Paged>
          )
        }
      </Loaded>
    </Page>
  );
}

function Tile({ page }: { page: Schema["ListedPage"] }): JSX.Element {
  const { data, error } = useQuery("draw_page", { file: page.file }, { follow: "state" });
  const state = stateOf(page);
  return (
    <li>
      <Link class="card visual-tile" to={{ page: "pages", item: page.file }}>
        <div class="visual-thumbnail">
          {data && <img src={data.image} alt="" />}
          {error && <FileX size={36} strokeWidth={1.25} aria-hidden="true" />}
        </div>
        <div class="row">
          <b class="grow">{titleOf(page.file)}</b>
          {page.open_comments > 0 && <small>{count(page.open_comments, "comment")}</small>}
          <Badge tone={state.tone}>{state.words}</Badge>
        </div>
      </Link>
    </li>
  );
}
