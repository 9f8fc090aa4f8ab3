import { ChevronLeft, ChevronRight, EyeOff } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Schema } from "../../api/types";
import { setQuery } from "../../app/router";
import { Button } from "../../components/Button";
import { Segmented } from "../../components/Fields";
import { Card, Empty } from "../../components/Layout";
import { DocumentView } from "./DocumentView";
import { SheetView } from "./SheetView";
import { Underlined, underlineOf } from "./Underlined";

interface PreviewViewProps {
  file: string;
  preview: Schema["MadePreview"];
  page: number;
}

/** A file's contents only ever become text nodes or a picture's address, so nothing in them can run. */
export function PreviewView({ file, preview, page }: PreviewViewProps): JSX.Element {
  const { kind, text, document, sheets, image, pages = 0, figures, caveat } = preview;
  const [view, setView] = useState("shown");
  if (kind === "none") {
    return (
      <Empty icon={EyeOff} title="No preview">
        {caveat}
      </Empty>
    );
  }
  const hasBoth = Boolean(text && (document || image));
  const asSource = Boolean(text) && (!hasBoth || view === "source");
  const inText = figures.flatMap((figure) => (figure.in_text ? [underlineOf(figure, figure.in_text)] : []));
  const notes = [!asSource && preview.document_caveat, caveat].filter(Boolean).join(" ");
  return (
    <Card>
      {hasBoth && (
        <Segmented
          label="Form"
          value={view}
          onChange={setView}
          choices={[
            ["shown", image ? "Picture" : "Formatted"],
            ["source", "Source"],
          ]}
        />
      )}
      {notes && <small>{notes}</small>}
      {pages > 1 && <Pager page={Math.min(page, pages)} pages={pages} />}
      {asSource && (
        <pre>
          <Underlined text={text ?? ""} underlines={inText} />
        </pre>
      )}
      {!asSource && image && <img class="made-picture" src={image} alt={pages ? `Page ${page} of ${file}` : file} />}
      {!asSource && document && <DocumentView document={document} figures={figures} />}
      {sheets && <SheetView sheets={sheets} figures={figures} />}
    </Card>
  );
}

function Pager({ page, pages }: { page: number; pages: number }): JSX.Element {
  const turn = (by: number): void => setQuery({ page: String(page + by) });
  return (
    <div class="row">
      <Button icon={ChevronLeft} label="Previous page" disabled={page <= 1} onClick={() => turn(-1)} />
      <span>
        Page {page} of {pages}
      </span>
      <Button icon={ChevronRight} label="Next page" disabled={page >= pages} onClick={() => turn(1)} />
    </div>
  );
}
