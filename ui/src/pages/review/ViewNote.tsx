import { LoaderCircle, RefreshCw } from "lucide-preact";
import type { JSX } from "preact";
import { refresh } from "../../api/live";
import type { Schema } from "../../api/types";
import { plainHint, sentence } from "../../app/words";
import { Button } from "../../components/Button";
import { Notice } from "../../components/Layout";

interface ViewNoteProps {
  /** The one that drew the pages, if pages are shown. */
  program?: string;
  /** Says that pages were not asked for. */
  chosen: boolean;
  failure?: Schema["ProblemError"];
}

/** Says whether what is shown is a drawing of the document, and if not, why not. */
export function ViewNote({ program, chosen, failure }: ViewNoteProps): JSX.Element {
  if (program) {
    const caveat = program === "LibreOffice" && " Fonts and line breaks may differ in Microsoft Office.";
    return (
      <p class="muted review-drawn-by">
        Drawn by {program} from a private copy.{caveat}
      </p>
    );
  }
  const failed = failure !== undefined && failure.code !== "cannot_draw";
  const retry = (
    <Button icon={RefreshCw} onClick={refresh}>
      Try again
    </Button>
  );
  return (
    <div role="status">
      <Notice
        tone={failed ? "amber" : "grey"}
        title="This is the document's text and tables, not a drawing of it."
        actions={failed && retry}
      >
        {failure ? (
          `${sentence(failure.message)} ${failed ? "" : plainHint(failure.hint)}`
        ) : chosen ? (
          "Pictures, fonts and layout are left out."
        ) : (
          <span class="review-drawing">
            <LoaderCircle size={14} class="spinning" aria-hidden="true" /> The real pages are being drawn, and will take
            its place.
          </span>
        )}
      </Notice>
    </div>
  );
}
