// What stands beside the document, or over its foot in a narrow window.
import { MousePointerClick, X } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { Button } from "../../components/Button";

interface PanelProps {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

export function Panel({ title, onClose, children }: PanelProps): JSX.Element {
  return (
    <section class="card review-panel" aria-label={title}>
      <header class="card-head">
        <h2>{title}</h2>
        <Button kind="quiet" icon={X} label="Close the panel" onClick={onClose} />
      </header>
      <div class="card-body">{children}</div>
    </section>
  );
}

export function Guide({ canSwitch, canEdit }: { canSwitch: boolean; canEdit: boolean }): JSX.Element {
  const keys = [
    ["N", "Next mark"],
    ["P", "Previous mark"],
    canSwitch && ["A", "Switch between now and after"],
    canEdit && ["E", "Find words to change"],
  ].filter((key) => key !== false);
  return (
    <section class="card card-body stack review-guide" aria-label="How to use the review room">
      <span class="empty-icon">
        <MousePointerClick size={22} aria-hidden="true" />
      </span>
      <h2>Choose a mark to see where it comes from</h2>
      <p class="muted">{canEdit && "Select words to stage a change to them. "}Looking changes nothing.</p>
      <ul class="stack tight">
        {keys.map(([key, does]) => (
          <li key={key} class="row">
            <kbd>{key}</kbd> {does}
          </li>
        ))}
      </ul>
    </section>
  );
}
