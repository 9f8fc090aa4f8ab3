import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { progress } from "../api/client";
import { capital } from "../app/words";

const message = signal("");
let timer: ReturnType<typeof setTimeout> | undefined;

/** Says for a few seconds that something was done. */
export function toast(text: string): void {
  message.value = text;
  clearTimeout(timer);
  timer = setTimeout(() => {
    message.value = "";
  }, 6000);
}

/** Shows the last toast, and what any long call is doing. */
export function Toasts(): JSX.Element {
  const doing = [...progress.value.values()];
  const told = doing.find((text) => !text.startsWith("waiting")) ?? doing[0];
  return (
    <div class="toasts" role="status">
      {told && <p class="toast working">{capital(told)}…</p>}
      {message.value && <p class="toast">{message.value}</p>}
    </div>
  );
}
