import { Dialog, showDialog } from "../components/Dialog";
import { Why } from "./Why";

/** Explains a figure over whatever page is open. */
export function explain(figure: string): void {
  void showDialog((close) => (
    <Dialog title="Where this figure comes from" wide onClose={close}>
      <Why figure={figure} />
    </Dialog>
  ));
}
