import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import { type ComponentChildren, Fragment, type JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "./Button";

const open = signal<{ id: number; content: ComponentChildren }[]>([]);
let lastId = 0;

/** Shows a dialog until it calls close, and gives what it closed with: undefined if it was dismissed. */
export function showDialog<Result>(
  draw: (close: (result?: Result) => void) => ComponentChildren,
): Promise<Result | undefined> {
  return new Promise((resolve) => {
    const [id, opener] = [++lastId, document.activeElement];
    const close = (result?: Result): void => {
      open.value = open.value.filter((dialog) => dialog.id !== id);
      setTimeout(() => {
        if (opener instanceof HTMLElement) opener.focus();
        resolve(result);
      });
    };
    open.value = [...open.value, { id, content: draw(close) }];
  });
}

export function dialogIsOpen(): boolean {
  return open.peek().length > 0;
}

export function Dialogs(): JSX.Element {
  return (
    <>
      {open.value.map(({ id, content }) => (
        <Fragment key={id}>{content}</Fragment>
      ))}
    </>
  );
}

interface DialogProps {
  title: string;
  onClose: () => void;
  /** Keeps it open while its work is under way. */
  busy?: boolean;
  wide?: boolean;
  children: ComponentChildren;
}

export function Dialog({ title, onClose, busy, wide, children }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const dismiss = (event: Event): void => {
    event.preventDefault();
    if (!busy) onClose();
  };
  // A browser closes a dialog on a second Escape whatever is said, which would hide how its work ends.
  const reopen = (): void => void (dialog.current?.isConnected && dialog.current.showModal());
  return (
    <dialog ref={dialog} class={wide ? "wide" : undefined} aria-labelledby={id} onCancel={dismiss} onClose={reopen}>
      <header class="dialog-head">
        <h2 id={id}>{title}</h2>
        <Button kind="quiet" icon={X} label="Close" disabled={busy} onClick={() => onClose()} />
      </header>
      <div class="dialog-body stack">{children}</div>
    </dialog>
  );
}

export function DialogButtons({ children }: { children: ComponentChildren }): JSX.Element {
  return <div class="dialog-buttons">{children}</div>;
}
