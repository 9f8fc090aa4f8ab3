import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { route } from "../app/router";
import { Dialog, showDialog } from "../components/Dialog";
import { Why } from "./Why";

/** Explains a figure over whatever page is open. */
export function explain(figure: string): void {
  void showDialog((close) => <WhyDialog figure={figure} close={close} />);
}

function WhyDialog({ figure, close }: { figure: string; close: () => void }): JSX.Element {
  const [openedAt] = useState(route.value);
  const left = route.value !== openedAt;
  // A link in it leads to a page that it would cover.
  useEffect(() => void (left && close()), [left, close]);
  return (
    <Dialog title="Where this figure comes from" wide onClose={close}>
      <Why figure={figure} />
    </Dialog>
  );
}
